"""How much better than the start each tuned alloy is, and the chance that it really is."""

import math

import numpy as np

from hea_design.design.checks import Checked
from hea_design.design.goal import QUANTITIES, Quantity
from hea_design.models.posterior import covariance


def gains(checked: Checked, objectives: tuple[Quantity, ...]) -> dict[str, np.ndarray]:
    """`gain_pct` and `gain_probability` of each alloy over the first.

    The gain is the mean over the objectives, at their medians. Like alloys share most of the
    model's error, so a difference is surer than either interval suggests. With several objectives
    the chance is a lower bound on that of none being worse.
    """
    predictions, columns = checked.predictions, [QUANTITIES.index(q) for q in objectives]
    values = checked.figures[:, columns].astype(float)
    rises = (values - values[0]) * [q.sign for q in objectives] / np.maximum(values[0], 1)
    shared = covariance(predictions.model, predictions.inputs)
    doubt = np.zeros(len(values))
    for column, rise in zip(columns, rises.T, strict=True):
        if column >= len(shared):  # density and cost are calculated
            doubt += rise < 0
            continue
        matrix, mean = shared[column], predictions.outputs.mean[:, column]
        variance = np.maximum(matrix.diagonal() + matrix[0, 0] - 2 * matrix[0], 1e-12)
        doubt += [math.erfc(z) / 2 for z in (mean - mean[0]) / np.sqrt(2 * variance)]
    changed = [alloy != predictions.alloys[0] for alloy in predictions.alloys]
    return {
        "gain_pct": (100 * rises.mean(axis=1)).round(1) + 0.0,
        "gain_probability": (np.maximum(1 - doubt, 0) * changed).round(3),
    }
