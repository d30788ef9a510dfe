"""The one compiled program of tuning: it scores a batch and turns its gradients into moves."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from hea_design.design.optimise.problem import SLACK
from hea_design.design.scoring import Limits, Scores, score
from hea_design.design.tune.neighbourhood import SWAP_AT_PCT
from hea_design.design.tune.settings import UNIT_CHANGES
from hea_design.models.arrays import Array, Weights, library_of
from hea_design.models.compiling import compiled
from hea_design.models.inputs import TIME, Inputs
from hea_design.models.outputs import Outputs, from_latent

BATCH = 32
_MOMENTUM = optax.chain(optax.normalize_by_update_norm(eps=1e-9), optax.trace(0.5))
_GAIN_UNIT = 0.25  # the relative gain that weighs as much as a margin of 1
_STIFFNESS = 6.0  # of the augmented Lagrangian


class Aim(NamedTuple):
    """What counts as a gain, and which limits hold."""

    reference: Array  # (2, 6): the start's objectives, cautious and median
    shares: Array  # (6,): each objective's part in the gain
    kept: Array  # (6,): 1.0 for an objective that may not fall below the start's


class Judged(NamedTuple):
    """How n alloys compare with the start."""

    gain: Array  # (n,): the mean relative gain in the objectives
    margins: Array  # (n, 17): the score's, then those of the kept objectives


def objective_values(scores: Scores, outputs: Outputs) -> Array:
    """The six objectives (n, 2, 6), at their cautious values and at their medians."""
    xp, cautious = library_of(*scores), scores.objectives[:, :6]
    return xp.stack([cautious, xp.concatenate([from_latent(outputs.mean), cautious[:, 4:]], 1)], 1)


def judge(scores: Scores, outputs: Outputs, aim: Aim) -> Judged:
    """A gain counts only as far as both the cautious value and the median show it."""
    xp = library_of(*scores)
    rise = (objective_values(scores, outputs) - aim.reference).min(axis=1)
    gains = rise / xp.maximum(abs(aim.reference[1]), 1)
    held = xp.where(aim.kept > 0, gains / _GAIN_UNIT, 1)
    return Judged(gains @ aim.shares, xp.concatenate([scores.margins - SLACK, held], 1))


class Climbers(NamedTuple):
    """What each row of a batch carries from one step to the next."""

    velocity: Array  # (n, coordinates): the move, of a length near 1
    multipliers: Array  # (n, 17): the force of each limit


@cache
def tuning_program(forward: Callable[[Weights, Inputs], Outputs]) -> Callable[..., Any]:
    """`tuning_step` for one kind of model."""

    def tuning_step(
        weights: Weights, target: Limits, aim: Aim, inputs: Inputs, free: Array, last: Climbers
    ) -> tuple[Outputs, Scores, Climbers]:
        """Coordinates are those of the model's elements, then each slot's settings."""

        def lagrangian(fractions: Array, settings: Array) -> tuple[Array, Any]:
            moved = inputs._replace(fractions=fractions, settings=settings)
            outputs = forward(weights, moved)
            scores = score(weights, moved, outputs, target)
            gain, margins = judge(scores, outputs, aim)
            forces = jax.lax.stop_gradient(jnp.maximum(last.multipliers - _STIFFNESS * margins, 0))
            return gain.sum() / _GAIN_UNIT + jnp.sum(forces * margins), (outputs, scores, forces)

        (by_fraction, by_setting), (outputs, scores, forces) = jax.grad(
            lagrangian, (0, 1), has_aux=True
        )(inputs.fractions, inputs.settings)
        free_elements = free[: by_fraction.shape[1]]
        by_fraction -= (by_fraction @ free_elements / jnp.maximum(free_elements.sum(), 1))[:, None]
        by_setting *= UNIT_CHANGES * jnp.where(np.arange(4) == TIME, inputs.settings * np.log(2), 1)
        slopes = jnp.hstack([by_fraction * SWAP_AT_PCT / 100, by_setting.reshape(BATCH, -1)]) * free
        state = (optax.EmptyState(), optax.TraceState(last.velocity))
        velocity, _ = jax.vmap(_MOMENTUM.update)(slopes, state)
        return (
            outputs,
            scores,
            Climbers(velocity, last.multipliers + 0.3 * (forces - last.multipliers)),
        )

    return compiled(tuning_step, quick=True)
