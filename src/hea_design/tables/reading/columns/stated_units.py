"""Units that stand outside a column's header: in a column of their own, a heading or a title."""

import re
from collections.abc import Mapping, Sequence

from hea_design.errors import InputError, Message
from hea_design.tables.reading.cells import Cell, is_missing, is_number, read_number, with_unit
from hea_design.tables.reading.columns.column import IGNORE, UNIT, Column
from hea_design.tables.reading.columns.headers import Meaning, meaning_of
from hea_design.tables.reading.free_text import AMOUNTS, StatedUnit, Statement, stated
from hea_design.tables.reading.units import is_converted, unit_named, unit_text

_MOST_GPA = 30
_MOST_FRACTION = 1.5  # a very ductile alloy stretches by more than its length
_MOST_WORKING_RATIO = 20
_UNIT_HEADER = re.compile(r"\b(units?|uom|basis)\b", re.IGNORECASE)
_BASIS_WORDS = {"weight": "wt%", "mass": "wt%", "by weight": "wt%", "by atom": "at%"}
_OF_THE_COMPOSITION = re.compile(r"alloy|compos|total|sum|material|sample|name|element", re.I)


def settle_units(columns: Sequence[Column], headings: Mapping[str, Statement]) -> list[str]:
    """Give units to the columns that have none. The nearest statement counts."""
    for column in columns:
        if column.is_unknown and _holds_units(column):
            _attach(column, columns)
    of_names = {
        f"the header {column.header!r}": Statement("", units=stated(column.header).units)
        for column in columns
        if _OF_THE_COMPOSITION.search(column.header) and column.field in ("", "formula")
    }
    notes = []
    for places in (of_names, headings):
        found = {
            column: statement
            for column in columns
            if (statement := {u: at for at, text in places.items() for u in _said_of(column, text)})
        }
        for column, statement in found.items():
            (first, place), *others = statement.items()
            if others or (not first.is_sure and first.unit == "wt%"):
                both = " and ".join(f"{unit_text(u.unit)} in {at}" for u, at in statement.items())
                column.problem = (
                    f"the unit of the table is in doubt ({both}): put it in each header"
                )
            elif first.is_sure or (first.unit == "gpa" and _may_be_gpa(column)):
                _give(column, first.unit)
                notes.append(f"{unit_text(first.unit)}, from {place}")
    return list(dict.fromkeys(notes))


def apply_units(columns: Sequence[Column], statement: Statement) -> bool:
    """Give these columns the units of their heading. Tells whether it names any of them."""
    for column in columns:
        for unit in _said_of(column, statement):
            _give(column, unit.unit)
    return any(re.fullmatch(unit.fields, c.field) for unit in statement.units for c in columns)


def other_units(columns: Sequence[Column], statement: Statement) -> list[str]:
    """The units that `statement` names for columns which are read in another."""
    return [
        unit_text(unit.unit)
        for unit in statement.units
        for column in columns
        if column.meaning and unit.is_sure and re.fullmatch(unit.fields, column.field)
        if column.unit != unit.unit and not column.unit_column
        if is_converted(unit.unit, column.meaning.quantity or "amount")
    ]


def with_row_unit(column: Column, cell: Cell, unit_cell: Cell) -> Cell:
    """A cell with the unit that its row's unit column gives it."""
    assert column.meaning and column.unit_column
    is_bare = is_number(cell) and not read_number(cell, lambda: ".").unit
    if not (is_bare or (column.field == "formula" and "%" not in str(cell))) or is_missing(cell):
        return cell
    unit = _unit_of(unit_cell) or (column.unit if is_missing(unit_cell) else None)
    if unit is None or not column.meaning.takes(unit):
        raise column.unit_column.error(unit_cell, f"give the unit of {column.header}")
    if column.has_own_unit and column.unit not in (unit, "%"):
        raise InputError(f"{column.header} and {column.unit_column.name} give two units: keep one")
    if column.field == "formula":
        return f"{cell} {unit}" if unit == "wt%" or "-" in str(cell) else cell
    return with_unit(cell, unit)


def refuse_doubtful_units(columns: Sequence[Column]) -> None:
    """Refuse numbers with no unit where the usual one would be a guess."""
    for column in columns:
        quantity = column.meaning and column.meaning.quantity
        if column.unit or column.unit_column or not quantity or not column.bare_numbers():
            continue
        stem = column.field.replace(".", "_").removesuffix(f"_{quantity}")
        if quantity == "h":
            times = (f"{stem}_h", f"{stem}_min")
            is_minutes = all(number % 5 == 0 for number in column.bare_numbers())
            column.refuse("has no unit", *(reversed(times) if is_minutes else times))
        elif quantity == "c" and looks_like_kelvin(column):
            column.refuse("has no unit, and looks like kelvin", f"{stem}_k", f"{stem}_c")
        elif quantity == "pct" and _looks_like_fractions(column.bare_numbers()):
            column.refuse(
                "has no unit, and looks like fractions", f"{stem}_fraction", f"{stem}_pct"
            )
        elif quantity == "pct" and _may_be_ratio_of_areas(column):
            advice = "may be a ratio of sections: write it as a reduction (4 is 75 %), or give "
            column.refuse(Message(advice, column.mapped_to(f"{stem}_pct")))


