"""The one compiled program: scores, and the gradient of each recipe's own aim."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from hea_design.alloys.properties import QUANTITIES
from hea_design.design.optimise.problem import Problem, ScoreFunction, columns_of
from hea_design.design.scoring import Scores
from hea_design.models.arrays import Array, Weights, in_batches
from hea_design.models.compiling import compiled
from hea_design.models.inputs import Inputs
from hea_design.models.outputs import Outputs

_MOST_OBJECTIVES = len(QUANTITIES)
_MOST_MARGINS = 64


class Aim(NamedTuple):
    """Where each of n recipes is heading.

    A recipe climbs the least of its scaled objectives over `anchor` (a Chebyshev scalarisation,
    made smooth), and each limit pushes it back with a force that fades over `reach` of margin.
    """

    scale: Array  # (m,): 1 over the front's range in each objective
    anchor: Array  # (n, m), scaled
    follows: Array  # 1.0 if the anchor is relative to the recipe's own objectives, else 0.0
    softness: Array
    push: Array  # (n, 1)
    reach: Array  # (n, 1)


class GradientStep:
    """Scores a problem's recipes in batches of one shape, whatever its goal and limits."""

    def __init__(self, problem: Problem) -> None:
        self.problem, model = problem, problem.grid.model
        self._run = _compiled(model.forward, problem.score)
        self._count = len(problem.objectives)
        columns = np.resize(np.array(problem.objectives, np.int32), _MOST_OBJECTIVES)
        enforced = ~np.isin(np.arange(_MOST_MARGINS), problem.waived)
        self._constants = jax.device_put((model.weights, problem.arguments, columns, enforced))

    def climb(self, inputs: Inputs, aim: Aim) -> tuple[Scores, np.ndarray, np.ndarray]:
        """The scores of one batch, and the gradient of each aim in fractions and in settings."""
        spare = _MOST_OBJECTIVES - self._count
        wide = aim._replace(
            scale=np.append(aim.scale, np.zeros(spare)),
            anchor=np.hstack([aim.anchor, np.full((self.problem.batch, spare), -1e3)]),
        )
        single = Aim(*(np.asarray(part, np.float32) for part in wide))
        scores, by_fraction, by_setting = self._run(*self._constants, inputs, single)
        return Scores(*map(np.asarray, scores)), np.asarray(by_fraction), np.asarray(by_setting)

    def scores(self, inputs: Inputs) -> Scores:
        """The scores of any number of recipes."""
        size = self.problem.batch
        ones = np.ones((size, 1))
        idle = Aim(np.ones(self._count), np.zeros((size, self._count)), 0, 1, ones, ones)
        return in_batches(
            lambda rows: self.climb(inputs.take(rows), idle)[0], len(inputs.fractions), size
        )


@cache
def _compiled(
    forward: Callable[[Weights, Inputs], Outputs], score: ScoreFunction
) -> Callable[..., Any]:
    def search_step(
        weights: Weights, arguments: Any, columns: Array, enforced: Array, inputs: Inputs, aim: Aim
    ) -> tuple[Scores, Array, Array]:
        def merit(fractions: Array, settings: Array) -> tuple[Array, Scores]:
            moved = inputs._replace(fractions=fractions, settings=settings)
            scores = score(weights, moved, forward(weights, moved), arguments)
            scaled, margins = columns_of(scores, columns) * aim.scale, scores.margins
            shares = jax.nn.softmax((aim.anchor - scaled * (1 - aim.follows)) / aim.softness)
            forces = aim.push * jax.nn.sigmoid(-margins / aim.reach) * enforced[: margins.shape[1]]
            shares, forces = jax.lax.stop_gradient((shares, forces))
            return jnp.sum(shares * scaled) + jnp.sum(forces * margins), scores

        slopes, scores = jax.grad(merit, (0, 1), has_aux=True)(inputs.fractions, inputs.settings)
        return scores, *slopes

    return compiled(search_step, quick=False)
