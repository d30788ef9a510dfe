"""What an alloy has to do."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from hea_design.alloys import Condition, Phase
from hea_design.alloys.properties import HEADLINE, QUANTITIES, Quantity
from hea_design.design.plain_values import from_plain, names_in
from hea_design.errors import InputError, Option, checked_number

_NAMED = {name: q for q in QUANTITIES for name in (q.name, q.column)}
Names = str | Iterable[str]


@dataclass(frozen=True)
class Goal:
    """Limits to meet and quantities to optimise, under one test.

    An alloy meets the goal if its median predictions pass each limit and the allowed phases have
    a probability of 0.5 or more. `confidence` also asks that all of it hold together with that
    probability. Where neither `maximize` nor `minimize` is given, a search maximises yield and
    elongation.

    >>> print(Goal(min_yield_mpa=1500, phase="FCC"))
    yield ≥ 1500 MPa, phase FCC, in tension at 25 °C
    """

    min_yield_mpa: float | None = None
    min_elongation_pct: float | None = None
    min_uts_mpa: float | None = None
    min_hardness_hv: float | None = None
    phase: Names = ()
    confidence: float | None = None
    max_density_g_cm3: float | None = None
    max_cost_usd_kg: float | None = None
    maximize: Names = ()
    minimize: Names = ()
    test: str = "tension"
    test_temp_c: float = 25.0
    condition: Condition = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {
            q.limit: checked_number(Option(q.limit), getattr(self, q.limit), 0, q.highest_limit)
            for q in self.limits
        }
        if self.confidence is not None:
            checked["confidence"] = checked_number(
                Option("confidence"), self.confidence, 0.01, 0.999
            )
        checked["phase"] = tuple(dict.fromkeys(map(_phase_class, names_in("phase", self.phase))))
        checked["maximize"] = _objectives("maximize", self.maximize, 1)
        checked["minimize"] = _objectives("minimize", self.minimize, -1)
        checked["condition"] = Condition(self.test, self.test_temp_c)
        checked["test_temp_c"] = checked["condition"].test_temp_c
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def limits(self) -> dict[Quantity, float]:
        """The numerical limits that were given."""
        return {q: getattr(self, q.limit) for q in QUANTITIES if getattr(self, q.limit) is not None}

    @property
    def has_objectives(self) -> bool:
        """Whether `maximize` or `minimize` was given."""
        return bool(self.maximize or self.minimize)

    @property
    def objectives(self) -> tuple[Quantity, ...]:
        """What to optimise: those given, or else yield and elongation."""
        return tuple(_NAMED[name] for name in (*self.maximize, *self.minimize)) or HEADLINE

    def to_dict(self) -> dict[str, Any]:
        """What was given, as plain JSON or TOML values."""
        given = {f.name: getattr(self, f.name) for f in fields(self) if f.init}
        return {
            name: list(map(str, value)) if isinstance(value, tuple) else value
            for name, value in given.items()
            if value not in (None, ())
        }

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Goal:
        """The inverse of `to_dict`. Unknown keys are errors."""
        return from_plain(cls, values, "the goal")

    def __str__(self) -> str:
        parts = [quantity.limited_to(value) for quantity, value in self.limits.items()]
        if self.phase:
            parts.append(f"phase {' or '.join(self.phase)}")
        if self.confidence is not None:
            parts.append(f"with a chance of {self.confidence:g} or more")
        return ", ".join([*(parts or ["no limits"]), f"in {self.condition}"])


def _phase_class(text: str) -> Phase:
    """The class with this name. A phase within a class is refused: no model can aim at it alone."""
    phase = Phase.parse(text)
    if sorted(re.findall(r"[^\W_]+", text.lower())) != sorted(phase.lower().split("+")):
        raise InputError(
            Option("phase"),
            f" is {text!r}, which falls in the wider class {phase}: choose from {', '.join(Phase)}",
        )
    return phase


def _objectives(option: str, names: Names, sign: int) -> tuple[str, ...]:
    chosen = []
    for name in names_in(option, names):
        quantity = _NAMED.get(name.lower())
        if quantity is None or quantity.sign != sign:
            choices = ", ".join(q.name for q in QUANTITIES if q.sign == sign)
            raise InputError(Option(option), f" is {name!r}: choose from {choices}")
        chosen.append(quantity.name)
    return tuple(dict.fromkeys(chosen))
