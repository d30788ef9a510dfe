"""Compositions that are given as one column an element."""

import re
from collections.abc import Sequence
from itertools import groupby

from hea_design.alloys import Composition
from hea_design.alloys.elements import ALLOYING_ELEMENTS, DEFAULT_ELEMENTS
from hea_design.alloys.formula import is_whole
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.column import Column
from hea_design.tables.reading.headers import MEASURED, Meaning
from hea_design.tables.reading.units import unit_named

_BASES = ("at%", "wt%")
_BASIS = re.compile(r"\b(?:wt|weight|mass|at)[.\s]*%", re.IGNORECASE)
_BALANCE = re.compile(r"bal(ance)?\.?|rem(ainder)?\.?|rest|base", re.IGNORECASE)
_LARGEST_RATIO_SUM = 20


def settle_elements(columns: Sequence[Column], rows: Sequence[list[Cell]], title: str) -> None:
    """Decide which headers that spell an element are one, and whether amounts are by weight."""
    found = [column for column in columns if column.is_element]
    doubtful = [c for c in found if not c.is_mapped and c.unit not in _BASES]
    for column in doubtful:
        is_balance = any(_BALANCE.fullmatch(str(cell)) for cell in column.sample)
        if column.field not in ALLOYING_ELEMENTS or (column.holds_text and not is_balance):
            column.meaning = None
    for column in sorted(
        doubtful, key=lambda column: (column.field in column.header, -column.index)
    ):
        others = [other for other in found if other is not column and other.is_element]
        if (
            re.fullmatch(r"cr[ _(%)]*(pct)?", column.header.lower())
            and column.field
            and _is_cold_rolling(column, others, rows)
        ):
            column.meaning = Meaning("cold_roll.pct", column.unit)
        elif column.field and _may_be_count(column) and _is_surplus(column, others, rows):
            column.meaning = None
    titled = {unit_named(text) for text in _BASIS.findall(title)}
    for group in element_groups(columns):
        if len(group) == 1:
            raise group[0].unclear("is the only element column", "ignore")
        stated = {column.unit for column in group if column.unit in _BASES} or titled
        if len(stated) > 1:
            raise InputError("both at% and wt% are given: keep one, and say it in the headers")
        for index, column in enumerate(group):
            if twin := next((c for c in group[:index] if c.field == column.field), None):
                raise column.unclear(f"holds {column.field}, as {twin.header!r} does", "ignore")
            column.meaning = Meaning(column.field, *stated) if stated else column.meaning


def element_groups(columns: Sequence[Column]) -> list[list[Column]]:
    """Each statement of the composition: measured before nominal, and by atom before by weight."""
    elements = [column for column in columns if column.is_element]
    is_repeated = len({column.field for column in elements}) < len(elements)

    def rank(column: Column) -> tuple[bool, bool]:
        is_nominal = not re.search(MEASURED, column.header.lower())
        return (is_nominal, column.unit == "wt%") if is_repeated else (False, False)

    return [list(group) for _, group in groupby(sorted(elements, key=rank), rank)]


def composition_of(columns: Sequence[Column], cells: list[Cell]) -> Composition | None:
    """The composition in a row's element cells, or None if they are all empty."""
    amounts, units, balance = {}, set(), []
    for column in columns:
        cell = cells[column.index]
        if cell in ("", "0", 0):
            continue
        if isinstance(cell, str) and _BALANCE.fullmatch(cell):
            balance.append(column.field)
        elif number := column.number(cell):
            if number.value < 0 or number.bound == ">" or (number.bound and number.value > 0.1):
                raise column.error(cell, "give the amount, from 0 up")
            amounts[column.field] = 0 if number.bound else number.value  # <0.01 is a trace
            units |= {number.unit, column.unit}
    total = sum(amounts.values())
    if len(balance) > 1 or (balance and total >= 100):
        raise InputError("one element can be the balance, if the others sum to under 100")
    if balance:
        amounts[balance[0]] = 100 - total
    elif not total:
        return None
    elif not is_whole(total) and not _are_ratios(list(amounts.values()), units):
        named = ", ".join(symbol for symbol, amount in amounts.items() if amount)
        raise InputError(f"{named} sum to {total:g}, not to 100 or 1")
    if units >= set(_BASES):
        raise InputError("both at% and wt% are given: keep one")
    return Composition.from_wt_pct(amounts) if "wt%" in units else Composition(amounts)


def _are_ratios(amounts: list[float], units: set[str | None]) -> bool:
    """Molar ratios, as in Al 0.3, Co 1, Cr 1."""
    unmarked = units == {None} and 1 in amounts and sum(amounts) <= _LARGEST_RATIO_SUM
    return unmarked or "ratio" in units


def _may_be_count(column: Column) -> bool:
    is_short = len(column.field) == 1 or column.field not in column.header
    are_integers = all(number.is_integer() for number in column.bare_numbers())
    return is_short and are_integers and column.field not in DEFAULT_ELEMENTS


def _is_cold_rolling(column: Column, others: list[Column], rows: Sequence[list[Cell]]) -> bool:
    """`CR` is chromium only among other elements that need it."""
    is_spare = any(other.field == "Cr" for other in others) or _is_surplus(column, others, rows)
    return is_spare and "Cr" not in column.header


def _is_surplus(column: Column, others: list[Column], rows: Sequence[list[Cell]]) -> bool:
    """Whether the other elements make whole alloys without it, as they do beside a count `N`."""
    filled = [row for row in rows if row[column.index] not in ("", "0", 0)]
    if not others or not filled:
        return not others
    totals = [(_total(others, row), _total([column], row)) for row in filled]
    without = sum(is_whole(rest) for rest, _ in totals)
    return without > sum(is_whole(rest + own) for rest, own in totals) or (
        without == len(filled) and column.header.islower() and not others[0].header.islower()
    )


def _total(columns: Sequence[Column], cells: list[Cell]) -> float:
    try:
        return sum(n.value for column in columns if (n := column.number(cells[column.index])))
    except InputError:
        return 0
