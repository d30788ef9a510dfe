"""Projected gradient steps on a batch of recipes."""

from typing import NamedTuple

import numpy as np

from hea_design.design.grid.projection import project
from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.optimise.archive import Archive, ScoredRecipes
from hea_design.design.optimise.gradient_step import Aim, GradientStep
from hea_design.design.optimise.stepping import Rprop, Stepping

SETTING_STRIDE = 2.0  # of a setting with 20 levels, for a stride of 1
SOFTNESS = 0.15  # of the least objective, as a share of the front's range
PUSH, REACH = 1.2, 0.08  # a limit's force against the objectives, and the margin that it fades over
LOYAL_SHARE = 0.6  # of climbers keep their elements; the others gain and lose them by their slopes


class Climbers(NamedTuple):
    """Where n recipes start, and how they climb."""

    genes: np.ndarray
    lean: np.ndarray  # (n, m): how much more each scaled objective is wanted than the others
    stride: np.ndarray  # (n, 1): the length of the first step


def drawn_strides(span: tuple[float, float], count: int, random: np.random.Generator) -> np.ndarray:
    """First strides (count, 1), even on a log scale."""
    return np.exp(random.uniform(np.log(span[0]), np.log(span[1]), (count, 1)))


def climb(
    scorer: GradientStep,
    archive: Archive,
    climbers: Climbers,
    scale: np.ndarray,
    steps: int,
    random: np.random.Generator,
    stepping: type[Stepping] = Rprop,
) -> ScoredRecipes:
    """Score each climber `steps` times, with a step between; return the best recipe of each.

    The position is continuous, but the gradient is taken at the nearest recipe on the grid. So
    every point that is scored can be made, and goes into the archive.
    """
    problem, grid, count = scorer.problem, scorer.problem.grid, len(climbers.genes)
    push = PUSH * random.lognormal(0, 0.5, (count, 1))
    loyal = random.random((count, 1)) < LOYAL_SHARE
    snapped = grid.snap(climbers.genes)
    position, stepper = snapped.genes.copy(), stepping(climbers.stride)
    anchor, visited, merits = climbers.lean, [], []
    for step in range(steps):
        reach = REACH * (climbers.stride / 0.01) ** (0.5 * (1 - step / steps))
        aim = Aim(scale, anchor, step == 0, SOFTNESS, push, reach)
        scores, *slopes = scorer.climb(snapped.inputs, aim)
        archive.add(snapped, scores)
        scaled, violation = problem.values(scores) * scale, problem.violation(scores)
        anchor = scaled + anchor if step == 0 else anchor
        visited.append(ScoredRecipes(snapped.genes, scores))
        merits.append(np.where(violation > 0, -1e3 - violation, (scaled - anchor).min(axis=1)))
        if step == steps - 1:
            break

        by_amount, by_setting = grid.gene_gradient(snapped, *map(np.nan_to_num, slopes))
        simplex = _Simplex(grid, snapped.genes[:, grid.amounts], loyal)
        by_amount = simplex.along(position[:, grid.amounts], by_amount)
        reaches = np.sqrt(20 * snapped.levels)
        slope = np.hstack([by_amount * simplex.mobility, by_setting * SETTING_STRIDE * reaches])
        moving = np.hstack([position[:, grid.amounts], position[:, grid.settings]])
        is_free = np.where(slope > 0, moving < 1, moving > 0)
        move = stepper.step(slope, is_free, step / steps)
        shift, adjustment = np.hsplit(move, [grid.amounts.stop])
        position[:, grid.amounts] = simplex.moved(position[:, grid.amounts], shift)
        position[:, grid.settings] += adjustment * SETTING_STRIDE * reaches
        position = position.clip(0, 1)
        snapped = grid.snap(position)
    best = np.nan_to_num(merits, nan=-np.inf).argmax(axis=0)
    return ScoredRecipes.joined(visited).take(best * count + np.arange(count))


class _Simplex:
    """Moves of composition that keep its sum: the elements that are free make way for the rest."""

    def __init__(self, grid: RecipeGrid, held: np.ndarray, loyal: np.ndarray) -> None:
        compositions, self.present = grid.compositions, held > 0
        self.low = (
            compositions.low
            / compositions.total
            * np.where(loyal, self.present, compositions.required)
        )
        self.high = compositions.high / compositions.total * (self.present | ~loyal)
        # Properties turn more sharply on a minor element than on a major one, so it moves less.
        self.mobility = np.sqrt((held + 0.02) / 0.25)
        self.shares = self._shares(self.present)

    def along(self, fractions: np.ndarray, slope: np.ndarray) -> np.ndarray:
        """Each element's slope when the others make way; 0 where a bound stops it."""
        for _ in range(2):
            slope = slope - (slope * self.shares).sum(axis=1, keepdims=True)
            free = np.where(slope > 0, fractions < self.high - 1e-4, fractions > self.low + 1e-4)
            self.shares = self._shares(free)
        return slope * free

    def moved(self, fractions: np.ndarray, shift: np.ndarray) -> np.ndarray:
        """The fractions after each element has tried to move by its `shift`."""
        shift = shift * self.mobility
        shift -= self.shares * shift.sum(axis=1, keepdims=True)
        return project(fractions + shift, self.low, self.high, 1)

    def _shares(self, free: np.ndarray) -> np.ndarray:
        shares = self.mobility**2 * self.present * (free + 1e-3)
        return shares / shares.sum(axis=1, keepdims=True)
