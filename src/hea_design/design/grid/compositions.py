"""The compositions of a design space, counted in whole steps."""

import math
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from hea_design.alloys import Composition
from hea_design.alloys.elements import CARBON
from hea_design.design.grid.projection import project, round_to_total
from hea_design.design.grid.sums import Sums
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError, Message, Option, any_of

DEFAULT_COUNTS = (3, 6)
DEFAULT_RANGE_AT_PCT = (2.0, 45.0)
DEFAULT_CARBON_AT_PCT = (0.0, 2.0)
DEFAULT_STEP_AT_PCT = 0.5
_TINY = 1e-6  # of a step
_PALETTE = Message(Option("elements"), " and ", Option("exclude"))


@dataclass(frozen=True, eq=False)
class CompositionGrid:
    """A design space's compositions, with a search's defaults filled in.

    Amounts are counted in steps, and sum to `total`. An element is absent, or from `low` to `high`.
    Each is a whole number of steps past its `offset`, which only tuning sets.
    """

    symbols: tuple[str, ...]
    low: np.ndarray
    high: np.ndarray
    required: np.ndarray
    counts: tuple[int, int]
    total: int
    workable: np.ndarray  # one choice of elements whose bounds can sum to the total
    offset: np.ndarray
    sums: Sums | None = None

    @classmethod
    def of(cls, space: DesignSpace) -> CompositionGrid:
        """The grid of `space`. Refuses a space that holds no composition, naming the clash."""
        step = space.step_at_pct or DEFAULT_STEP_AT_PCT
        bounds = {symbol: _bounds(space, symbol, step) for symbol in space.palette}
        symbols = tuple(bounds)
        if not symbols:
            raise InputError(_PALETTE, " leave no element to choose from")
        for symbol, (least, most) in bounds.items():
            if least > most:
                raise InputError(
                    f"no amount of {symbol} within its range is a multiple of ",
                    Option("step_at_pct", step),
                    ": widen it with ",
                    Option("ranges"),
                    ", or use a smaller step",
                )
        low, high = np.array(list(bounds.values())).T
        required = np.array([symbol in space.required for symbol in symbols], bool)
        most = space.max_elements or max(DEFAULT_COUNTS[1], space.min_elements or 0, sum(required))
        fewest = space.min_elements or max(1, min(DEFAULT_COUNTS[0], most, len(symbols)))
        if fewest > len(symbols):
            raise InputError(
                Option("min_elements"),
                f" is {fewest}, but ",
                _PALETTE,
                f" leave {len(symbols)} to choose from: allow more",
            )
        counts = (int(max(fewest, sum(required))), int(min(most, len(symbols))))
        total = round(100 / step)
        workable = _workable(low, high, required, counts, total)
        grid = cls(symbols, low, high, required, counts, total, workable, np.zeros_like(low))
        return grid.with_sums(space, any_of("ranges", "step_at_pct", "max_elements"))

    def with_sums(self, space: DesignSpace, remedies: Message) -> CompositionGrid:
        """The grid within the space's bounds on sums. `remedies` are options that widen it."""
        if not space.sums:
            return self
        sums = Sums.of(space, self.symbols, self.step_at_pct, self.offset)
        workable = sums.workable(self.low, self.high, self.required, self.counts, self.total)
        if workable is None:
            raise InputError(
                f"no alloy with {self} keeps ",
                Message.joined(" and ", map(space.range_of, space.sums)),
                ": loosen ",
                remedies,
            )
        return replace(self, sums=sums, workable=workable)

    @property
    def step_at_pct(self) -> float:
        """The size of a step."""
        return 100 / self.total

    def snap(self, amounts: np.ndarray) -> np.ndarray:
        """The grid's compositions (n, elements) near to any amounts, which are in steps too."""
        present = self._present(amounts)
        kept = np.where(present, np.maximum(amounts, 0), 0)
        kept *= self.total / np.maximum(kept.sum(axis=1, keepdims=True), 1e-9)
        inside = project(kept, self.low * present, self.high * present, self.total)
        if self.sums:
            return self.sums.snap(inside, self.low * present, self.high * present, self.offset)
        return (
            round_to_total(inside - self.offset, self.total - round(self.offset.sum()))
            + self.offset
        )

    def holds(self, amounts: np.ndarray) -> np.ndarray:
        """Which rows keep the bounds of elements and sums, and the count of elements."""
        present = amounts > _TINY
        is_within = (self.low - _TINY <= amounts) & (amounts <= self.high + _TINY)
        count = present.sum(axis=1)
        is_counted = (self.counts[0] <= count) & (count <= self.counts[1])
        if self.sums:
            is_counted &= self.sums.holds(amounts)
        return is_counted & np.where(present | self.required, is_within, amounts > -_TINY).all(
            axis=1
        )

    def composition(self, amounts: np.ndarray) -> Composition:
        """The composition with these amounts."""
        return Composition(dict(zip(self.symbols, amounts.tolist(), strict=True)))

    def _present(self, amounts: np.ndarray) -> np.ndarray:
        """The most plentiful elements, as near in number to those that are there as is allowed."""
        priority = np.where(self.required, np.inf, amounts - self.low / 2)
        if self.sums:
            priority = self.sums.reordered(priority, self.low, self.high)
        order = np.argsort(-priority, axis=1, kind="stable")
        count = np.arange(1, len(self.symbols) + 1)
        allowed = (
            (self.counts[0] <= count)
            & (count <= self.counts[1])
            & (self.low[order].cumsum(axis=1) <= self.total)
            & (self.high[order].cumsum(axis=1) >= self.total)
        )
        if self.sums:
            chosen = order.argsort(axis=1)[:, None] < count[:, None]
            allowed &= self.sums.can_hold(self.low * chosen, self.high * chosen, self.total)
        wanted = (priority > 0).sum(axis=1, keepdims=True)
        last = np.where(allowed, abs(count - wanted), np.inf).argmin(axis=1)
        present = order.argsort(axis=1) <= last[:, None]
        return np.where(allowed.any(axis=1, keepdims=True), present, self.workable)

    def __str__(self) -> str:
        groups: dict[tuple[bool, int, int], list[str]] = {}
        for symbol, *bounds in zip(self.symbols, self.required, self.low, self.high, strict=True):
            groups.setdefault(tuple(bounds), []).append(symbol)
        step = self.step_at_pct
        parts = [
            f"{' '.join(symbols)} at {'' if required else '0 or '}{low * step:g}-{high * step:g}"
            for (required, low, high), symbols in groups.items()
        ]
        count = " to ".join(map(str, dict.fromkeys(self.counts)))
        for members, low, high in [*zip(*self.sums, strict=True)][:-1] if self.sums else ():
            named = "+".join(compress(self.symbols, members))
            parts += [f"with {named} at {low * step:.4g}-{high * step:.4g}"] * bool(named)
        return f"{count} elements of {', '.join(parts)} at%, in steps of {step:g}"


