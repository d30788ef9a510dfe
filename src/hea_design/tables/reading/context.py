"""What the text around a table says of its rows: used where it is clear, and else held to them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from hea_design.alloys import Condition, Origin, Route, Step
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.properties import HARDNESS, PROPERTIES
from hea_design.alloys.step import HEAT_TREATMENTS
from hea_design.errors import Message
from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.stated_units import other_units
from hea_design.tables.reading.free_text import Statement, stated

TEST_OR_ROUTE = "test_temp_c or route"  # the field of a temperature that stands alone
_SAME_TEMP_C = 10
_CHOICES = re.compile(r"(?i)\b(or|etc|e\.g)\b")
_MARK = re.compile(r"\*+|[†‡§¹²³⁴ᵃᵇᶜᵈ]")
# `CR = cold rolled`: an abbreviation, and words of which one starts as it does.
_DEFINITION = re.compile(
    r"\b(([A-Z])[A-Z]{0,3}) ?[=:] ?(?=(?:[a-z]+[ -])*(?i:\2))[^\d;,.]+(?=[;,.]|$)"
)


class Claim(NamedTuple):
    """One thing that a text says, the column that could say it too, and whether a row agrees."""

    text: str
    field: str
    holds: Callable[[Route, Condition], bool]
    remedy: str = ""  # where no column could say it


def claims_of(statement: Statement, columns: Sequence[Column]) -> Iterator[Claim]:
    """All that `statement` would change in a row that does not agree with it."""
    for test in sorted(statement.tests):
        yield Claim(test, "test", partial(_is_test, test))
    for temp_c in sorted(statement.test_temps_c):
        yield Claim(f"a test at {temp_c:g} °C", "test_temp_c", partial(_is_tested_at, temp_c))
    if statement.is_not_room:
        yield Claim("a hot or cold test", "test_temp_c", _is_hot_or_cold)
    if statement.is_altered:
        yield Claim("a heat treatment or a hot test", TEST_OR_ROUTE, _is_heated)
    for temp_c in sorted(statement.loose_temps_c):
        yield Claim(f"{temp_c:g} °C", TEST_OR_ROUTE, partial(_is_heated_to, temp_c))
    for step in statement.steps:
        yield Claim(str(step), "route", partial(_has_step, step))
    if statement.route and not statement.steps:
        yield Claim(str(statement.route), "origin", partial(_starts_as, statement.route.origin))
    for text in statement.unreadable:
        remedy = "the model has no such step, so write the nearest route, and remove that word"
        is_unitless = text.lower().startswith("temp")
        yield Claim(text, "route", _never, "add °C or K to it" if is_unitless else remedy)
    for column in columns if statement.scale else ():
        if column.field == HARDNESS.column and not column.has_own_unit:
            remedy = f"only Vickers hardness is read. Convert {column.name!r} and head it HV"
            advice = Message(f"{remedy}, or give ", column.mapped_to(IGNORE))
            yield Claim(f"{statement.scale} hardness", "scale", _never, advice)
    for unit in dict.fromkeys(other_units(columns, statement)):
        yield Claim(unit, "unit", _never)


def _never(route: Route, condition: Condition) -> bool:
    return False


def _is_test(test: str, route: Route, condition: Condition) -> bool:
    return condition.test == test


def _is_tested_at(temp_c: float, route: Route, condition: Condition) -> bool:
    return abs(condition.test_temp_c - temp_c) <= _SAME_TEMP_C


def _is_hot_or_cold(route: Route, condition: Condition) -> bool:
    return not is_room_temperature(condition.test_temp_c)


def _is_heated(route: Route, condition: Condition) -> bool:
    return _is_hot_or_cold(route, condition) or any(s.kind in HEAT_TREATMENTS for s in route)


def _is_heated_to(temp_c: float, route: Route, condition: Condition) -> bool:
    temps_c = [condition.test_temp_c, *(step.temp_c for step in route if step.temp_c)]
    return any(abs(each - temp_c) <= _SAME_TEMP_C for each in temps_c)


def _has_step(step: Step, route: Route, condition: Condition) -> bool:
    return any(own.covers(step) for own in route)


def _starts_as(origin: Origin, route: Route, condition: Condition) -> bool:
    return route.origin == origin


class Context:
    """The test and route that the headings give to rows which state none.

    What cannot be used so stays among the `claims`, until some row is seen to agree with it.
    """

    def __init__(
        self,
        headings: Mapping[str, Statement],
        asides: Mapping[str, str],
        columns: Sequence[Column],
    ) -> None:
        self.values: dict[str, str | float] = {}
        self.route: Route | None = None
        self.notes: list[str] = []
        self._columns = columns
        self._claims: list[tuple[str, Claim]] = []
        self._seen: set[tuple[Route, Condition]] = set()
        self._footnotes: dict[str, list[tuple[str, Claim]]] = {}  # by their marks
        self._contradicted: dict[tuple[str, Claim], int] = {}
        in_columns = _fields_stated_by(columns)
        if not any(statement.names_other_data for statement in headings.values()):
            self._take("test", {t: at for at, s in headings.items() for t in s.tests})
            self._take("test_temp_c", {t: at for at, s in headings.items() for t in s.test_temps_c})
        if "route" not in in_columns:
            self._take_route(
                {at: statement for at, statement in headings.items() if statement.route}
            )
        # A heading may name a step that the columns leave out, so only its other claims give way.
        settled = {"unit", "origin", *self.values, *(in_columns - {"route"})}
        has_results = not in_columns.isdisjoint(PROPERTIES)
        for place, statement in headings.items():
            is_of_tests = has_results or statement.is_all  # and not "Candidates for 1000 °C"
            self._claims += [
                (place, claim)
                for claim in claims_of(statement, columns)
                if claim.field not in settled and (is_of_tests or claim.field == "route")
            ]
        for column in columns if has_results else ():
            is_figure = column.is_unknown and column.bare_numbers() and "test" not in settled
            if is_figure and stated(column.header).tests == {"compression"}:
                claim = Claim("compression", "test", partial(_is_test, "compression"))
                self._claims.append((f"the header {column.header!r}", claim))
        for place, text in asides.items():
            self.add_aside(place, text)

    def add_aside(self, place: str, text: str) -> None:
        """Take in a line among the rows. It is never used, since it may hold for only some."""
        is_legend = "=" in text or len(_DEFINITION.findall(text)) > 1
        statement = stated(_DEFINITION.sub(self._unless_idle, text) if is_legend else text)
        # `Test type: tension or compression` describes a column, where there is one.
        is_list = _CHOICES.search(text) and not (
            statement.test_temps_c or any(step.settings for step in statement.steps)
        )
        choices = {"test": statement.tests, "route": statement.steps}
        listed = {c.field for c in self._columns if is_list and len(choices.get(c.field, ())) > 1}
        claims = [(place, c) for c in claims_of(statement, self._columns) if c.field not in listed]
        self._claims += claims
        if claims and (mark := _MARK.match(text)):
            self._footnotes[mark[0]] = claims
        self._seen.clear()

    def agree(self, number: int, cells: list[Cell], route: Route, condition: Condition) -> None:
        """Drop the claims that a row bears out, and hold it against the footnotes that it cites."""
        for mark in _MARK.findall(" ".join(map(str, cells))) if self._footnotes else ():
            for place, claim in self._footnotes.get(mark, ()):
                if not claim.holds(route, condition):
                    self._contradicted.setdefault((place, claim), number)
        if self._claims and (route, condition) not in self._seen:
            self._seen.add((route, condition))
            self._claims = [(at, c) for at, c in self._claims if not c.holds(route, condition)]

    def problems(self) -> list[str]:
        """One for each claim that is left."""
        reasons = dict.fromkeys(self._claims, "it is not clear for which rows") | {
            claim: f"row {number}, which has its mark, does not"
            for claim, number in self._contradicted.items()
        }
        return list(
            dict.fromkeys(
                Message(
                    f"{place} speaks of {claim.text}",
                    Message(": ", claim.remedy)
                    if claim.remedy
                    else f", but {reason}: state it in a {claim.field.replace('origin', 'route')} "
                    "column, or remove those words",
                )
                for (place, claim), reason in reasons.items()
            )
        )

    def _unless_idle(self, definition: re.Match[str]) -> str:
        """A legend's entry says nothing of the rows if no cell has its abbreviation."""
        is_used = stated(definition[0]).units or definition[1] in self._abbreviations
        return definition[0] if is_used else ""

    @cached_property
    def _abbreviations(self) -> set[str]:
        cells = (str(cell) for column in self._columns for cell in column.sample)
        return {
            word for cell in cells for word in re.findall(r"(?<![A-Za-z])[A-Z]+(?![a-z])", cell)
        }

    def _take(self, field: str, places: Mapping[Any, str]) -> None:
        if len(places) == 1:
            ((value, place),) = places.items()
            self.values[field] = value
            self.notes.append(f"{field} {value if field == 'test' else f'{value:g}'}, from {place}")

    def _take_route(self, headings: Mapping[str, Statement]) -> None:
        """The fullest route, unless the headings speak of several, as in "cast and annealed"."""
        routes = {
            statement.route: place for place, statement in headings.items() if statement.route
        }
        if not routes or any(map(_names_several_routes, headings.values())):
            return
        route = max(routes, key=lambda route: len(str(route)))
        if all(route.covers(other) and bool(other.steps) == bool(route.steps) for other in routes):
            self.route = route
            self.notes.append(f"route {route}, from {routes[route]}")


def _names_several_routes(statement: Statement) -> bool:
    if re.search(r"\b(vs|versus|or)\b", statement.text.lower()):
        return True
    return bool(statement.origin and statement.steps) and not re.search(
        r"then|>|followed", statement.text
    )


def _fields_stated_by(columns: Sequence[Column]) -> set[str]:
    fields = {"route" if c.is_process else c.field for c in columns if c.sample or c.is_process}
    for name in ("test", "test_temp_c", "route"):
        if any(column.meaning and getattr(column.meaning, name) is not None for column in columns):
            fields.add(name)
    return fields
