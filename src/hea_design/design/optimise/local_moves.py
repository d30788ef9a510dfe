"""Improving recipes one step of the grid at a time."""

from collections.abc import Callable

import numpy as np

from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.optimise.archive import Archive, ScoredRecipes
from hea_design.design.optimise.gradient_step import GradientStep
from hea_design.design.optimise.problem import Problem
from hea_design.design.scoring import Scores
from hea_design.models.inputs import Inputs

_BREEDINGS, _OFFSPRING = 6, 128
_MOVES_ADDED, _CHANCE_OF_EACH = 3, 0.8  # to each offspring
_LEAST_RANGE = 1e-3


def improve(
    step: GradientStep,
    archive: Archive,
    evaluations: float,
    chosen: Callable[[ScoredRecipes], np.ndarray],
    near: Callable[[list[np.ndarray]], np.ndarray],
    at_once: int = 32,
) -> None:
    """Score what is `near` the `chosen` genes until no new one is chosen, or the budget ends."""
    grid, visited = step.problem.grid, set[bytes]()
    budget = archive.evaluations + evaluations
    while archive.evaluations < budget:
        pending = [g for g in chosen(archive.found) if g.tobytes() not in visited][:at_once]
        if not pending:
            return
        visited.update(genes.tobytes() for genes in pending)
        around = grid.snap(near(pending))
        if len(new := archive.unseen(around)):
            snapped = grid.snap(around.genes[new])
            archive.add(snapped, step.scores(snapped.inputs))


def single_moves(grid: RecipeGrid, genes: np.ndarray, is_far: bool = True) -> np.ndarray:
    """A step of one element given to another, and each setting a level away.

    With `is_far` also two steps, the taker's least amount, and all that the giver has.
    """
    compositions, unit = grid.compositions, np.eye(grid.size)
    amounts = np.rint(genes[grid.amounts] * compositions.total)
    moves = [
        (unit[taker] - unit[giver]) * steps / compositions.total
        for giver in np.flatnonzero(amounts)
        for taker in range(len(amounts))
        for steps in ({1, 2, compositions.low[taker], amounts[giver]} if is_far else {1})
    ]
    levels = unit[grid.settings] * grid.snap(genes[None]).levels.T
    return np.vstack([*moves, levels, -levels])


def one_move_away(grid: RecipeGrid, centres: list[np.ndarray]) -> np.ndarray:
    """The genes that each of `single_moves` leads to."""
    return np.concatenate([genes + single_moves(grid, genes) for genes in centres])


def several_moves_away(
    step: GradientStep,
    archive: Archive,
    centres: list[np.ndarray],
    random: np.random.Generator,
    corrected: Callable[[Inputs, Scores], Scores],
) -> np.ndarray:
    """A batch reached by sums of single moves, which can slide along a limit where no one move can.

    The single moves are scored, and their effects taken to add up. `corrected` puts right any
    score that is known without the model. The sums that would lead the front most are bred.
    """
    problem, grid = step.problem, step.problem.grid
    singles = [np.vstack([0 * genes, _spanning_moves(grid, genes)]) for genes in centres]
    around = grid.snap(np.vstack([genes + m for genes, m in zip(centres, singles, strict=True)]))
    scores = step.scores(around.inputs)
    archive.add(around, scores)
    ends = np.cumsum([len(moves) for moves in singles])[:-1]
    effects = map(Scores, *(np.split(column, ends) for column in scores), strict=True)
    kept = problem.batch // len(centres)
    jobs = zip(centres, singles, effects, strict=True)
    return np.vstack([_bred(problem, archive, *job, kept, random, corrected) for job in jobs])


def _bred(
    problem: Problem,
    archive: Archive,
    genes: np.ndarray,
    moves: np.ndarray,
    scores: Scores,
    kept: int,
    random: np.random.Generator,
    corrected: Callable[[Inputs, Scores], Scores],
) -> np.ndarray:
    grid = problem.grid
    front = archive.found.front(problem)
    leaders, scale = problem.values(front.scores), front.scale(problem, _LEAST_RANGE)
    counts, one_of = np.zeros((1, len(moves))), np.eye(len(moves))  # how often each move is made
    for _ in range(_BREEDINGS):
        more = random.choice(one_of, (_OFFSPRING, _MOVES_ADDED))
        more *= random.random((_OFFSPRING, _MOVES_ADDED, 1)) < _CHANCE_OF_EACH
        counts = np.vstack([counts, random.choice(counts, _OFFSPRING) + more.sum(axis=1)])
        counts = counts[grid.holds(genes + counts @ moves) | ~counts.any(axis=1)]
        points = grid.points((genes + counts @ moves).round(12).clip(0, 1) + 0.0)  # and never -0
        summed = Scores(*(column[0] + counts @ (column - column[0]) for column in scores))
        expected = corrected(points.inputs, summed)
        ahead = (problem.values(expected)[:, None] - leaders) * scale
        lead = ahead.max(axis=2).min(axis=1, initial=np.inf)
        order = np.lexsort((-lead, problem.violation(expected)))
        order = order[np.isin(order, archive.unseen(points))]
        counts = counts[order[:kept] if len(order) else [0]]
    return genes + counts @ moves


def _spanning_moves(grid: RecipeGrid, genes: np.ndarray) -> np.ndarray:
    """Single moves whose sums make all the others: swaps go through one element, if one is free."""
    moves = single_moves(grid, genes, is_far=False)
    moves = moves[moves.any(axis=1) & grid.holds(genes + moves)]
    is_swapped = moves[:, grid.amounts] != 0
    pivot = is_swapped.sum(axis=0).argmax()
    is_free = (moves[:, pivot] > 0).any() and (moves[:, pivot] < 0).any()
    return moves[is_swapped[:, pivot] | ~is_swapped.any(axis=1)] if is_free else moves