def looks_like_kelvin(column: Column) -> bool:
    """Whether it holds a round Celsius figure plus 273, room temperature or a boiling point."""
    numbers = column.bare_numbers()
    return min(numbers, default=-1) > 0 and any(
        (n > 100 and (round(n) % 25 == 23 or round(n) % 10 == 3)) or 285 < n < 300 or n in (4.2, 77)
        for n in numbers
    )


def _looks_like_fractions(numbers: list[float]) -> bool:
    return min(numbers) < 1 and max(numbers) < _MOST_FRACTION


def _may_be_ratio_of_areas(column: Column) -> bool:
    """A forging ratio of 4 is a reduction of 75 %, but a `Reduction ratio` of 70 is in per cent."""
    is_small = max(column.bare_numbers()) < _MOST_WORKING_RATIO
    return column.is_process and "ratio" in column.header.lower() and is_small


def _may_be_gpa(column: Column) -> bool:
    """In `Yield strength and modulus (GPa)`, only the values tell what the unit is for."""
    return max(column.bare_numbers(), default=0) < _MOST_GPA


def _said_of(column: Column, statement: Statement) -> list[StatedUnit]:
    return [
        unit
        for unit in statement.units
        if _lacks_unit(column) and not column.unit_column
        if column.meaning and re.fullmatch(unit.fields, column.field)
        if column.meaning.takes(unit.unit)
    ]


def _lacks_unit(column: Column) -> bool:
    is_amount = re.fullmatch(AMOUNTS, column.field) is not None
    return not column.has_own_unit or (is_amount and column.unit in ("%", "fraction"))


def _give(column: Column, unit: str) -> None:
    assert column.meaning
    column.meaning, column.has_own_unit = column.meaning._replace(unit=unit), True


def _unit_of(cell: Cell) -> str | None:
    text = str(cell).strip("()[] ")
    return _BASIS_WORDS.get(text.lower()) or unit_named(text)


def _holds_units(column: Column) -> bool:
    units = [str(cell) for cell in column.sample if _unit_of(cell)]
    if _UNIT_HEADER.search(column.header.replace("_", " ")):
        return bool(units)
    is_sure = any(
        len(text) > 1 and not re.fullmatch(r"min|sec|pa|hr|at|hv\d*", text, re.I) for text in units
    )
    return is_sure and len(units) == len(column.sample)


def _attach(units: Column, columns: Sequence[Column]) -> None:
    """A unit column is for the column that it names, or else for all that can be in its units."""
    named = {unit for cell in units.sample if (unit := _unit_of(cell))}
    able = [c for c in columns if c.meaning and any(map(c.meaning.takes, named))]
    able = [c for c in able if c.field != "formula" or named & {"at%", "wt%"}]
    able = [c for c in able if _lacks_unit(c)] or [c for c in able if c.index == units.index - 1]
    able = [c for c in able if not c.unit_column or c.index > c.unit_column.index]
    subject = _UNIT_HEADER.sub("", units.header.replace("_", " ")).strip(" ()[]")
    left = columns[units.index - 1] if units.index else None
    if left and subject and left.is_unknown and left.header.lower().startswith(subject.lower()):
        return  # it is for a column of the user's own
    if meaning := meaning_of(subject):
        exact = [column for column in able if column.field == meaning.field]
        able = able if meaning.field in ("formula", "label") else exact or able
    is_one_of_many = any(
        c.index > units.index and c.is_unknown and _holds_units(c) for c in columns
    )
    able = [column for column in able if column.index < units.index or not is_one_of_many]
    if not able:
        return
    quantities = {column.meaning.quantity or "amount" for column in able if column.meaning}
    follows_own = left and left.is_unknown and left.sample and not left.holds_text
    is_amount = quantities == {"amount"}
    if any(is_converted(u, q) for u in named for q in quantities) and (
        len(quantities) > 1 or (follows_own and not meaning and not is_amount)
    ):
        headers = ", ".join(column.header for column in able)
        units.refuse(
            f"may or may not be the unit of {headers}. Put the unit in each header", IGNORE
        )
        return
    units.meaning = Meaning(UNIT)
    for column in able:
        column.unit_column = units
