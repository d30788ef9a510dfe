"""The pools that campaigns are replayed on, fixed by rule, and the score of a replay."""

import hashlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import moocore
import numpy as np

from hea_design.tables.dataset import Dataset, Measurement

BATCH_SIZES = (4, 5, 6, 8)  # one run of each on every pool
TARGET = 0.95
_POOL_SHARE = 0.4  # of the papers that are not kept for tuning
_RUN_SHARE = 0.8  # of a pool's alloys
_BIAS = (0.75, 0.7)  # a biased lab's yield and elongation, over the published ones
_BIAS_SPREAD = 0.15  # and the spread of the log of that, as a smooth function of composition
ELEMENTS = ("C", "Al", "V", "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Mo")
TARGETS = ["yield_mpa", "elongation_pct"]
_ORDER = ("homogenize", "roll", "anneal")

# Given the rows measured so far, which rows to measure next.
Chooser = Callable[[list[int]], list[int]]


@dataclass(frozen=True)
class Replay:
    """One run: the alloys on offer, with the results that the lab would get."""

    pool: str
    seed: int
    batch_size: int
    rows: Dataset

    @property
    def values(self) -> np.ndarray:
        return np.array([(row.yield_mpa, row.elongation_pct) for row in self.rows])

    @property
    def reference(self) -> np.ndarray:
        return self.values.min(axis=0)

    def experiments_needed(self, choose: Chooser) -> int:
        """Experiments, in whole batches, until the measured alloys have 95 % of the hypervolume."""
        volume = moocore.Hypervolume(self.reference, maximise=True)
        done: list[int] = []
        while not done or volume(self.values[done]) < TARGET * volume(self.values):
            batch = choose(done)
            assert batch and not set(batch) & set(done)
            done = done + batch
        return len(done)

    def biased(self) -> Replay:
        """The same run in a lab whose results are low, by more for some compositions."""
        rng = np.random.default_rng([1, self.seed])
        fractions = [[row.alloy.composition.get(e, 0) for e in ELEMENTS] for row in self.rows]
        trend = np.array(fractions) @ rng.normal(size=(len(ELEMENTS), 2))
        factors = _BIAS * np.exp(_BIAS_SPREAD * (trend - trend.mean(0)) / trend.std(0))
        rows = [
            Measurement(row.alloy, yield_mpa=strength, elongation_pct=strain)
            for row, (strength, strain) in zip(self.rows, self.values * factors, strict=True)
        ]
        return replace(self, rows=Dataset(rows))


def pool_papers(wang: Dataset, pool: str) -> set[str]:
    """A quarter of the papers make the pool `tuning`, and are in no other."""
    papers = {row.source for row in wang}
    tuning = {paper for paper in papers if _lot("tuning", paper) < 0.25}
    if pool == "tuning":
        return tuning
    return {paper for paper in papers - tuning if _lot(pool, paper) < _POOL_SHARE}


def replays(wang: Dataset, pool: str, count: int = len(BATCH_SIZES)) -> Iterator[Replay]:
    """Runs on a pool, each with its own share of the alloys. Only yield and elongation are seen."""
    papers = pool_papers(wang, pool)
    by_alloy = {row.alloy: row for row in wang if row.source in papers}
    rows = [
        Measurement(alloy, yield_mpa=row.yield_mpa, elongation_pct=row.elongation_pct)
        for alloy, row in by_alloy.items()
    ]
    for run in range(count):
        seed = int(_lot(pool, str(run)) * 2**31)
        kept = np.random.default_rng(seed).permutation(len(rows))[: int(_RUN_SHARE * len(rows))]
        yield Replay(pool, seed, BATCH_SIZES[run % 4], Dataset(rows[index] for index in kept))


def features(row) -> dict[str, float] | None:
    """The columns of Wang's table, or None for a row that they cannot express."""
    alloy, steps = row.alloy, {step.kind: step for step in row.alloy.route}
    if (
        [step.kind for step in alloy.route] != [kind for kind in _ORDER if kind in steps]
        or alloy.route.origin != "as-cast"
        or not set(alloy.composition) <= set(ELEMENTS)
        or row.condition.test != "tension"
        or not 15 <= row.condition.test_temp_c <= 30
    ):
        return None
    homogenize, roll, anneal = (steps.get(kind) for kind in _ORDER)
    columns = {symbol: round(alloy.composition.get(symbol, 0.0), 4) for symbol in ELEMENTS} | {
        "homogenize_c": homogenize.temp_c if homogenize else 25.0,
        "roll_pct": roll.reduction_pct if roll else 0.0,
        "anneal_c": anneal.temp_c if anneal else 25.0,
        "anneal_log_min": anneal.time_h and math.log1p(60 * anneal.time_h) if anneal else 0.0,
        **{name: getattr(row, name) for name in TARGETS},
    }
    return None if None in columns.values() else columns


def _lot(salt: str, name: str) -> float:
    return int(hashlib.sha256(f"{salt} {name}".encode()).hexdigest()[:8], 16) / 16**8
