"""The amounts that tuning may give to each element."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from hea_design.alloys import Composition
from hea_design.alloys.elements import CARBON
from hea_design.design.grid.compositions import (
    DEFAULT_CARBON_AT_PCT,
    DEFAULT_STEP_AT_PCT,
    CompositionGrid,
)
from hea_design.design.grid.projection import project, round_to_total
from hea_design.design.space import MOST_ELEMENTS, DesignSpace
from hea_design.errors import InputError, Option, any_of

_TINY = 1e-7


@dataclass(frozen=True)
class Allowance:
    """What a user lets tuning do to a composition."""

    lock: tuple[str, ...]
    add: tuple[str, ...]
    max_change_at_pct: float | None  # from the start; None leaves it to `usual_change_at_pct`
    usual_change_at_pct: float  # from the anchor, so that it never clashes with a limit


@dataclass(frozen=True, eq=False)
class Amounts:
    """In at%. Each element moves from `anchor` in whole steps, as far as `low` and `high`.

    The anchor is the start itself, unless that breaks a limit of the space or the space sets a
    step. Then it is the nearest composition on the grid that breaks none.
    """

    symbols: tuple[str, ...]
    start: np.ndarray
    anchor: np.ndarray
    low: np.ndarray
    high: np.ndarray
    step_at_pct: float
    most_elements: int
    space: DesignSpace

    @classmethod
    def of(cls, composition: Composition, space: DesignSpace, allowance: Allowance) -> Amounts:
        """Refuses options that leave no composition, naming the clash."""
        _check_names(composition, space, allowance)
        ranged = [symbol for symbol in space.ranged if symbol not in space.banned]
        symbols = tuple(dict.fromkeys([*composition, *space.required, *allowance.add, *ranged]))
        start = np.array([composition.get(symbol, 0.0) for symbol in symbols])
        step = space.step_at_pct or _usual_step(allowance.max_change_at_pct)
        kept, dropped = _kept_and_dropped(symbols, composition, space, allowance)
        low, high = np.array(
            [
                _bounds(s, x, step, s in kept, s in dropped, space, allowance)
                for s, x in zip(symbols, start, strict=True)
            ]
        ).T
        most = space.max_elements or max(MOST_ELEMENTS, len(symbols))
        staying = ((start > 0) & (high > 0)) | (low > 0)
        entering = ~staying & (high > 0)
        first_high = high * (staying | (entering.cumsum() <= most - staying.sum()))
        anchor = start
        if space.step_at_pct or np.any((start < low - _TINY) | (start > high + _TINY)):
            anchor = _on_grid(start, low, first_high, step)
        widest = cls(symbols, start, anchor, low, high, step, most, space)._within(np.inf)
        if space.sums:
            widest = widest._on_its_grid()
        is_usual = allowance.max_change_at_pct is None
        return widest._within(allowance.usual_change_at_pct) if is_usual else widest

    def _within(self, change_at_pct: float) -> Amounts:
        """With bounds that are whole steps from the anchor, and at most this far from it."""
        rooms = np.minimum([self.anchor - self.low, self.high - self.anchor], change_at_pct)
        falls, rises = np.floor(rooms / self.step_at_pct + _TINY) * self.step_at_pct
        return replace(self, low=self.anchor - falls, high=self.anchor + rises)

    def _on_its_grid(self) -> Amounts:
        """With the anchor moved, if it breaks the bounds of a sum."""
        anchor, held = np.zeros_like(self.anchor), self.high > _TINY
        anchor[held] = self.grid.snap(self.anchor[None, held] / self.step_at_pct)[0]
        return replace(self, anchor=anchor * self.step_at_pct)

    @property
    def grid(self) -> CompositionGrid:
        """The compositions within these amounts."""
        held = self.high > _TINY
        low, high, anchor = (
            each[held] / self.step_at_pct for each in (self.low, self.high, self.anchor)
        )
        required = low > _TINY
        grid = CompositionGrid(
            symbols=tuple(compress(self.symbols, held)),
            low=np.where(required, low, 1),
            high=high,
            required=required,
            counts=(max(required.sum(), 1), self.most_elements),
            total=round(100 / self.step_at_pct),
            workable=anchor > _TINY,
            offset=(anchor - np.floor(anchor + _TINY)).clip(0) * required,
        )
        return grid.with_sums(self.space, any_of("ranges", "max_change_at_pct", "lock"))


def _usual_step(max_change_at_pct: float | None) -> float:
    """A search's step, or a finer one where that would hardly fit in the largest change."""
    steps = (DEFAULT_STEP_AT_PCT, 0.1)
    return next((step for step in steps if (max_change_at_pct or 1) >= 2 * step), 0.01)


