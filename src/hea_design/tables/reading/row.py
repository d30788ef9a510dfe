"""One row of a table, read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import Any

from hea_design.alloys import Alloy, Composition, Condition, Route
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.formula import with_unit
from hea_design.alloys.phase import Phases
from hea_design.alloys.properties import PROPERTIES, RANGES, TESTED
from hea_design.alloys.series import VARIABLES
from hea_design.alloys.typography import normalized
from hea_design.errors import InputError, Message
from hea_design.tables.dataset import NAMED, Measurement
from hea_design.tables.own_columns import free_name
from hea_design.tables.reading.cells import Cell, is_missing, is_number
from hea_design.tables.reading.columns.column import SOURCES, Column
from hea_design.tables.reading.columns.elements import (
    check_is_trace,
    composition_of,
    element_groups,
    element_in_ppm,
    is_nominal,
)
from hea_design.tables.reading.columns.process import DONE, NOT_DONE, ROOM_TEMPERATURE
from hea_design.tables.reading.columns.results import Test, tests_of
from hea_design.tables.reading.columns.series import SeriesReader
from hea_design.tables.reading.columns.stated_units import with_row_unit
from hea_design.tables.reading.free_text import TEST_NAME, stated
from hea_design.tables.reading.row_route import RouteReader

_TEST_FIELDS = ("test", "test_temp_c")
_RECORD_NAMES = {"formula", "route", "phase", NAMED, "lower_bounds", "source", "collection"}
_RECORD_NAMES |= {*RANGES, *_TEST_FIELDS}
_LONE_AMOUNT = re.compile(r"[A-Z][a-z]? ?(?!100(\.0*)?$)\d+([.,]\d+)?")  # `Al0.3`, for AlxCoCrFeNi
_NAME_SLACK_AT_PCT = 0.5
# Rows repeat these, so a long table holds one object for each value.
_condition = lru_cache(maxsize=256)(Condition)
_shared = lru_cache(maxsize=256)(lambda bounds: bounds)


@dataclass(slots=True)
class Row:
    """One test in a row, and no more than it states: `values` holds only what is filled in."""

    number: int
    cells: list[Cell]
    composition: Composition | None
    route: Route | None
    values: dict[str, Any]
    lower_bounds: frozenset[str]
    own: dict[str, str | None]
    extra: dict[str, Any]
    part: str = ""  # names the test, in all but the first that the table has columns for
    disagreement: str | None = None  # between its name and its element columns

    def measurement(self, route: Route, condition: Condition) -> Measurement:
        """The row on this route, with `condition` standing in for what it leaves out."""
        if self.composition is None:
            raise InputError("it names no alloy")
        values = dict(self.values)
        return Measurement(
            Alloy(self.composition, route),
            _condition(*(values.pop(name, getattr(condition, name)) for name in _TEST_FIELDS)),
            lower_bounds=self.lower_bounds,
            extra=self.extra,
            **values,
        )


class Blocks:
    """Finds a test that may be written once for a block of rows, from the first row on."""

    def __init__(self) -> None:
        self._above: dict[str, Any] | None = None

    def check(self, row: Row, usual: Condition) -> None:
        """Refuse a result with no test of its own under one of an unusual test."""
        if row.part or row.values.keys().isdisjoint(TESTED):
            return
        names = _TEST_FIELDS if self._above is None else self._above
        self._above = (self._above or {}) | {n: row.values[n] for n in names if n in row.values}
        for name, above in self._above.items():
            is_room = name == "test_temp_c" and is_room_temperature(above)
            if name not in row.values and above != getattr(usual, name) and not is_room:
                raise InputError(
                    f"its {name} is empty, and may be that of the row above: fill it in"
                )


class RowReader:
    """Reads rows of cells under the given columns. `defaults` are what the headings say."""

    def __init__(self, columns: list[Column], own: Iterable[str], defaults: dict[str, Any]) -> None:
        by_field = {column.field: column for column in columns}
        self._defaults = defaults
        self._formulas = sorted((c for c in columns if c.field == "formula"), key=is_nominal)
        self._elements, self._routes = element_groups(columns), RouteReader(columns)
        self._series = SeriesReader(columns)
        self._in_ppm = [(c, symbol) for c in columns if (symbol := element_in_ppm(c))]
        self._tests = {test: dict(results) for test, results in tests_of(columns).items()}
        self._with_units = [(c, c.unit_column) for c in columns if c.meaning and c.unit_column]
        names = (*_TEST_FIELDS, "collection", "lower_bounds", *SOURCES)
        self._valued = [by_field[name] for name in names if name in by_field]
        self._own = {name: by_field.get(f"own:{name}") for name in own}
        self.kept: dict[str, Column] = {}
        for column in filter(self._is_kept, columns):
            self.kept[free_name(column.name, {*_RECORD_NAMES, *self.kept})] = column

    def _is_kept(self, column: Column) -> bool:
        """Whether the column comes through as it is: the user's own, a label or a reference."""
        if column.field in VARIABLES:
            return True
        if column.field in ("formula", *SOURCES):
            is_label = column.field == "formula" and bool(self._elements)
            return is_label or column.header.lower() not in ("formula", "source")
        return (column.is_adopted or not column.meaning) and bool(column.header or column.sample)

    def read(self, number: int, cells: list[Cell]) -> list[Row]:
        """One `Row` for each test with results, or else one. An error names every bad cell."""
        errors: list[InputError] = []

        def tried(read: Any, *arguments: Any) -> Any:
            try:
                return read(*arguments)
            except InputError as error:
                errors.append(error)

        own = {name: _text(cells[c.index]) if c else None for name, c in self._own.items()}
        extra = {name: _as_typed(cells[column.index]) for name, column in self.kept.items()}
        if self._with_units:
            typed, cells = cells, list(cells)
            for column, units in self._with_units:
                cells[column.index] = (
                    tried(with_row_unit, column, typed[column.index], typed[units.index]) or ""
                )
        common: dict[str, Any] = {}
        listed: set[str] = set()
        for column in self._valued:
            if not is_missing(cell := cells[column.index]):
                tried(_take, column, cell, common, listed)
        composition, disagreement = tried(self._composition, cells) or (None, None)
        for column, symbol in self._in_ppm:
            if composition and symbol not in composition:
                tried(check_is_trace, column, cells[column.index], symbol)
        route, rows = tried(self._routes.read, cells), []
        for position, (test, results) in enumerate(self._tests.items()):
            values, bounds = {}, set(listed)
            for field, repeats in results.items():
                if (value := tried(_result, repeats, cells, bounds)) is not None:
                    values[field] = value
            if values or len(self._tests) == 1:
                lower_bounds = _shared(frozenset(bounds & values.keys()))
                values |= tried(self._conditions, common, test, bool(values)) or {}
                part = (str(test) or "other") if position else ""
                rows.append(
                    Row(
                        number,
                        cells,
                        composition,
                        test.route or route,
                        values,
                        lower_bounds,
                        own,
                        extra,
                        part,
                    )
                )
        if errors:
            raise InputError(Message.joined("; ", errors), field=errors[0].field)
        rows = rows or [
            Row(number, cells, composition, route, self._defaults | common, frozenset(), own, extra)
        ]
        rows[0].disagreement = disagreement
        return rows

    def _conditions(self, common: dict[str, Any], test: Test, has_results: bool) -> dict[str, Any]:
        """What the row says, under what its headers say, over what the headings say."""
        if test.test and common.get("test", test.test) != test.test:
            if has_results:
                raise InputError(
                    "it holds both tension and compression: give each test its own row"
                )
            test = Test()
        told = {name: value for name in _TEST_FIELDS if (value := getattr(test, name)) is not None}
        return self._defaults | common | told

    def _composition(self, cells: list[Cell]) -> tuple[Composition | None, str | None]:
        measured = next(filter(None, (composition_of(g, cells) for g in self._elements)), None)
        column = next((c for c in self._formulas if not is_missing(cells[c.index])), None)
        if column is None:
            return measured, None
        try:
            text = self._series.formula(str(cell := cells[column.index]), cells)
            named = _composition_named(text, column.unit)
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


