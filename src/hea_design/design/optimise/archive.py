"""Every recipe that a search has scored."""

from typing import NamedTuple

import moocore
import numpy as np

from hea_design.design.grid.recipes import GridPoints
from hea_design.design.optimise.problem import Problem
from hea_design.design.scoring import Scores


class ScoredRecipes(NamedTuple):
    """Recipes as genes, with their scores."""

    genes: np.ndarray
    scores: Scores

    def take(self, rows: np.ndarray | slice | list[int]) -> ScoredRecipes:
        """These rows."""
        return ScoredRecipes(self.genes[rows], Scores(*(column[rows] for column in self.scores)))

    @staticmethod
    def joined(parts: list[ScoredRecipes]) -> ScoredRecipes:
        """The rows of all the parts."""
        columns = zip(*(part.scores for part in parts), strict=True)
        genes = np.concatenate([part.genes for part in parts])
        return ScoredRecipes(genes, Scores(*map(np.concatenate, columns)))

    def passing(self, problem: Problem) -> ScoredRecipes:
        """The rows that pass every limit."""
        return self.take(problem.violation(self.scores) == 0)

    def front(self, problem: Problem) -> ScoredRecipes:
        """The rows that pass every limit, and that no other such row beats in every objective."""
        passing = self.passing(problem)
        return passing.take(front_rows(problem.values(passing.scores)))

    def scale(self, problem: Problem, least_range: np.ndarray | float) -> np.ndarray:
        """1 over their range in each objective."""
        values = problem.values(self.scores)
        return 1 / np.maximum(np.ptp(values, axis=0) if len(values) else 0, least_range)


def front_rows(values: np.ndarray) -> np.ndarray:
    """The rows of (n, m) that no other beats in every column; one of each set of equals."""
    if len(values) == 0 or values.shape[1] == 1:
        return np.argsort(-values[:, 0], kind="stable")[:1]
    return np.flatnonzero(moocore.is_nondominated(values, maximise=True))


class Archive:
    """Distinct recipes, in the order that they were first scored."""

    def __init__(self) -> None:
        self.evaluations = 0
        self._parts: list[ScoredRecipes] = []
        self._seen: set[int] = set()

    def add(self, snapped: GridPoints, scores: Scores) -> None:
        """Keep the recipes that are new."""
        self.evaluations += len(snapped.genes)
        finite = np.isfinite(scores.objectives.sum(axis=1) + scores.margins.sum(axis=1))
        rows = self.unseen(snapped)
        rows = rows[finite[rows]]
        self._seen.update(snapped.keys[rows].tolist())
        self._parts.append(ScoredRecipes(snapped.genes, scores).take(rows))

    def unseen(self, snapped: GridPoints) -> np.ndarray:
        """One row for each of these recipes that has not been scored."""
        rows = {key: row for row, key in enumerate(snapped.keys.tolist()) if key not in self._seen}
        return np.fromiter(rows.values(), int, len(rows))

    @property
    def found(self) -> ScoredRecipes:
        """All of them."""
        if len(self._parts) > 1:
            self._parts = [ScoredRecipes.joined(self._parts)]
        return self._parts[0]

    def passes(self, problem: Problem) -> bool:
        """Whether any recipe passes every limit."""
        return bool((problem.violation(self.found.scores) == 0).any())

    def since(self, count: int) -> ScoredRecipes:
        """Those after the first `count`, without joining all that came before."""
        parts, lacking = [], len(self) - count
        for part in reversed(self._parts):
            parts.append(part.take(slice(max(len(part.genes) - lacking, 0), None)))
            if (lacking := lacking - len(part.genes)) <= 0:
                break
        return ScoredRecipes.joined(parts[::-1])

    def __len__(self) -> int:
        return len(self._seen)
