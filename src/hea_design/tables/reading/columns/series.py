"""The columns that give the `x` of a formula such as `AlxCoCrFeNi`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from hea_design.alloys.formula import series_member
from hea_design.alloys.series import LARGEST_MOLAR_RATIO, VARIABLES, variables_in
from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.columns.column import Column
from hea_design.tables.reading.columns.headers import Meaning, readings, unit_in

_BESIDE_A_VARIABLE = re.compile(r"value|content|amount|molar|ratio|of|in|[a-w][a-w]?")


def settle_variables(columns: Sequence[Column]) -> None:
    """Give each variable the column that has its letter, or else that of its lone element."""
    names = [str(cell) for c in columns if c.field in ("formula", "label") for cell in c.sample]
    series = [name for name in names if variables_in(name)]
    elements = [c for c in columns if c.is_element and c.header not in VARIABLES]
    if len(elements) > 2:
        return  # they give the composition, and the formula is a label
    for letter in sorted({letter for name in series for letter in variables_in(name)}):
        headed = [c for c in columns if (c.is_unknown or c.is_element) and _is_headed(c, letter)]
        own = [c for c in elements if all(re.search(rf"{c.field}_?{letter}", s) for s in series)]
        if len(found := headed or own) == 1:
            found[0].meaning = Meaning(letter, unit_in(found[0].header))


class SeriesReader:
    """Puts a row's values into its formula."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = [column for column in columns if column.field in VARIABLES]
        self._are_percent = any(
            (column.unit or "").endswith("%")
            or max(_values_of(column), default=0) > LARGEST_MOLAR_RATIO
            for column in self._columns
        )
        self._basis = " wt%" * any(column.unit == "wt%" for column in self._columns)

    def formula(self, text: str, cells: list[Cell]) -> str:
        """`text` itself, unless it has variables."""
        if not (self._columns and variables_in(text)):
            return text
        numbers = {c.field: c.number(_without_letter(cells[c.index])) for c in self._columns}
        values = {name: n.value for name, n in numbers.items() if n and not n.bound}
        member = series_member(text, values, self._are_percent)
        return member if "%" in member else member + self._basis


def _values_of(column: Column) -> list[float]:
    return replace(column, sample=list(map(_without_letter, column.sample))).bare_numbers()


def _without_letter(cell: Cell) -> Cell:
    return re.sub(r"^[xyz] ?= ?", "", cell) if isinstance(cell, str) else cell


def _is_headed(column: Column, letter: str) -> bool:
    words = readings(column.header)[0][0]
    return letter in words and all(w == letter or _BESIDE_A_VARIABLE.fullmatch(w) for w in words)