def _composition_named(text: str, unit: str | None) -> Composition:
    """Molar ratios are by atom too, so at% is only needed for the likes of `Fe-20Cr-20Ni`."""
    if _LONE_AMOUNT.fullmatch(text):
        raise InputError(f"{text!r} is a short name, and no whole alloy: write all its elements")
    return Composition(
        with_unit(text, unit) if unit == "wt%" or re.search(r"(^|-) ?\d", text) else text
    )


def _result(repeats: list[Column], cells: list[Cell], bounds: set[str]) -> Any:
    """The phase, or the mean of a result's filled cells."""
    if repeats[0].field == "phase":
        return _phase(repeats, cells)
    values = []
    for column in repeats:
        if is_missing(cell := cells[column.index]):
            continue
        number = column.number(cell)
        assert number is not None
        if number.bound == "<" or (number.bound and column.field not in PROPERTIES):
            raise column.error(cell, "that bound cannot be used: give an estimate, or no value")
        bounds.update([column.field] if number.bound else [])
        values.append(column.converted(number))
    return round(fmean(values), 10) if len(values) > 1 else next(iter(values), None)


def _phase(columns: list[Column], cells: list[Cell]) -> str | None:
    """The main phases, with those in columns such as `Second phase`."""
    filled = [column for column in columns if not is_missing(cells[column.index])]
    if all(column.is_adopted for column in filled):
        return None
    listed = [c for c in filled if not (c.is_adopted and NOT_DONE.fullmatch(str(cells[c.index])))]
    main, named = (
        "+".join(str(cells[c.index]) for c in listed if c.names_its_class == is_named)
        for is_named in (False, True)
    )
    try:
        seen, names = Phases.parse(main or named), Phases.parse(named or main)
        if seen != names and not (seen.refines(names) or names.refines(seen)):
            raise InputError(f"its phase is {main}, but its named phases are {named}: clear one")
        return str(seen.named_by(names))
    except InputError as error:
        raise InputError(error, *(column.way_out for column in listed)) from None


