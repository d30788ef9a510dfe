"""The rule for meeting a goal, the same for predicted, drawn and measured values."""

import numpy as np
from numpy.typing import ArrayLike

from hea_design.alloys.properties import QUANTITIES
from hea_design.design.goal import Goal

LEAST_PHASE_PROBABILITY = 0.5


class Verdict:
    """Which of a goal's limits some alloys break, and which cannot be told yet.

    The last axis of `values` holds the QUANTITIES, and `phase_probability` is the chance of a
    phase that the goal allows. NaN is not known. A lower bound can pass a limit, but not break it.
    """

    def __init__(
        self,
        goal: Goal,
        values: np.ndarray,
        phase_probability: ArrayLike = np.nan,
        is_lower_bound: ArrayLike = False,
    ) -> None:
        self._shape = values.shape[:-1]
        is_lower_bound = np.broadcast_to(np.asarray(is_lower_bound), values.shape)
        self._spare: dict[str, np.ndarray] = {}
        for quantity, limit in goal.limits.items():
            column = QUANTITIES.index(quantity)
            spare = quantity.sign * (values[..., column] - limit)
            is_open = is_lower_bound[..., column] & (spare < 0)
            self._spare[quantity.name] = np.where(is_open, np.nan, spare)
        if goal.phase:
            self._spare["phase"] = np.asarray(phase_probability) - LEAST_PHASE_PROBABILITY

    def breaks(self, *limits: str) -> np.ndarray:
        """Whether any of these limits is known to be broken; with none named, any at all."""
        broken = np.zeros(self._shape, bool)
        for name in self._spare.keys() & (limits or self._spare):
            broken |= self._spare[name] < 0
        return broken

    @property
    def is_open(self) -> np.ndarray:
        """Whether some limit can be told neither way."""
        unknown = np.zeros(self._shape, bool)
        for spare in self._spare.values():
            unknown |= np.isnan(spare)
        return unknown
