"""Completing the front of a small space, one step of the grid at a time."""

import numpy as np

from hea_design.design.archive import Archive
from hea_design.design.program import Program
from hea_design.design.region import Region

_AT_ONCE = 32  # recipes whose neighbours are scored together


def complete_front(program: Program, archive: Archive, evaluations: int) -> None:
    """Score the neighbours of each recipe on the front, within about this many evaluations."""
    problem, region = program.problem, program.problem.region
    visited: set[bytes] = set()
    budget = archive.evaluations + evaluations
    while archive.evaluations < budget:
        front = archive.found.front(problem).genes
        pending = [genes for genes in front if genes.tobytes() not in visited][:_AT_ONCE]
        if not pending:
            return
        visited.update(genes.tobytes() for genes in pending)
        around = region.snap(np.concatenate([_neighbours(region, genes) for genes in pending]))
        if len(new := archive.unseen(around)):
            snapped = region.snap(around.genes[new])
            archive.add(snapped, program.scores(snapped.inputs))


def _neighbours(region: Region, genes: np.ndarray) -> np.ndarray:
    """One or two steps, or all of an element, given to another; and each setting a rung away."""
    grid, unit = region.grid, np.eye(region.size)
    amounts = np.rint(genes[region.amounts] * grid.total)
    moves = [
        (unit[taker] - unit[giver]) * steps / grid.total
        for giver in np.flatnonzero(amounts)
        for taker in range(len(amounts))
        for steps in {1, 2, grid.low[taker], amounts[giver]}
    ]
    rungs = unit[region.settings] * region.snap(genes[None]).rungs.T
    return genes + np.vstack([*moves, rungs, -rungs])