def _take(column: Column, cell: Cell, values: dict[str, Any], bounds: set[str]) -> None:
    field, text = column.field, str(cell)
    if field in SOURCES:
        values.setdefault("source", text)
    elif field == "collection":
        values[field] = text
    elif field == "lower_bounds":
        bounds.update(name.strip() for name in text.split(";"))
    else:
        for name, value in _test_in(column, cell).items():
            if values.setdefault(name, value) != value:
                raise column.error(cell, f"another column gives {name} as {values[name]}")


def _test_in(column: Column, cell: Cell) -> dict[str, Any]:
    """The kind of test and its temperature, as far as a cell like `compression, 800 °C` tells."""
    text = normalized(str(cell))
    if column.meaning and column.meaning.test:  # a flag, such as `Compression?`
        return {"test": column.meaning.test if DONE.fullmatch(text) else "tension"}
    if column.field == "test" and (named := TEST_NAME.fullmatch(text)):
        return {"test": named.lastgroup}
    if column.field == "test_temp_c" and is_number(cell) and (number := column.number(cell)):
        if number.bound:
            raise column.error(cell, "that bound cannot be used: give an estimate, or no value")
        return {"test_temp_c": column.converted(number)}
    statement = stated("RT" if ROOM_TEMPERATURE.fullmatch(text) else text)
    found: dict[str, set] = {
        "test": statement.tests,
        "test_temp_c": statement.test_temps_c | statement.loose_temps_c,
    }
    is_clear = statement.is_all and not (statement.names_process or statement.is_not_room)
    is_only_setup = any(token["setup"] for token in statement.tokens) and not statement
    if not is_clear or (max(map(len, found.values())) != 1 and not is_only_setup):
        advice = "use tension or compression" if column.field == "test" else "give one number"
        raise column.error(cell, advice + ", with its temperature" * statement.is_not_room)
    return {name: next(iter(values)) for name, values in found.items() if values}


def _as_typed(cell: Cell) -> Cell | None:
    return None if cell == "" else cell


def _text(cell: Cell) -> str | None:
    return None if cell == "" else str(cell)
