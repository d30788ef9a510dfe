"""The alloys that a lab is willing and able to make."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain, combinations
from typing import Any

from hea_design.alloys import Alloy, Route, StepKind
from hea_design.alloys.elements import PAPER_ELEMENTS, checked_symbol
from hea_design.design.plain_values import from_plain, names_in, symbols_in
from hea_design.errors import InputError, Message, Option, checked_count, checked_number

MOST_ELEMENTS = 20
_NEVER_NONE = ("exclude", "require", "ranges", "require_steps")
# field: the step setting that it limits, its unit, and the values that it may take
LAB_LIMITS = {
    "max_temp_c": ("temp_c", "°C", (20, 3400)),
    "max_time_h": ("time_h", "h", (0.01, 1e5)),
    "max_roll_pct": ("reduction_pct", "%", (0, 99.9)),
}


@dataclass(frozen=True)
class DesignSpace:
    """Limits on composition and process. What is left as None takes the default of a search.

    Those defaults are the paper's 15 elements, 3 to 6 of them, each from 2 to 45 at% in steps of
    0.5, and any process step. `ranges` maps an element to its lowest and highest at%: a lowest
    amount above 0 makes it required. A key such as `Al+Ti` bounds a sum. `route` fixes the process.

    >>> DesignSpace(elements="Co,Cr,Ni,V", ranges={"V": (5, 15)}).required
    ('V',)
    """

    elements: str | Iterable[str] | None = None
    exclude: str | Iterable[str] = ()
    require: str | Iterable[str] = ()
    ranges: Mapping[str, Sequence[float]] = field(default_factory=dict, hash=False)
    min_elements: int | None = None
    max_elements: int | None = None
    step_at_pct: float | None = None
    max_temp_c: float | None = None
    max_time_h: float | None = None
    max_roll_pct: float | None = None
    steps: str | Iterable[str] | None = None
    route: str | Route | None = None
    require_steps: str | Iterable[str] = ()

    def __post_init__(self) -> None:
        for name in (f.name for f in fields(self)):
            if (value := getattr(self, name)) is not None or name in _NEVER_NONE:
                object.__setattr__(self, name, _checked(name, value))
        self._check_elements()
        self._check_sums()
        for kind in self.require_steps:
            if kind not in self.step_kinds:
                raise InputError(
                    Option("require_steps"), f" names {kind}, but ", Option("steps"), " does not"
                )
        if isinstance(self.route, Route) and (reason := self._route_refusal(self.route)):
            raise InputError(Option("route"), ": ", reason)

    @property
    def element_ranges(self) -> dict[str, Sequence[float]]:
        """The `ranges` of single elements."""
        return {key: bounds for key, bounds in self.ranges.items() if "+" not in key}

    @property
    def sums(self) -> dict[tuple[str, ...], Sequence[float]]:
        """The `ranges` of sums, by the elements in each."""
        return {tuple(key.split("+")): bounds for key, bounds in self.ranges.items() if "+" in key}

    @property
    def ranged(self) -> tuple[str, ...]:
        """The elements that `ranges` names, alone or in a sum."""
        return tuple(dict.fromkeys(symbol for key in self.ranges for symbol in key.split("+")))

    @property
    def required(self) -> tuple[str, ...]:
        """The elements that every alloy holds."""
        ranged = (symbol for symbol, (low, _) in self.element_ranges.items() if low > 0)
        return tuple(dict.fromkeys([*self.require, *ranged]))

    @property
    def palette(self) -> tuple[str, ...]:
        """The elements that an alloy may hold."""
        named = [*PAPER_ELEMENTS, *self.require, *self.ranged]
        listed = dict.fromkeys(named if self.elements is None else self.elements)
        return tuple(symbol for symbol in listed if symbol not in self.banned)

    @property
    def banned(self) -> tuple[str, ...]:
        """The elements that are excluded, by name or by a range that ends at 0."""
        ended = (key.split("+") for key, (_, high) in self.ranges.items() if high == 0)
        return (*self.exclude, *chain.from_iterable(ended))

    @property
    def step_kinds(self) -> tuple[StepKind, ...]:
        """The process steps that the lab can do."""
        return tuple(kind for kind in StepKind if self.steps is None or kind in self.steps)

    def refusal(self, alloy: Alloy) -> str | None:
        """Which limit an alloy breaks, or None. A search's defaults and the grid do not count."""
        at_pct = alloy.composition
        for symbol in (*at_pct, *self.required):
            low, high = self.ranges.get(symbol, (0, 100))
            if symbol not in at_pct:
                return f"it lacks {symbol}, which is required"
            if symbol in self.banned or (self.elements is not None and symbol not in self.palette):
                return f"it holds {symbol}, which is not allowed"
            if not low - 1e-6 <= at_pct[symbol] <= high + 1e-6:
                return Message(
                    f"{at_pct[symbol]:.4g} at% is outside ", Option("ranges", {symbol: (low, high)})
                )
        for symbols, (low, high) in self.sums.items():
            if not low - 1e-6 <= (total := sum(at_pct.get(s, 0) for s in symbols)) <= high + 1e-6:
                return Message(f"{total:.4g} at% is outside ", self.range_of(symbols))
        if len(at_pct) < (self.min_elements or 0):
            return Message(f"it has {len(at_pct)} elements, under ", self._option("min_elements"))
        if len(at_pct) > (self.max_elements or len(at_pct)):
            return Message(f"it has {len(at_pct)} elements, over ", self._option("max_elements"))
        if self.route is not None and alloy.route != self.route:
            return f"its route is not '{self.route}'"
        return self._route_refusal(alloy.route)

    def range_of(self, symbols: Sequence[str]) -> Option:
        """The option that bounds the sum of these elements."""
        key = "+".join(symbols)
        return Option("ranges", {key: self.ranges[key]})

    def lacking_step(self, route: Route) -> str | None:
        """Which required step a route lacks, or None."""
        kinds = {step.kind for step in route}
        lacking = next((kind for kind in self.require_steps if kind not in kinds), None)
        return lacking and Message(
            f"it has no {lacking}, which ", Option("require_steps"), " asks for"
        )

    def _route_refusal(self, route: Route) -> str | None:
        return self.lab_refusal(route) or self.lacking_step(route)

    def lab_refusal(self, route: Route) -> str | None:
        """Why the lab cannot follow this route, or None if it can."""
        for step in route:
            if step.kind not in self.step_kinds:
                return Message(f"{step.kind} is not among ", Option("steps"))
            for name, (setting, unit, _) in LAB_LIMITS.items():
                limit, value = getattr(self, name), getattr(step, setting)
                if limit is not None and value is not None and value > limit:
                    return Message(f"'{step}' is past ", Option(name, limit), f" {unit}")
        return None

    def to_dict(self) -> dict[str, Any]:
        """What was given, as plain JSON or TOML values."""
        plain: dict[str, Any] = {}
        for name in (f.name for f in fields(self)):
            value = getattr(self, name)
            if isinstance(value, Mapping):
                value = {symbol: list(limits) for symbol, limits in value.items()} or None
            elif isinstance(value, tuple):
                value = list(map(str, value)) if value or name == "steps" else None
            if value is not None:
                plain[name] = str(value) if isinstance(value, Route) else value
        return plain

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> DesignSpace:
        """The inverse of `to_dict`. Unknown keys are errors."""
        return from_plain(cls, values, "the design space")

    def _option(self, name: str) -> Option:
        return Option(name, getattr(self, name))

    def _check_elements(self) -> None:
        for symbol in self.required:
            if symbol in self.banned:
                raise InputError(f"{symbol} is both required and excluded: drop one of the two")
        for symbol in (*self.require, *self.ranged):
            if symbol not in (*self.palette, *self.banned):
                option = Option("require" if symbol in self.require else "ranges")
                raise InputError(
                    option, f" names {symbol}, but ", Option("elements"), " does not: add it there"
                )
        if (least := sum(low for low, _ in self.element_ranges.values())) > 100 + 1e-9:
            raise InputError(
                "the lower bounds of ", Option("ranges"), f" sum to {least:g} at%: lower them"
            )
        most = self.max_elements or MOST_ELEMENTS
        if (self.min_elements or 1) > most:
            raise InputError(
                self._option("min_elements"), " is above ", Option("max_elements", most)
            )
        if len(self.required) > most:
            raise InputError(
                f"{', '.join(self.required)} are required, but ",
                Option("max_elements"),
                f" is {most}",
            )

    def _check_sums(self) -> None:
        for first, second in combinations(self.sums, 2):
            if shared := [symbol for symbol in first if symbol in second]:
                both = Message.joined(" and ", map(self.range_of, (first, second)))
                raise InputError(both, f" both hold {shared[0]}: an element can be in one sum")
        for symbols, (low, high) in self.sums.items():
            own = [self.ranges.get(s, (0, 100)) for s in symbols if s not in self.banned]
            least, most = (sum(bounds[side] for bounds in own) for side in (0, 1))
            if least > high or most < low:
                raise InputError(
                    self.range_of(symbols),
                    f" cannot hold, since its elements' own limits give {least:g} to {most:g} at%",
                )


