"""Which of the changes that were scored are offered."""

from typing import NamedTuple

import numpy as np

from hea_design.design.optimise.problem import Problem
from hea_design.design.scoring import Scores
from hea_design.design.tune.change import GAIN, SMALLNESS

USEFUL_GAIN = 0.01  # anything less is not worth a melt
WORTHWHILE = 1 / 3  # more change has to earn this much of the best change's gain for its size
SIZES = (1, 2, 4, 8, 16, np.inf)
_LONGEST_PATH = 16


class Changes(NamedTuple):
    """One value for each recipe."""

    gain: np.ndarray
    size: np.ndarray
    violation: np.ndarray

    @classmethod
    def of(cls, problem: Problem, scores: Scores) -> Changes:
        """Sizes are rounded, so that equal changes are equal."""
        size = -scores.objectives[:, SMALLNESS].astype(float).round(3)
        return cls(scores.objectives[:, GAIN], size, problem.violation(scores))


class Picks(NamedTuple):
    """Rows of `Changes`."""

    result: int  # the change past which more is not `WORTHWHILE`, or else the nearest miss
    nearest: int  # the smallest change that breaks no limit
    by_size: list[int]  # the best up to each of `SIZES`

    @property
    def rows(self) -> list[int]:
        """All of them, each once."""
        return list(dict.fromkeys([self.result, self.nearest, *self.by_size]))


def picks_of(changes: Changes, raise_objectives: bool) -> Picks:
    """Unless `raise_objectives`, the result is the nearest recipe within the limits."""
    gain, size, allowed = changes.gain, changes.size, changes.violation == 0
    if not allowed.any():
        miss = int(np.argmin(changes.violation + 1e-3 * size))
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


def path_to(changes: Changes, result: int) -> list[int]:
    """Ever larger and ever better changes, from the nearest allowed alloy to the result."""
    on_the_way = (changes.violation == 0) & (changes.size < changes.size[result])
    order = np.lexsort((-changes.gain, changes.size))
    order = order[on_the_way[order]]
    gains = changes.gain[order]
    records = order[gains > np.r_[-np.inf, np.maximum.accumulate(gains)[:-1]]]
    spaced = np.linspace(0, len(records) - 1, min(_LONGEST_PATH, len(records))).astype(int)
    return [*records[spaced].tolist(), result]