def _bounds(space: DesignSpace, symbol: str, step: float) -> tuple[int, int]:
    default = DEFAULT_CARBON_AT_PCT if symbol == CARBON else DEFAULT_RANGE_AT_PCT
    low, high = space.ranges.get(symbol, default)
    most = math.floor(high / step + 1e-6)
    least = math.ceil((low or default[0]) / step - 1e-6)
    # A range from 0 keeps the default's smallest addition, unless that leaves it no room.
    return (max(least, 1) if low or least < most else 1), most


def _workable(
    low: np.ndarray, high: np.ndarray, required: np.ndarray, counts: tuple[int, int], total: int
) -> np.ndarray:
    """Among choices of one size and one sum of lower bounds, only the roomiest matters."""
    roomiest = {(required.sum(), low @ required): required}
    for element in np.flatnonzero(~required):
        for (count, least), chosen in list(roomiest.items()):
            key = (count + 1, least + low[element])
            wider = chosen | (np.arange(len(low)) == element)
            if key not in roomiest or high @ wider > high @ roomiest[key]:
                roomiest[key] = wider
    sized = [chosen for (count, _), chosen in roomiest.items() if counts[0] <= count <= counts[1]]
    fitting = [chosen for chosen in sized if low @ chosen <= total]
    if not fitting:
        raise InputError(
            f"the lower bounds of {counts[0]} elements sum to at least "
            f"{100 * min(low @ chosen for chosen in sized) / total:g} at%: lower ",
            any_of("ranges", "step_at_pct", "min_elements"),
            ", or require fewer",
        )
    best = max(fitting, key=lambda chosen: high @ chosen)
    if high @ best < total:
        raise InputError(
            f"the upper bounds of {best.sum()} elements sum to at most "
            f"{100 * (high @ best) / total:g} at% (each is {DEFAULT_RANGE_AT_PCT[1]:g} unless "
            "given): raise ",
            Option("ranges"),
            ", or allow more with ",
            any_of("elements", "max_elements"),
        )
    return best