def _checked(name: str, value: Any) -> Any:
    if name in LAB_LIMITS:
        *_, limits = LAB_LIMITS[name]
        return checked_number(Option(name), value, *limits)
    if name in ("elements", "exclude", "require"):
        return symbols_in(name, value)
    if name in ("min_elements", "max_elements"):
        return checked_count(Option(name), value, 1, MOST_ELEMENTS)
    if name in ("steps", "require_steps"):
        return tuple(dict.fromkeys(map(StepKind.parse, names_in(name, value))))
    if name == "route":
        return value if isinstance(value, Route) else Route(value)
    return _checked_ranges(value or {}) if name == "ranges" else _checked_step(value)


def _checked_step(value: object) -> float:
    step = checked_number(Option("step_at_pct"), value, 0.01, 50)
    if abs(100 / step - round(100 / step)) > 1e-6 or abs(step - round(step, 4)) > 1e-12:
        raise InputError(
            Option("step_at_pct", step), " does not divide 100 at%: use 0.1, 0.5, 1, 2.5 or 5"
        )
    return step


def _checked_ranges(ranges: object) -> Mapping[str, tuple[float, float]]:
    if not isinstance(ranges, Mapping):
        raise InputError(f"ranges is {ranges!r}: map each element to its lowest and highest at%")
    checked = {}
    for symbol, limits in ranges.items():
        if not isinstance(limits, list | tuple) or len(limits) != 2:
            raise InputError(
                f"the range of {symbol} is {limits!r}: give its lowest and highest at%"
            )
        low, high = (
            checked_number(Message("a bound of ", Option("ranges"), f" {symbol}"), x, 0, 100)
            for x in limits
        )
        if low > high:
            raise InputError(
                Option("ranges", {symbol: (low, high)}), " runs backwards: swap its bounds"
            )
        symbols = [checked_symbol(part.strip()) for part in str(symbol).split("+")]
        if len(set(symbols)) < len(symbols):
            raise InputError(Option("ranges", {symbol: (low, high)}), " names an element twice")
        checked["+".join(symbols)] = (low, high)
    return checked


def checked_effort(effort: object) -> float:
    """How many times as long as usual a search of a space may run."""
    return checked_number(Option("effort"), effort, 0.1, 100)
