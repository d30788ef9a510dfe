"""Completing the front of a small space, one step of the grid at a time."""

import numpy as np

from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.optimise.archive import Archive
from hea_design.design.optimise.gradient_step import GradientStep

_AT_ONCE = 32  # recipes whose neighbours are scored together


def complete_front(program: GradientStep, archive: Archive, evaluations: int) -> None:
    """Score the neighbours of each recipe on the front, within about this many evaluations."""
    problem, grid = program.problem, program.problem.grid
    visited: set[bytes] = set()
    budget = archive.evaluations + evaluations
    while archive.evaluations < budget:
        front = archive.found.front(problem).genes
        pending = [genes for genes in front if genes.tobytes() not in visited][:_AT_ONCE]
        if not pending:
            return
        visited.update(genes.tobytes() for genes in pending)
        around = grid.snap(np.concatenate([_neighbours(grid, genes) for genes in pending]))
        if len(new := archive.unseen(around)):
            snapped = grid.snap(around.genes[new])
            archive.add(snapped, program.scores(snapped.inputs))


def _neighbours(grid: RecipeGrid, genes: np.ndarray) -> np.ndarray:
    """One or two steps, or all of an element, given to another; and each setting a rung away."""
    compositions, unit = grid.compositions, np.eye(grid.size)
    amounts = np.rint(genes[grid.amounts] * compositions.total)
    moves = [
        (unit[taker] - unit[giver]) * steps / compositions.total
        for giver in np.flatnonzero(amounts)
        for taker in range(len(amounts))
        for steps in {1, 2, compositions.low[taker], amounts[giver]}
    ]
    levels = unit[grid.settings] * grid.snap(genes[None]).levels.T
    return genes + np.vstack([*moves, levels, -levels])
