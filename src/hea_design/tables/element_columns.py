"""Compositions that are given as one column an element."""

import re
from collections.abc import Sequence

from hea_design.alloys import Composition
from hea_design.alloys.elements import ALLOYING_ELEMENTS, DEFAULT_ELEMENTS
from hea_design.alloys.formula import is_whole
from hea_design.errors import InputError
from hea_design.tables.column import Column
from hea_design.tables.grid import Cell
from hea_design.tables.headers import Meaning
from hea_design.tables.units import unit_named

_BASES = ("at%", "wt%")
_BALANCE = re.compile(r"bal(ance)?\.?|rem(ainder)?\.?|rest|base", re.IGNORECASE)
_LARGEST_RATIO_SUM = 20


def settle_elements(columns: Sequence[Column], rows: Sequence[list[Cell]], title: str) -> None:
    """Decide which headers that spell an element are one, and whether amounts are by weight."""
    found = [column for column in columns if column.meaning and column.meaning.is_element]
    doubtful = [c for c in found if not c.is_mapped and c.unit not in _BASES]
    for column in doubtful:
        is_balance = any(_BALANCE.fullmatch(str(cell)) for cell in column.sample)
        if column.field not in ALLOYING_ELEMENTS or (column.holds_text and not is_balance):
            column.meaning = None
    for column in sorted(
        doubtful, key=lambda column: (column.field in column.header, -column.index)
    ):
        others = [other for other in found if other is not column and _is_element(other)]
        if column.field == "Cr" and _is_cold_rolling(column, others, rows):
            column.meaning = Meaning("cold_roll.pct", column.unit)
        elif column.field not in ("", *DEFAULT_ELEMENTS) and _is_surplus(column, others, rows):
            column.meaning = None
    elements = [column for column in found if _is_element(column)]
    if len(elements) == 1:
        raise elements[0].unclear("is the only element column", "ignore")
    stated: set[str | None] = {column.unit for column in elements if column.unit in _BASES} or {
        unit_named(text) for text in re.findall(r"(?i)\b(?:wt|weight|mass|at)[.\s]*%", title)
    }
    if elements and len(stated) > 1:
        raise InputError("both at% and wt% are given: keep one, and say it in the headers")
    for column in elements if stated else ():
        column.meaning = Meaning(column.field, *stated)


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


def _is_element(column: Column) -> bool:
    return column.meaning is not None and column.meaning.is_element


def _is_cold_rolling(column: Column, others: list[Column], rows: Sequence[list[Cell]]) -> bool:
    """`CR` is chromium only among other elements that need it."""
    if any(other.field == "Cr" for other in others):
        return "Cr" not in column.header and column.unit in (None, "%")
    return "Cr" not in column.header and _is_surplus(column, others, rows)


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
