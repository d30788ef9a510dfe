"""Evolution between alloy families and routes, with gradient steps within them."""

from collections.abc import Callable

import numpy as np

from hea_design.design.archive import Archive, Found
from hea_design.design.climbing import Climbers, K, climb
from hea_design.design.evolution import Evolution
from hea_design.design.problem import Problem
from hea_design.design.program import BATCH, Program
from hea_design.design.variation import starting_genes

Progress = Callable[[float, float], None]
K.update(
    first=12,
    steps=6,
    gens=19,
    init=4,
    pop=64,
    hi=0.04,
    lo=0.008,
    p0=0.05,
    p1=0.9,
    pp=2,
    plo=0.004,
    phi=0.02,
    de=1.0,
    gain=2,
    near=0.3,
)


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
    climbers = _offspring(found.genes[np.resize(order, BATCH)], len(problem.objectives), random)
    climbers = climbers._replace(stride=np.full((BATCH, 1), 0.05))
    generations = max(1, round(K["gens"] * effort))
    scale = _scale(problem, found, found.front(problem))
    for generation in range(generations):
        steps = K["steps"] if generation else K["first"]
        best = climb(problem, program, archive, climbers, scale, steps, random)
        front = archive.found.front(problem)
        scale = _scale(problem, archive.found, front)
        evolution.tell(best, scale)
        share = K["p0"] + (K["p1"] - K["p0"]) * (generation / generations) ** K["pp"]
        count = round(BATCH * share) if len(front.genes) else 0
        climbers = _offspring(evolution.ask(BATCH - count), len(scale), random)
        if count:
            polishers = _gap_fillers(problem, front, scale, count, random)
            climbers = Climbers(*map(np.concatenate, zip(climbers, polishers, strict=True)))
        if progress:
            progress(generation + 1, generations)
    return archive


def _offspring(genes, objectives, random):
    count = len(genes)
    lean = random.normal(0, K["spread"], (count, objectives)) * np.where(
        random.random((count, 1)) < K["lone"], 10, 1
    )
    return Climbers(
        genes, lean, np.exp(random.uniform(np.log(K["lo"]), np.log(K["hi"]), (count, 1)))
    )


def _gap_fillers(problem, front, scale, count, random):
    z = problem.values(front.scores) * scale
    z = (z - z.max(axis=0) + 1.1).clip(1e-3).astype(np.float32)
    rays = abs(random.normal(size=(2 * count, len(scale)))) + 1e-3
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)

    def furthest(rays):
        reach = z[:, 0] / rays[:, :1].astype(np.float32)
        for j in range(1, len(scale)):
            reach = np.minimum(reach, z[:, j] / rays[:, j : j + 1].astype(np.float32))
        return reach.argmax(axis=1), reach.max(axis=1)

    rows, reach = furthest(rays)
    weight = reach ** (len(scale) - 1)
    pick = random.choice(len(rays), count, p=weight / weight.sum())
    rows, rays, reach = rows[pick], rays[pick], reach[pick]
    mates, _ = furthest(rays * random.lognormal(0, K["near"], rays.shape))
    own, mate = front.genes[rows], front.genes[mates]
    region = problem.region
    kin = ((own[:, region.amounts] > 0) == (mate[:, region.amounts] > 0)).all(axis=1, keepdims=True)
    genes = own + K["de"] * kin * random.uniform(-0.5, 1, (count, 1)) * (mate - own)
    genes[:, region.choices] = own[:, region.choices]
    stride = np.exp(random.uniform(np.log(K["plo"]), np.log(K["phi"]), (count, 1)))
    return Climbers(genes, K["gain"] * (reach[:, None] * rays - z[rows]), stride)


def _scale(problem: Problem, found: Found, front: Found) -> np.ndarray:
    """1 over the range of each objective: on the front, or among the best while that is small."""
    values = problem.values(front.scores)
    best = found.take(np.argsort(problem.violation(found.scores), kind="stable")[:BATCH])
    spread = problem.values(best.scores).std(axis=0)
    return 1 / np.maximum(np.ptp(values, axis=0) if len(values) else 0, spread + 1e-6)
