"""The score of tuning: what a recipe gains over the start, against how much it changes."""

from typing import NamedTuple

import numpy as np

from hea_design.alloys.properties import PROPERTIES, QUANTITIES, Quantity
from hea_design.design.optimise.problem import SLACK
from hea_design.design.scoring import Limits, Scores, score
from hea_design.design.tune.settings import on_size_scale
from hea_design.models.arrays import Array, Weights, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.outputs import Outputs, from_latent

GAIN, SMALLNESS = OBJECTIVES = (0, 1)  # the columns of `score_change`; the second is minus the size
_SWAP_FRACTION = 0.02  # 1 at% more of one element and 1 less of another is a change of size 1
_GAIN_UNIT = 0.25  # the relative loss that weighs as much as a margin of 1


class Baseline(NamedTuple):
    """The arguments of `score_change`. Its last four have one value for each of QUANTITIES."""

    limits: Limits
    start: Inputs
    cautious: Array  # the start's values
    median: Array
    shares: Array  # each objective's part in the gain
    kept: Array  # 1.0 for an objective that may not fall below the start's

    @classmethod
    def of(cls, limits: Limits, start: Inputs, objectives: tuple[Quantity, ...]) -> Baseline:
        """With the start not yet measured, and no objective kept."""
        aims = np.array([quantity in objectives for quantity in QUANTITIES], np.float32)
        return cls(
            limits, start, np.ones_like(aims), np.ones_like(aims), aims / aims.sum(), 0 * aims
        )


def values_of(scores: Scores, outputs: Outputs) -> tuple[Array, Array]:
    """The QUANTITIES at their cautious values and at their medians; more is better in each."""
    cautious = scores.objectives[:, : len(QUANTITIES)]
    median = [from_latent(outputs.mean), cautious[:, len(PROPERTIES) :]]
    return cautious, library_of(*median).concatenate(median, axis=1)


def size_of(inputs: Inputs, start: Inputs) -> Array:
    """The sum of all differences. It favours changing a few things, which a lab can act on."""
    settings = (on_size_scale(inputs.settings) - on_size_scale(start.settings)) * start.known
    swapped = abs(inputs.fractions - start.fractions).sum(axis=1) / _SWAP_FRACTION
    return swapped + abs(settings).sum(axis=(1, 2))


def score_change(weights: Weights, inputs: Inputs, outputs: Outputs, baseline: Baseline) -> Scores:
    """A gain counts only as far as both the cautious value and the median show it."""
    scores = score(weights, inputs, outputs, baseline.limits)
    xp, (cautious, median) = library_of(*scores), values_of(scores, outputs)
    rise = xp.minimum(cautious - baseline.cautious, median - baseline.median)
    gains = rise / xp.maximum(abs(baseline.median), 1)
    kept = xp.where(baseline.kept > 0, gains / _GAIN_UNIT + 2 * SLACK, 1)
    return scores._replace(
        objectives=xp.stack([gains @ baseline.shares, -size_of(inputs, baseline.start)], axis=1),
        margins=xp.concatenate([scores.margins, kept], axis=1),
    )
