"""Finding the best change of each size: projected gradients, then single steps on the grid."""

from typing import NamedTuple

import numpy as np

from hea_design.design.tune.change import BATCH
from hea_design.design.tune.trials import Trials

USEFUL_GAIN = 0.01  # anything less is not worth a melt
WORTHWHILE = 1 / 3  # more change has to earn this much of the best change's gain for its size
SIZES = (1, 2, 4, 8, 16, np.inf)
_RADII, _STEPS, _POLISHINGS = 16, 24, 12


class Picks(NamedTuple):
    """Indices into the trials."""

    result: int  # the change past which more is not `WORTHWHILE`, or else the nearest miss
    nearest: int  # the smallest change that breaks no limit
    by_size: list[int]  # the best up to each of `SIZES`


def explore(trials: Trials, rng: np.random.Generator, raise_objectives: bool) -> Picks:
    """Fill the trials, and pick from them."""
    _climb(trials, rng)
    for _ in range(_POLISHINGS):
        before = _picks(trials, raise_objectives)
        for index in dict.fromkeys([before.result, before.nearest, *before.by_size]):
            trials.try_out(_around(trials, trials.points[index], rng))
        if _picks(trials, raise_objectives) == before:
            break
    return _picks(trials, raise_objectives)


def _climb(trials: Trials, rng: np.random.Generator) -> None:
    """Each row climbs within its own distance of the anchor. Half start from there."""
    near, (low, high) = trials.near, trials.near.bounds
    farthest = np.maximum(high - near.anchor, near.anchor - low).sum()
    if farthest == 0:
        return
    radii = np.resize(np.geomspace(min(1, farthest / 4), farthest, _RADII), (BATCH, 1))
    scattered = rng.uniform(low, high, (BATCH, len(low)))
    points = near.nearest_within(scattered, radii * (np.arange(BATCH) >= _RADII)[:, None])
    climbers = trials.at_rest
    for step, rate in enumerate(np.geomspace(0.3, 0.02, _STEPS), start=1):
        climbers = trials.step(points, climbers)[2]
        points = near.nearest_within(points + rate * radii * trials.moves(climbers), radii)
        if step % 3 == 0:
            rounded = near.rounded(points)
            trials.try_out(rounded[near.holds(rounded)])


def _around(trials: Trials, point: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Points one move away, and some two away, which can slide along a limit."""
    moves = trials.near.moves_from(point)
    if len(moves) == 0:
        return point[None]
    pairs = rng.choice(moves, (BATCH, 2)).sum(axis=1)
    rounded = trials.near.rounded(point + np.vstack([moves, pairs]))
    return rounded[trials.near.holds(rounded)]


def _picks(trials: Trials, raise_objectives: bool) -> Picks:
    gain, size, allowed = trials.gain, trials.size, trials.violation == 0
    if not allowed.any():
        miss = int(np.argmin(trials.violation + 1e-3 * size))
        return Picks(miss, miss, [])

    def smallest(among: np.ndarray) -> int:
        return int(np.lexsort((-gain, np.where(among, size, np.inf)))[0])

    nearest = smallest(allowed)
    extra = np.where(allowed, gain - gain[nearest], -np.inf)
    if not raise_objectives or extra.max() < USEFUL_GAIN:
        return Picks(nearest, nearest, [])
    best = [np.where(size <= size[nearest] + most, extra, -np.inf).max() for most in SIZES]
    by_size = [smallest(extra >= 0.98 * value) for value in best if value >= USEFUL_GAIN]
    price = WORTHWHILE * extra.max() / max(size[by_size[-1]] - size[nearest], 0.1)
    profit = np.where(extra >= USEFUL_GAIN, extra - price * size, -np.inf)
    return Picks(int(profit.argmax()), nearest, by_size)


def path_to(trials: Trials, picks: Picks, most: int = 16) -> list[int]:
    """Ever larger and ever better changes, from the nearest allowed alloy to the result."""
    on_the_way = (trials.violation == 0) & (trials.size < trials.size[picks.result])
    order = np.lexsort((-trials.gain, trials.size))
    order = order[on_the_way[order]]
    gains = trials.gain[order]
    records = order[gains > np.append(-np.inf, np.maximum.accumulate(gains)[:-1])]
    spaced = np.linspace(0, len(records) - 1, min(most, len(records))).astype(int)
    return [*records[spaced].tolist(), picks.result]
