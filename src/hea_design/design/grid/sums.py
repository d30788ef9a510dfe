"""Bounds on sums of amounts, such as Al + Ti, in a grid's steps."""

from typing import NamedTuple

import numpy as np

from hea_design.design.grid.projection import project, round_to_total
from hea_design.design.space import DesignSpace

_TINY = 1e-6  # of a step


class Sums(NamedTuple):
    """Groups that share no element. The last holds the rest, and may sum to anything."""

    members: np.ndarray  # (groups, elements)
    low: np.ndarray  # (groups,)
    high: np.ndarray

    @classmethod
    def of(
        cls, space: DesignSpace, symbols: tuple[str, ...], step_at_pct: float, offset: np.ndarray
    ) -> Sums:
        """The bounds are drawn in to sums that can be reached, whole steps past the `offset`s."""
        grouped = np.array([np.isin(symbols, group) for group in space.sums])
        members = np.vstack([grouped, ~grouped.any(axis=0)])
        low, high = np.array([*space.sums.values(), (0, 100)]).T / step_at_pct
        own = members @ offset
        return cls(members, np.ceil(low - own - _TINY) + own, np.floor(high - own + _TINY) + own)

    def holds(self, amounts: np.ndarray) -> np.ndarray:
        """Which rows keep every bound."""
        sums = amounts @ self.members.T
        return ((self.low - _TINY <= sums) & (sums <= self.high + _TINY)).all(axis=-1)

    def reordered(self, priority: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """The elements' `priority`, with those that a sum needs first and its surplus last."""
        order = np.argsort(-priority, axis=1, kind="stable")
        place, members = order.argsort(axis=1), self.members[:-1, order]
        before = np.cumsum(members * high[order], axis=2) - high[order]
        is_needed = members & (before < self.low[:-1, None, None] - _TINY)
        is_spare = members & (
            np.cumsum(members * low[order], axis=2) > self.high[:-1, None, None] + _TINY
        )
        needed, spare = (
            np.take_along_axis(each.any(axis=0), place, 1) for each in (is_needed, is_spare)
        )
        return np.where(np.isinf(priority), priority, priority + 1e9 * np.where(spare, -1, needed))

    def room(self, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least and the most that each group can sum to, with its elements in these bounds."""
        return np.maximum(low @ self.members.T, self.low), np.minimum(
            high @ self.members.T, self.high
        )

    def can_hold(self, low: np.ndarray, high: np.ndarray, total: int) -> np.ndarray:
        """Whether amounts within these bounds can keep every sum, and make the total."""
        least, most = self.room(low, high)
        is_whole = (least.sum(axis=-1) <= total + _TINY) & (most.sum(axis=-1) >= total - _TINY)
        return is_whole & (least <= most + _TINY).all(axis=-1)

    def snap(
        self, amounts: np.ndarray, low: np.ndarray, high: np.ndarray, offset: np.ndarray
    ) -> np.ndarray:
        """Rows near `amounts`, with their total: each group's sum is rounded, then shared out."""
        total, own = amounts.sum(axis=1, keepdims=True), self.members @ offset
        sums = project(amounts @ self.members.T, *self.room(low, high), total)
        steps = round_to_total(sums - own, np.rint(total - own.sum()))
        snapped = np.zeros_like(amounts)
        for members, whole, rest in zip(self.members, steps.T[..., None], own, strict=True):
            if members.any():
                inside = project(
                    amounts[:, members], low[:, members], high[:, members], whole + rest
                )
                snapped[:, members] = round_to_total(inside - offset[members], whole)
        return snapped + offset

    def workable(
        self,
        low: np.ndarray,
        high: np.ndarray,
        required: np.ndarray,
        counts: tuple[int, int],
        total: int,
    ) -> np.ndarray | None:
        """A choice of elements that `can_hold`, or None if there is none."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        size = len(low)
        # The unknowns are each element's amount, and then whether it is there.
        amount, present = np.hsplit(np.eye(2 * size), 2)
        limits = [
            LinearConstraint((amount - present * low).T, lb=0),
            LinearConstraint((amount - present * high).T, ub=0),
            LinearConstraint(self.members @ amount.T, self.low, self.high),
            LinearConstraint(amount.sum(axis=1), total, total),
            LinearConstraint(present.sum(axis=1), *counts),
        ]
        bounds = Bounds(present @ required, np.append(high, np.ones(size)))
        found = milp(
            np.zeros(2 * size), integrality=present.sum(axis=1), bounds=bounds, constraints=limits
        )
        return found.x[size:] > 0.5 if found.success else None
