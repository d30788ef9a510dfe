"""One row of a table, read."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from hea_design.alloys import Alloy, Composition, Condition, Origin, Phase, Route
from hea_design.alloys.formula import with_unit
from hea_design.errors import InputError
from hea_design.tables.carrying import free_name
from hea_design.tables.dataset import PROPERTIES, RANGES, Measurement
from hea_design.tables.reading.cells import Cell, is_missing
from hea_design.tables.reading.column import Column
from hea_design.tables.reading.element_columns import composition_of, element_groups
from hea_design.tables.reading.layout import SOURCES
from hea_design.tables.reading.process_columns import ROOM_TEMPERATURE, route_of

UNKNOWN_ROUTE = Route(origin=Origin.UNKNOWN)
_TEST_NAME = re.compile(
    r"(?:uniaxial )?(?:(?P<tension>t|tens(?:ion|ile)?)"
    r"|(?P<compression>c|comp(?:r|ression|ressive)?))(?: test)?\.?",
    re.IGNORECASE,
)
_TEST_FIELDS = ("test", "test_temp_c")
_RECORD_NAMES = {"formula", "route", "phase", "lower_bounds", "source", "collection"}
_RECORD_NAMES |= {*RANGES, *_TEST_FIELDS}
_NAME_SLACK_AT_PCT = 0.5
# Rows repeat these, so a long table holds one object for each value.
_condition = lru_cache(maxsize=256)(Condition)
_route = lru_cache(maxsize=16384)(Route)
_shared = lru_cache(maxsize=256)(lambda bounds: bounds)


@dataclass(slots=True)
class Row:
    """What a row states, and no more: `values` holds only the fields whose cells are filled."""

    number: int
    composition: Composition | None
    route: Route | None
    values: dict[str, Any]
    lower_bounds: frozenset[str]
    own: dict[str, str | None]
    extra: dict[str, Any]
    disagreement: str | None = None  # between its name and its element columns

    def measurement(
        self, alloy: Alloy | None = None, condition: Condition | None = None
    ) -> Measurement:
        """The row, with `alloy` and `condition` standing in for what it leaves out."""
        composition = self.composition or (alloy.composition if alloy else None)
        if composition is None:
            raise InputError("it names no alloy")
        route = self.route or (alloy.route if alloy else UNKNOWN_ROUTE)
        values, default = dict(self.values), condition or _condition()
        condition = _condition(*(values.pop(name, getattr(default, name)) for name in _TEST_FIELDS))
        return Measurement(
            Alloy(composition, route),
            condition,
            lower_bounds=self.lower_bounds,
            extra=self.extra,
            **values,
        )


class RowReader:
    """Reads rows of cells under the given columns."""

    def __init__(self, columns: list[Column], own: Iterable[str]) -> None:
        by_field = {column.field: column for column in columns}
        self._formula, self._route = by_field.get("formula"), by_field.get("route")
        self._elements = element_groups(columns)
        self._process = [c for c in columns if c.is_process]
        self._route_of = lru_cache(maxsize=4096)(partial(route_of, self._process))
        names = (*RANGES, *_TEST_FIELDS, "phase", "collection", "lower_bounds", *SOURCES)
        self._valued = [by_field[name] for name in names if name in by_field]
        self._own = {name: by_field.get(f"own:{name}") for name in own}
        # A header such as "Compressive yield" says how its values were measured.
        self._implied_test = {
            column.field: "compression" if word in ("compress", "cys") else "tension"
            for word in ("tensile y", "tensile e", "compress", "cys")
            for column in self._valued
            if column.field in PROPERTIES and word in column.header.lower()
        }
        implied = set(self._implied_test.values())
        self._only_test = implied.pop() if len(implied) == 1 else None
        self.kept: dict[str, Column] = {}
        for column in filter(self._is_kept, columns):
            name = column.header or f"column_{column.index + 1}"
            self.kept[free_name(name, {*_RECORD_NAMES, *self.kept})] = column

    def _is_kept(self, column: Column) -> bool:
        """Whether the column comes through as it is: the user's own, a label or a reference."""
        if column.field in ("formula", *SOURCES):
            is_label = column.field == "formula" and bool(self._elements)
            return is_label or column.header.lower() not in ("formula", "source")
        return not column.meaning and bool(column.header or column.sample)

    def read(self, number: int, cells: list[Cell]) -> Row:
        """The row, or an `InputError` that names a cell."""
        values: dict[str, Any] = {}
        bounds: set[str] = set()
        for column in self._valued:
            if not is_missing(cell := cells[column.index]):
                _take(column, cell, values, bounds)
        tests = {test for name, test in self._implied_test.items() if name in values}
        if self._only_test:
            values.setdefault("test", self._only_test)
        if tests and {values.setdefault("test", min(tests))} != tests:
            raise InputError("it holds both tension and compression: give each test its own row")
        composition, disagreement = self._composition(cells)
        route = self._process_route(cells)
        own = {name: _text(cells[c.index]) if c else None for name, c in self._own.items()}
        extra = {name: _as_typed(cells[column.index]) for name, column in self.kept.items()}
        lower_bounds = _shared(frozenset(bounds & values.keys()))
        return Row(number, composition, route, values, lower_bounds, own, extra, disagreement)

    def _composition(self, cells: list[Cell]) -> tuple[Composition | None, str | None]:
        measured = next(filter(None, (composition_of(g, cells) for g in self._elements)), None)
        if self._formula is None or is_missing(cell := cells[self._formula.index]):
            return measured, None
        try:
            named = Composition(with_unit(str(cell), self._formula.unit))
        except InputError:
            if measured is None:
                raise
            return measured, None
        if measured and len(named) > 1:
            if named.keys().isdisjoint(measured):
                raise InputError(f"its element columns hold nothing of {cell}: give every element")
            gaps = [abs(named.get(s, 0) - measured.get(s, 0)) for s in {*named, *measured}]
            if max(gaps) > _NAME_SLACK_AT_PCT:
                return measured, f"{cell} is {measured} by its element columns, which are used"
        return measured or named, None

    def _process_route(self, cells: list[Cell]) -> Route | None:
        settings = tuple(cells[column.index] for column in self._process)
        built = self._route_of(settings) if settings else None
        if self._route is None or is_missing(cell := cells[self._route.index]):
            return built
        try:
            written = _route(str(cell))
        except InputError:
            if built is None or not built.steps or self._route.header.lower() == "route":
                raise
            return built  # the text is a name, such as "A800"
        if built is None or _covers(written, built):
            return written
        if written.steps and _covers(built, written):
            return built  # the text is a summary, such as "annealed"
        raise InputError(f"its route is {written}, but its process columns say {built}")


