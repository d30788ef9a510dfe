"""Measurements as the arrays that training takes."""

from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from hea_design.alloys.phase import PHASES, SECOND_PHASES, Phases
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.arrays import Array
from hea_design.models.outputs import to_latent
from hea_design.tables.dataset import Measurement


class Labels(NamedTuple):
    """What was not measured is zero, and is marked so."""

    latent: Array  # (n, p)
    measured: Array  # (n, p)
    is_bound: Array  # (n, p)
    phase: Array  # (n, 6): probabilities, or zeros
    second: (
        Array  # (n, SECOND_PHASES): 1 if it was seen, 0 if it was not, and NaN if it may be there
    )
    log_grain_um: Array  # (n,)
    has_grain: Array  # (n,)

    @classmethod
    def of(
        cls,
        rows: Sequence[Measurement],
        properties: Container[str] = PROPERTIES,
        dtype: type = np.float32,
    ) -> Labels:
        """What each row says of these properties, of the phase and of the grain size."""
        values = [[getattr(r, p) if p in properties else None for p in PROPERTIES] for r in rows]
        latent = to_latent(np.array(values, dtype))
        grain = np.array([row.grain_size_um for row in rows], np.float32)
        return cls(
            latent=np.nan_to_num(latent),
            measured=np.isfinite(latent),
            is_bound=np.array([[name in r.lower_bounds for name in PROPERTIES] for r in rows]),
            phase=np.array([[r.phase == phase for phase in PHASES] for r in rows], dtype),
            second=np.array([_second_phases(row.phases) for row in rows], dtype),
            log_grain_um=np.nan_to_num(np.log(grain)),
            has_grain=np.isfinite(grain),
        )

    def take(self, rows: Array) -> Labels:
        """The labels of these rows."""
        return Labels(*(column[rows] for column in self))

    def only(self, kept: np.ndarray) -> Labels:
        """The same rows, with no property or phase but on those marked in `kept`."""
        return self._replace(
            measured=self.measured & kept[:, None],
            phase=self.phase * kept[:, None],
            second=np.where(kept[:, None], self.second, np.nan),
        )


@cache
def _second_phases(seen: Phases | None) -> list[float]:
    unlisted = np.nan if seen is None or seen.has_unnamed else 0
    return [1 if seen and name in seen.names else unlisted for name in SECOND_PHASES]
