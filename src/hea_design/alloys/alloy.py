"""An alloy, and the conditions that it is tested under."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from hea_design.alloys.composition import Composition
from hea_design.alloys.route import Route
from hea_design.alloys.step import Step
from hea_design.errors import InputError, checked_number

TESTS = ("tension", "compression")


@dataclass(frozen=True, init=False)
class Alloy:
    """A composition and its process route: `Alloy("CoCrNi", "roll 90% > anneal 650C 1h")`."""

    composition: Composition
    route: Route

    def __init__(
        self, composition: str | Mapping[str, float], route: str | Iterable[Step] = ()
    ) -> None:
        if not isinstance(composition, Composition):
            composition = Composition(composition)
        object.__setattr__(self, "composition", composition)
        object.__setattr__(self, "route", route if isinstance(route, Route) else Route(route))

    @property
    def formula(self) -> str:
        """The composition as text."""
        return self.composition.formula

    def __str__(self) -> str:
        return f"{self.formula}, {self.route}"


def checked_alloy(given: object) -> Alloy:
    """Return `given` if it is an `Alloy`."""
    if not isinstance(given, Alloy):
        raise InputError(f"{given!r} is not an Alloy: give Alloy(formula, route)")
    return given


def element_refusal(alloy: Alloy, elements: Sequence[str]) -> str | None:
    """What to say if the alloy holds an element that is not among a model's `elements`."""
    if lacking := [symbol for symbol in alloy.composition if symbol not in elements]:
        return (
            f"this model has no {' or '.join(lacking)}; it has {', '.join(elements)}. "
            "`hea-design train` adds an element from your own measurements"
        )
    return None


def is_room_temperature(temp_c: float) -> bool:
    """Whether a temperature is one that a laboratory may have without heating or cooling."""
    return 15 <= temp_c <= 35


@dataclass(frozen=True)
class Condition:
    """How strength and strain are measured."""

    test: str = "tension"
    test_temp_c: float = 25.0

    def __post_init__(self) -> None:
        if self.test not in TESTS:
            raise InputError(f"the test is {self.test!r}: use {' or '.join(TESTS)}")
        temp_c = checked_number("the test temperature (°C)", self.test_temp_c, -273.15, 3400)
        object.__setattr__(self, "test_temp_c", temp_c)

    def __str__(self) -> str:
        return f"{self.test} at {self.test_temp_c:g} °C"
