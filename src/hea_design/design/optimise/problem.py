"""What the engine optimises."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hea_design.alloys.properties import QUANTITIES
from hea_design.design.goal import Goal
from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.scoring import Guards, Limits, Scores, score
from hea_design.design.space import DesignSpace
from hea_design.models.arrays import Array, Weights, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.model import Model
from hea_design.models.outputs import Outputs

ScoreFunction = Callable[[Weights, Inputs, Outputs, Any], Scores]
BATCH = 128
SLACK = 2e-4  # is kept in each margin, so that it holds however another program orders its sums


@dataclass(frozen=True, eq=False)
class Problem:
    """Maximise some columns of `score(weights, inputs, outputs, arguments)` over a grid.

    `score` is pure and defined at module level, since it is compiled once for all `arguments`.
    `objectives` are columns of its objectives, or `~j` for its margin j. Every margin but the
    `waived` must be 0 or more.
    """

    grid: RecipeGrid
    arguments: Any
    objectives: tuple[int, ...]
    score: ScoreFunction = score
    waived: tuple[int, ...] = ()
    batch: int = BATCH  # recipes that are scored together

    @classmethod
    def of(
        cls, model: Model, goal: Goal, space: DesignSpace, guards: Guards | None = None
    ) -> Problem:
        """The problem that a goal states."""
        grid = RecipeGrid(model, space, goal.condition)
        objectives = tuple(map(QUANTITIES.index, goal.objectives))
        return cls(grid, Limits.of(goal, model, guards), objectives)

    def reaching(self, margin: int, waived: tuple[int, ...] = ()) -> Problem:
        """The problem of going as far as can be towards one limit, while the others hold."""
        return replace(self, objectives=(~margin,), waived=(margin, *waived))

    def values(self, scores: Scores) -> np.ndarray:
        """The objectives (n, m) of this problem."""
        return columns_of(scores, np.array(self.objectives))

    def violation(self, scores: Scores) -> np.ndarray:
        """How far each recipe is from passing every limit: 0 if it does."""
        return np.delete(np.maximum(SLACK - scores.margins, 0), self.waived, axis=1).sum(axis=1)


def columns_of(scores: Scores, columns: Array) -> Array:
    """Objective i for each column i of 0 or more, and margin j for each column ~j."""
    xp = library_of(scores.objectives)
    return xp.concatenate([scores.objectives, scores.margins[:, ::-1]], axis=1)[:, columns]
