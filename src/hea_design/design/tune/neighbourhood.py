"""The alloys near one that a lab already makes, and the distance to each."""

from dataclasses import dataclass, replace

import numpy as np

from hea_design.alloys import Alloy, Route
from hea_design.alloys.step import SETTINGS
from hea_design.design.grid.projection import project, round_to_total
from hea_design.design.tune.amounts import Amounts
from hea_design.design.tune.settings import SettingLadder

SWAP_AT_PCT = 2.0  # 1 at% more of one element and 1 less of another is a change of size 1
_BISECTIONS = 8


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """A point holds the amount of each element, then each setting that may move.

    Both are scaled so that the size of a change is the sum of its absolute differences. Such a
    distance favours changing a few things, which is what a lab can act on.
    """

    start: Alloy
    amounts: Amounts
    ladders: tuple[SettingLadder, ...]

    @property
    def elements(self) -> slice:
        """The part of a point that holds amounts."""
        return slice(len(self.amounts.symbols))

    @property
    def origin(self) -> np.ndarray:
        """The point of the start."""
        return self._point(self.amounts.start, [ladder.start for ladder in self.ladders])

    @property
    def anchor(self) -> np.ndarray:
        """The point nearest the start that is within the space's and the lab's limits."""
        return self._point(self.amounts.anchor, [ladder.anchor for ladder in self.ladders])

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and the highest of each coordinate."""
        return (
            self._point(self.amounts.low, [ladder.places[0] for ladder in self.ladders]),
            self._point(self.amounts.high, [ladder.places[-1] for ladder in self.ladders]),
        )

    def size(self, points: np.ndarray) -> np.ndarray:
        """The size of the change from the start to each point."""
        return abs(points - self.origin).sum(axis=-1)

    def nearest_within(self, points: np.ndarray, radii: np.ndarray) -> np.ndarray:
        """Project each point into the bounds, onto 100 at%, and to within its radius of the anchor.

        Every move is shortened by one amount, which is found by bisection.
        """
        anchor, elements, (low, high) = self.anchor, self.elements, self.bounds
        moves, room = points - anchor, np.maximum(high - anchor, 0) * self._may_rise(points)
        zero = 0 * room
        least, most = np.stack([zero, zero + low - anchor], 1), np.stack([room, zero], 1)
        floor, ceiling = (bound[..., elements].reshape(len(points), -1) for bound in (least, most))

        def shortened(by: np.ndarray) -> np.ndarray:
            rise_and_fall = np.stack([moves - by, moves + by], axis=1)
            amounts = rise_and_fall[..., elements].reshape(len(points), -1)
            parts = rise_and_fall.clip(least, most)
            parts[..., elements] = project(amounts, floor, ceiling, 0).reshape(len(points), 2, -1)
            return parts.sum(axis=1)

        too_little, enough = 0 * radii, abs(moves).max(axis=1, keepdims=True)
        for _ in range(_BISECTIONS):
            middle = (too_little + enough) / 2
            fits = abs(shortened(middle)).sum(axis=1, keepdims=True) <= radii
            too_little, enough = np.where(fits, too_little, middle), np.where(fits, middle, enough)
        return anchor + shortened(enough)

    def rounded(self, points: np.ndarray) -> np.ndarray:
        """The nearest points that a lab can weigh and set."""
        anchor, step = self.amounts.anchor, self.amounts.step_at_pct
        steps = round_to_total((points[:, self.elements] * SWAP_AT_PCT - anchor) / step, 0)
        places = points[:, self.elements.stop :].T
        settings = [
            rungs.places[rungs.nearest(p)] for rungs, p in zip(self.ladders, places, strict=True)
        ]
        return np.column_stack([(anchor + steps * step) / SWAP_AT_PCT, *settings])

    def moves_from(self, point: np.ndarray) -> np.ndarray:
        """Every move of one step: an element for another, or a setting up or down."""
        unit = np.eye(len(point))
        rises = unit[self.elements] * self.amounts.step_at_pct / SWAP_AT_PCT
        moves = list((rises[:, None] - rises).reshape(-1, len(point)))
        for column, ladder in enumerate(self.ladders, start=self.elements.stop):
            rung = ladder.nearest(point[[column]])[0]
            nearby = ladder.places[max(rung - 1, 0) : rung + 2]
            moves += list(np.outer(nearby - point[column], unit[column]))
        found = np.array(moves)
        return found[found.any(axis=1) & self.holds(point + found)]

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Whether each point is within the bounds and the count of elements."""
        low, high = self.bounds
        present = np.sum(points[:, self.elements] > 1e-6, axis=1)
        inside = np.all((low - 1e-9 <= points) & (points <= high + 1e-9), axis=1)
        return inside & (present <= self.amounts.most_elements)

    def alloy(self, point: np.ndarray) -> Alloy:
        """The recipe of a rounded point."""
        at_pct = (point[self.elements] * SWAP_AT_PCT).round(10).clip(0).tolist()
        steps = list(self.start.route)
        for ladder, place in zip(self.ladders, point[self.elements.stop :], strict=True):
            value = {SETTINGS[ladder.setting]: ladder.values[ladder.nearest(np.array([place]))[0]]}
            steps[ladder.slot] = replace(steps[ladder.slot], **value)
        composition = {s: x for s, x in zip(self.amounts.symbols, at_pct, strict=True) if x > 1e-6}
        return Alloy(composition, Route(steps, self.start.route.origin))

    def _may_rise(self, points: np.ndarray) -> np.ndarray:
        """Where the count of elements is limited, only the most wanted newcomers may enter."""
        newcomers = np.flatnonzero(self.amounts.anchor == 0)
        places = self.amounts.most_elements - np.count_nonzero(self.amounts.anchor)
        allowed = np.ones(points.shape, bool)
        allowed[:, newcomers] = (-points[:, newcomers]).argsort(axis=1).argsort(axis=1) < places
        return allowed

    @staticmethod
    def _point(at_pct: np.ndarray, places: list[float]) -> np.ndarray:
        return np.append(at_pct / SWAP_AT_PCT, places)
