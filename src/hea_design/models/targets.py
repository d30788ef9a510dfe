"""Measurements as the arrays that training takes."""

from typing import NamedTuple

import numpy as np

from hea_design.alloys.phase import PHASES
from hea_design.models.encoding import Array
from hea_design.models.outputs import to_latent
from hea_design.tables.dataset import PROPERTIES, Dataset


class Targets(NamedTuple):
    """What was not measured is zero, and is marked so."""

    latent: Array  # (n, 4)
    measured: Array  # (n, 4)
    is_bound: Array  # (n, 4)
    phase: Array  # (n, 6): probabilities, or zeros
    log_grain_um: Array  # (n,)
    has_grain: Array  # (n,)

    @classmethod
    def of(cls, dataset: Dataset) -> "Targets":
        """The targets of each row."""
        values = np.array([[getattr(r, name) for name in PROPERTIES] for r in dataset], np.float32)
        grain = np.array([row.grain_size_um for row in dataset], np.float32)
        return cls(
            latent=np.nan_to_num(to_latent(values)),
            measured=np.isfinite(values),
            is_bound=np.array([[name in r.lower_bounds for name in PROPERTIES] for r in dataset]),
            phase=np.array([[r.phase == phase for phase in PHASES] for r in dataset], np.float32),
            log_grain_um=np.nan_to_num(np.log(grain)),
            has_grain=np.isfinite(grain),
        )

    def take(self, rows: Array) -> "Targets":
        """The targets of these rows."""
        return Targets(*(column[rows] for column in self))