def _is_shut_out(symbol: str, space: DesignSpace) -> bool:
    return symbol in space.banned or (space.elements is not None and symbol not in space.elements)


def _check_names(composition: Composition, space: DesignSpace, allowance: Allowance) -> None:
    for symbol in allowance.lock:
        if symbol not in composition:
            raise InputError(
                Option("lock"), f" names {symbol}, but {composition} holds none: leave it out"
            )
    for option, symbols in (("lock", allowance.lock), ("add", allowance.add)):
        for symbol in symbols:
            if _is_shut_out(symbol, space):
                raise InputError(
                    Option(option),
                    f" names {symbol}, which ",
                    any_of("elements", "exclude", "ranges"),
                    " shuts out: drop one of the two",
                )


def _kept_and_dropped(
    symbols: tuple[str, ...], composition: Composition, space: DesignSpace, allowance: Allowance
) -> tuple[list[str], list[str]]:
    """The elements that must be in and those that must go, so that their count is allowed."""
    needed = list(dict.fromkeys([*space.required, *allowance.lock]))
    others = [s for s in symbols if s not in needed and not _is_shut_out(s, space)]
    ranked = needed + sorted(others, key=lambda symbol: -composition.get(symbol, 0))
    fewest, most = space.min_elements or 0, space.max_elements or len(symbols)
    if len(ranked) < fewest:
        raise InputError(
            Option("min_elements"),
            f" is {fewest}, but {len(ranked)} may be in: ",
            Option("add"),
            " more",
        )
    if len(needed) > most:
        raise InputError(
            f"{', '.join(needed)} must stay, but ", Option("max_elements"), f" is {most}"
        )
    dropped = [symbol for symbol in composition if symbol not in ranked[:most]]
    return ranked[: max(fewest, len(needed))], dropped


def _bounds(
    symbol: str,
    at_pct: float,
    step: float,
    kept: bool,
    dropped: bool,
    space: DesignSpace,
    allowance: Allowance,
) -> tuple[float, float]:
    usual_high = max(at_pct, DEFAULT_CARBON_AT_PCT[1]) if symbol == CARBON else 100
    low, high = (0, 0) if dropped else space.ranges.get(symbol, (0, usual_high))
    if kept and low == 0:
        low = min(at_pct or step, step, high)
    change = 0 if symbol in allowance.lock else allowance.max_change_at_pct
    if change is None:
        return low, high
    if not low - change - _TINY <= at_pct <= high + change + _TINY:
        option = (
            Option("lock")
            if symbol in allowance.lock
            else Option("max_change_at_pct", float(change))
        )
        wanted = f"lie from {low:g} to {high:g} at%" if high else "go"
        raise InputError(
            f"{symbol} is at {at_pct:.4g} at% and has to {wanted}, which ",
            option,
            " does not allow: loosen one of the two",
        )
    return max(low, at_pct - change), min(high, at_pct + change)


def _on_grid(start: np.ndarray, low: np.ndarray, high: np.ndarray, step: float) -> np.ndarray:
    """Fixed elements keep their amounts, and the most plentiful of the rest makes up the sum."""
    fixed = high - low < _TINY
    offset = np.where(fixed, low, 0)
    offset[np.argmax(np.where(fixed, -1, start))] += round(100 - offset.sum(), 8) % step
    least, most = np.ceil((low - offset) / step - _TINY), np.floor((high - offset) / step + _TINY)
    total = round((100 - offset.sum()) / step)
    if np.any(least > most) or not least.sum() <= total <= most.sum():
        raise InputError(
            f"no composition in steps of {step:g} at% sums to 100 within these limits: loosen ",
            any_of("max_change_at_pct", "lock", "ranges", "step_at_pct"),
            ", or ",
            Option("add"),
            " an element",
        )
    wanted = ((start - offset) / step)[None]
    return offset + step * round_to_total(project(wanted, least, most, total), total)[0]
