"""Putting amounts back within their bounds, and rounding them, without changing their sum."""

from typing import Any

import numpy as np

from hea_design.models.arrays import library_of


def project(amounts: Any, low: Any, high: Any, total: Any) -> Any:
    """The nearest point to each row of `amounts` that is within its bounds and sums to `total`.

    That point is clip(amounts + shift). Its sum is piecewise linear in the shift, with a corner
    where an amount meets a bound, so the shift is found exactly. Takes NumPy or JAX arrays.

    >>> project(np.array([[0.9, 0.4, 0.0]]), 0.1, 0.6, 1).round(6).tolist()
    [[0.6, 0.3, 0.1]]
    """
    xp = library_of(amounts)
    corners = xp.concat([low - amounts, high - amounts], axis=-1)
    order = xp.argsort(corners, axis=-1)
    corners = xp.take_along_axis(corners, order, axis=-1)
    free = xp.cumsum(xp.where(order < amounts.shape[-1], 1, -1), axis=-1)[..., :-1]
    gaps = xp.diff(corners, axis=-1)
    rise = free * gaps
    lacking = total - xp.sum(low + 0 * amounts, axis=-1, keepdims=True)
    covered = xp.clip((lacking - xp.cumsum(rise, axis=-1) + rise) / xp.maximum(free, 1e-9), 0, gaps)
    return xp.clip(amounts + corners[..., :1] + xp.sum(covered, axis=-1, keepdims=True), low, high)


def round_to_total(amounts: np.ndarray, total: int | np.ndarray) -> np.ndarray:
    """Whole amounts that still sum to `total`: those with the largest remainders are rounded up.

    Each moves by less than one, so bounds that are whole numbers still hold.

    >>> round_to_total(np.array([[33.4, 33.3, 33.3]]), 100).tolist()
    [[34, 33, 33]]
    """
    whole = np.floor(amounts + 1e-7)
    place = np.argsort(whole - amounts, axis=-1, kind="stable").argsort(axis=-1)
    return whole.astype(int) + (place < total - whole.sum(axis=-1, keepdims=True))
