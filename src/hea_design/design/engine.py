"""Evolution between alloy families and routes, with gradient steps within them."""

from collections.abc import Callable

import numpy as np

from hea_design.design.archive import Archive, Found
from hea_design.design.climbing import K, climb
from hea_design.design.evolution import Evolution
from hea_design.design.problem import Problem
from hea_design.design.program import BATCH, Program
from hea_design.design.variation import starting_genes

Progress = Callable[[float, float], None]
K.update(first=16, steps=8, gens=14, init=4, pop=128, hi=0.05, lo=0.01, polish=0)


def optimize(
    problem: Problem,
    seed: int = 0,
    effort: float = 1.0,
    archive: Archive | None = None,
    progress: Progress | None = None,
) -> Archive:
    """Search a problem. Given an archive, start from the best of it, and add to it."""
    random, region, program = np.random.default_rng(seed), problem.region, Program(problem)
    evolution = Evolution(problem, K["pop"], BATCH, seed)
    if archive is None:
        archive = Archive()
        snapped = region.snap(starting_genes(region, K["init"] * BATCH, random))
        archive.add(snapped, program.scores(snapped.inputs))
    found = archive.found
    order = np.lexsort(
        [
            -problem.values(found.scores)[:, 0]
            if len(problem.objectives) == 1
            else random.random(len(found.genes)),
            problem.violation(found.scores),
        ]
    )
    genes = found.genes[np.resize(order, BATCH)]
    generations = max(1, round(K["gens"] * effort))
    for generation in range(generations):
        first = (
            np.full(BATCH, 0.06)
            if generation == 0
            else np.exp(random.uniform(np.log(K["lo"]), np.log(K["hi"]), BATCH))
        )
        strides = np.geomspace(first, K["last"], K["first"] if generation == 0 else K["steps"])
        best = climb(
            problem, program, archive, genes, _scale(problem, archive.found), strides, random
        )
        evolution.tell(best)
        genes = evolution.ask()
        if progress:
            progress(generation + 1, generations)
    return archive


def _scale(problem: Problem, found: Found) -> np.ndarray:
    """1 over the range of each objective: on the front, or among the best while that is small."""
    front = problem.values(found.front(problem).scores)
    best = found.take(np.argsort(problem.violation(found.scores), kind="stable")[:BATCH])
    spread = problem.values(best.scores).std(axis=0)
    return 1 / np.maximum(np.ptp(front, axis=0) if len(front) else 0, spread + 1e-6)
