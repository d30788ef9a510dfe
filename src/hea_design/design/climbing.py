"""Projected gradient steps on a batch of recipes."""

import numpy as np

from hea_design.design.archive import Archive, Found
from hea_design.design.problem import Problem
from hea_design.design.program import Aim, Program
from hea_design.design.scoring import Scores

K = dict(
    mom=0.5,
    soft=0.05,
    push=2.0,
    reach=0.08,
    set_gain=2.0,
    spread=0.15,
    last=0.006,
    rms=0.7,
    lone=0.15,
)


def climb(
    problem: Problem,
    program: Program,
    archive: Archive,
    genes: np.ndarray,
    scale: np.ndarray,
    strides: np.ndarray,
    random: np.random.Generator,
) -> Found:
    """Take a step of each of `strides` (steps, n) from these genes; return each one's best recipe.

    The position is continuous, but the gradient is taken at the nearest recipe on the grid. So
    every point that is scored can be made, and goes into the archive.
    """
    region, count = problem.region, len(genes)
    lean = random.normal(0, K["spread"], (count, len(scale))) * np.where(
        random.random((count, 1)) < K["lone"], 10, 1
    )
    ones = np.ones((count, 1))
    aim = Aim(
        scale,
        lean,
        1,
        K["soft"] * ones,
        K["push"] * np.exp(random.normal(0, 0.5, (count, 1))),
        ones,
    )
    snapped = region.snap(genes)
    position = snapped.genes.copy()
    velocity = [0.0, 0.0]
    power = [0.0, 0.0]
    visited, merits = [], []
    for step, stride in enumerate(strides[..., None]):
        aim = aim._replace(reach=K["reach"] * (stride / 0.01) ** 0.5)
        scores, *slopes = program.climb(snapped.inputs, aim)
        archive.add(snapped, scores)
        scaled, violation = problem.values(scores) * scale, problem.violation(scores)
        if step == 0:
            aim = aim._replace(anchor=scaled + lean, follows=0)
        visited.append(Found(snapped.genes, scores))
        merits.append(np.where(violation > 0, -1e3 - violation, (scaled - aim.anchor).min(axis=1)))
        if step == len(strides) - 1:
            break

        by_amount, by_setting = map(np.nan_to_num, region.gene_gradient(snapped, *slopes))
        amounts = position[:, region.amounts]
        present = snapped.genes[:, region.amounts] > 0
        by_amount = by_amount - (by_amount * present).sum(1, keepdims=True) / present.sum(
            1, keepdims=True
        )
        blocked = ((amounts <= 0) & (by_amount < 0)) | (
            (amounts >= region.grid.high / region.grid.total - 1e-9) & (by_amount > 0)
        )
        size = ((by_amount * ~blocked) ** 2).max(axis=1, keepdims=True)
        velocity[0] = K["mom"] * velocity[0] + (1 - K["mom"]) * by_amount
        velocity[1] = K["mom"] * velocity[1] + (1 - K["mom"]) * by_setting
        power[0] = K["rms"] * power[0] + (1 - K["rms"]) * size
        power[1] = K["rms"] * power[1] + (1 - K["rms"]) * by_setting**2
        debias = (1 - K["rms"] ** (step + 1)) ** 0.5 / (1 - K["mom"] ** (step + 1))
        moves = [debias * v / (np.sqrt(p) + 1e-9) for v, p in zip(velocity, power, strict=True)]
        position[:, region.amounts] = region.relaxed(amounts + stride * moves[0])
        rung = region.menu.rung_sizes(position[:, region.route])
        position[:, region.settings] += stride * moves[1] * K["set_gain"] * np.sqrt(rung * 20)
        position = position.clip(0, 1)
        snapped = region.snap(position)
    best = np.nan_to_num(merits, nan=-np.inf).argmax(axis=0)
    return Found.joined(visited).take(best * count + np.arange(count))
