"""Projected gradient steps on a batch of recipes."""

from typing import NamedTuple

import numpy as np

from hea_design.design.archive import Archive, Found
from hea_design.design.problem import Problem
from hea_design.design.program import Aim, Program
from hea_design.design.projection import project
from hea_design.design.region import Region

K = dict(
    soft=0.15,
    push=1.2,
    reach=0.08,
    set_gain=2.0,
    spread=0.15,
    lone=0.15,
    pw=0.5,
    loyal=0.6,
    up=1.3,
    down=0.5,
    jump=0.2,
    cj=0.06,
    cross=0.3,
    dmin=0.003,
    mag=0,
)


class Climbers(NamedTuple):
    """Where n recipes start, and how they climb."""

    genes: np.ndarray
    lean: np.ndarray  # (n, m): how much more each scaled objective is wanted than the others
    stride: np.ndarray  # (n, 1): the first step, in atomic fraction of a major element


def climb(
    problem: Problem,
    program: Program,
    archive: Archive,
    climbers: Climbers,
    scale: np.ndarray,
    steps: int,
    random: np.random.Generator,
) -> Found:
    """Score each climber `steps` times, with a step between; return the best recipe of each.

    The position is continuous, but the gradient is taken at the nearest recipe on the grid. So
    every point that is scored can be made, and goes into the archive. Each gene has its own step
    length, which grows while its slope keeps its sign and halves when that flips (Rprop).
    """
    region, count = problem.region, len(climbers.genes)
    push = K["push"] * random.lognormal(0, 0.5, (count, 1))
    ones = np.ones((count, 1))
    aim = Aim(scale, climbers.lean, 1, K["soft"] * ones, push, ones)
    loyal = random.random((count, 1)) < K["loyal"]  # these keep their elements
    snapped = region.snap(climbers.genes)
    position, stride, last_sign = snapped.genes.copy(), climbers.stride, 0
    visited, merits = [], []
    for step in range(steps):
        aim = aim._replace(
            reach=K["reach"] * (climbers.stride / 0.01) ** (0.5 * (1 - step / steps))
        )
        scores, *slopes = program.climb(snapped.inputs, aim)
        archive.add(snapped, scores)
        scaled, violation = problem.values(scores) * scale, problem.violation(scores)
        if step == 0:
            aim = aim._replace(anchor=scaled + climbers.lean, follows=0)
        visited.append(Found(snapped.genes, scores))
        merits.append(
            np.where(
                violation > 0,
                -1e3 - violation,
                (scaled - aim.anchor).min(axis=1) + K["mag"] * (scaled - aim.anchor).mean(axis=1),
            )
        )
        if step == steps - 1:
            break
        by_amount, by_setting = map(np.nan_to_num, region.gene_gradient(snapped, *slopes))
        held = snapped.genes[:, region.amounts]
        by_amount, shares = _along_simplex(
            region, position[:, region.amounts], held, by_amount, loyal
        )
        sign = np.sign(np.hstack([by_amount, by_setting]))
        agreement = sign * last_sign
        stride = stride * np.where(agreement > 0, K["up"], np.where(agreement < 0, K["down"], 1))
        stride, last_sign = stride.clip(K["dmin"], 0.08), sign
        position = _moved(region, position, held, stride * sign, shares, loyal)
        snapped = region.snap(position)
    best = np.nan_to_num(merits, nan=-np.inf).argmax(axis=0)
    return Found.joined(visited).take(best * count + np.arange(count))


def _mobility(held: np.ndarray) -> np.ndarray:
    """Properties turn more sharply on a minor element than on a major one, so it moves less."""
    return ((held + 0.02) / 0.25) ** K["pw"]


def _along_simplex(
    region: Region, amounts: np.ndarray, held: np.ndarray, slope: np.ndarray, loyal: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The slope of each element that is free to move, when the others make way by their shares."""
    low, high = region.grid.low / region.grid.total, region.grid.high / region.grid.total
    present = held > 0
    stuck = ~present
    for _ in range(2):
        shares = _mobility(held) ** 2 * present * (1e-3 + ~stuck)
        shares /= shares.sum(axis=1, keepdims=True)
        slope = slope - (slope * shares).sum(axis=1, keepdims=True)
        stuck = np.where(slope > 0, amounts >= high - 1e-4, amounts <= low * loyal + 1e-4)
    return slope * ~(stuck | (loyal & ~present)), shares


def _moved(
    region: Region,
    position: np.ndarray,
    held: np.ndarray,
    move: np.ndarray,
    shares: np.ndarray,
    loyal: np.ndarray,
) -> np.ndarray:
    grid, present = region.grid, held > 0
    shift = move[:, region.amounts] * _mobility(held)
    shift -= shares * shift.sum(axis=1, keepdims=True)
    low = grid.low / grid.total * np.where(loyal, present, grid.required)
    high = grid.high / grid.total * (present | ~loyal)
    position[:, region.amounts] = project(position[:, region.amounts] + shift, low, high, 1)
    rung = region.menu.rung_sizes(position[:, region.route])
    position[:, region.settings] += (
        move[:, region.amounts.stop :] * K["set_gain"] * np.sqrt(20 * rung)
    )
    return position.clip(0, 1)
