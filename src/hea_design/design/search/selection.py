"""A few distinct recipes along a front."""

from collections.abc import Sequence

import numpy as np

from hea_design.design.grid.recipes import RecipeGrid
from hea_design.design.optimise.archive import ScoredRecipes, front_rows
from hea_design.models.inputs import NO_STEP
from hea_design.models.similarity import written_distance

_MOST_CONSIDERED = 15_000  # of the front, and as many others
_MAJOR_FRACTION = 0.05  # alloys with the same major elements are one family
# What a recipe may give up, as a share of the front's range, to be unlike those already chosen.
_NEW_SYSTEM, _NEW_FAMILY, _DISTINCT, _SIMPLER = 0.03, 0.04, 0.5, 0.004


def spread(
    grid: RecipeGrid,
    found: ScoredRecipes,
    values: np.ndarray,
    count: int,
    first: Sequence[int] = (),
) -> ScoredRecipes:
    """The rows `first`, then recipes near evenly spaced points on the front of `values` (n, m)."""
    front = front_rows(values)
    rows = np.unique([*first, *_thinned(front), *_thinned(np.arange(len(values)))])
    first = np.searchsorted(rows, first).tolist()
    found, front, values = found.take(rows), values[_thinned(front)], values[rows]
    span = np.maximum(np.ptp(front, axis=0), 0.25 * abs(front).max(axis=0) + 1e-9)
    front, values = front / span, values / span
    inputs = grid.snap(found.genes).inputs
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
        apart = np.minimum(apart, written_distance(inputs, row))
        handicap += _NEW_SYSTEM * (system == system[row]) + _NEW_FAMILY * (family == family[row])
    return found.take(chosen)


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[:: 1 + len(rows) // _MOST_CONSIDERED]
