"""What a set of alloys is worth: the volume that it dominates in the space of the objectives."""

import numpy as np

from hea_design.alloys.properties import QUANTITIES
from hea_design.planning.settings import Settings

DRAWS = 256
_DIRECTIONS = 24


def merits(values: np.ndarray, settings: Settings) -> np.ndarray:
    """How far values of the QUANTITIES lie beyond the reference, (..., objectives).

    Density and cost count by their inverse. So zero is a natural reference for every objective,
    the volume does not depend on units, and it does not shift as results come in.
    """
    columns = []
    for quantity in settings.goal.objectives:
        reference = settings.reference.get(quantity.column)
        value = values[..., QUANTITIES.index(quantity)] ** quantity.sign
        columns.append(value - (reference**quantity.sign if reference else 0))
    return np.maximum(np.stack(columns, axis=-1), 0)


def volume(points: np.ndarray) -> float:
    """The hypervolume of `merits` (n, objectives)."""
    import moocore

    zeros = np.zeros(points.shape[1])
    return float(moocore.hypervolume(points, zeros, maximise=True)) if len(points) else 0.0


def on_front(points: np.ndarray) -> np.ndarray:
    """Which of the points (n, objectives) no other is better than in every way."""
    import moocore

    if len(points) == 0 or points.shape[1] == 1:
        return points[:, 0] == points[:, 0].max(initial=0)
    return moocore.is_nondominated(points, maximise=True, keep_weakly=True)


class Rays:
    """Hypervolume by Monte Carlo, for many draws and any number of objectives at once.

    Along a random direction w, a set reaches max over its points y of min_j (y_j / w_j). The mean
    of that to the power of the number of objectives is the hypervolume, but for a constant (Zhang
    and Golovin 2020). So adding a point to a set is one elementwise maximum.
    """

    def __init__(self, scale: np.ndarray, seed: int) -> None:
        rng = np.random.default_rng(seed)
        directions = abs(rng.standard_normal((DRAWS * _DIRECTIONS, len(scale))))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        # Each draw gets one direction from each band, so that none is judged from one side only.
        bands = rng.permuted(np.argsort(directions[:, 0]).reshape(_DIRECTIONS, DRAWS), axis=1)
        self._inverse = (1 / (directions[bands.T] * scale + 1e-12)).astype(np.float32)

    def reach(self, points: np.ndarray) -> np.ndarray:
        """For `merits` (n, DRAWS or 1, objectives), (n, DRAWS, directions)."""
        points, count = points.astype(np.float32), points.shape[-1]
        least = points[..., 0, None] * self._inverse[..., 0]
        for axis in range(1, count):
            np.minimum(least, points[..., axis, None] * self._inverse[..., axis], out=least)
        return least**count
