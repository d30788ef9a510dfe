"""A few distinct recipes along a front."""

from collections.abc import Sequence

import numpy as np

from hea_design.design.archive import Found, front_rows
from hea_design.design.region import Region
from hea_design.models.encoding import NO_STEP, REDUCTION, TEMP, TIME, Inputs

_MOST_CONSIDERED = 15_000  # of the front, and as many others
_MAJOR_FRACTION = 0.05  # alloys with the same major elements are one family
# What a recipe may give up, as a share of the front's range, to be unlike those already chosen.
_NEW_SYSTEM, _NEW_FAMILY, _DISTINCT, _SIMPLER = 0.03, 0.04, 0.5, 0.004


def spread(
    region: Region, found: Found, values: np.ndarray, count: int, first: Sequence[int] = ()
) -> Found:
    """The rows `first`, then recipes near evenly spaced points on the front of `values` (n, m)."""
    front = front_rows(values)
    rows = np.unique([*first, *_thinned(front), *_thinned(np.arange(len(values)))])
    first = np.searchsorted(rows, first).tolist()
    found, front, values = found.take(rows), values[_thinned(front)], values[rows]
    span = np.maximum(np.ptp(front, axis=0), 0.25 * abs(front).max(axis=0) + 1e-9)
    front, values = front / span, values / span
    inputs = region.snap(found.genes).inputs
    bits = 2.0 ** np.arange(inputs.fractions.shape[1])
    system, family = (inputs.fractions > 0) @ bits, (inputs.fractions >= _MAJOR_FRACTION) @ bits
    parts = (inputs.fractions > 0).sum(axis=1) + (inputs.steps != NO_STEP).sum(axis=1)
    handicap = _SIMPLER * parts
    apart, gaps = np.full(len(values), np.inf), np.full(len(front), np.inf)
    chosen: list[int] = []
    pending, ends = list(dict.fromkeys(first)), list(dict.fromkeys(front.argmax(axis=0)))
    while len(chosen) < count and apart.any():
        if pending:
            row = pending.pop(0)
        else:
            goal = front[ends.pop(0) if ends else gaps.argmax()]
            gaps = np.minimum(gaps, np.linalg.norm(front - goal, axis=1))
            shortfall = (goal - values).max(axis=1) + 0.1 * (goal - values).mean(axis=1)
            alike = np.where(apart > 0, _DISTINCT * (apart < 1) * (2 - apart.clip(0, 1)), np.inf)
            row = int((shortfall + handicap + alike).argmin())
        chosen.append(row)
        apart = np.minimum(apart, _distance(inputs, row))
        handicap += _NEW_SYSTEM * (system == system[row]) + _NEW_FAMILY * (family == family[row])
    return found.take(chosen)


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[:: 1 + len(rows) // _MOST_CONSIDERED]


def _distance(inputs: Inputs, row: int) -> np.ndarray:
    """1 is 6 at% exchanged, 100 °C, 25 % of reduction, twenty times as long, or other steps."""
    settings = inputs.settings
    times = np.log(settings[..., TIME] + 1e-3)
    by_setting = (
        abs(settings[..., TEMP] - settings[row, :, TEMP]) / 100
        + abs(settings[..., REDUCTION] - settings[row, :, REDUCTION]) / 25
        + abs(times - times[row]) / 3
    )
    same_steps = (inputs.steps == inputs.steps[row]).all(axis=1)
    by_route = np.where(same_steps, by_setting.max(axis=1), 1)
    return np.maximum(abs(inputs.fractions - inputs.fractions[row]).sum(axis=1) / 0.12, by_route)