def _covers(fuller: Route, other: Route) -> bool:
    """Whether all that `other` says of each step is also said by `fuller`."""
    return all(
        any({*str(step).split()} <= {*str(full).split()} for full in fuller) for step in other
    )


def _take(column: Column, cell: Cell, values: dict[str, Any], bounds: set[str]) -> None:
    field, text = column.field, str(cell)
    if field in SOURCES:
        values.setdefault("source", _text(cell))
    elif field == "collection":
        values[field] = _text(cell)
    elif field == "lower_bounds":
        bounds.update(name.strip() for name in text.split(";"))
    elif field == "phase":
        values[field] = Phase.parse(text)
    elif field == "test":
        named = _TEST_NAME.fullmatch(unicodedata.normalize("NFKC", text))
        if named is None:
            raise column.error(cell, "use tension or compression")
        values[field] = named.lastgroup
    elif field == "test_temp_c" and ROOM_TEMPERATURE.fullmatch(text):
        values[field] = Condition().test_temp_c
    elif number := column.number(cell):
        if number.bound == "<" or (number.bound and field not in PROPERTIES):
            raise column.error(cell, "that bound cannot be used: give an estimate, or no value")
        values[field] = column.converted(number)
        bounds.update([field] if number.bound else [])


def _as_typed(cell: Cell) -> Cell | None:
    return None if cell == "" else cell


def _text(cell: Cell) -> str | None:
    return None if cell == "" else str(cell)
