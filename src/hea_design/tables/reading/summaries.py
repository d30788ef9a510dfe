"""Rows that sum up other rows, such as `mean` and `SD`, and would count their results twice."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.columns.column import SOURCES, Column
from hea_design.tables.reading.columns.headers import OBSERVED
from hea_design.tables.reading.columns.lookalikes import is_about_its_row
from hea_design.tables.reading.sheets.sheet import NumberedRow

MEAN = re.compile(
    r"(x[̄̅]|x-?bar|mean|average|avg|ave|median)\.?( ?(value|of \w+|± ?\w+|\(.*\)))?:?", re.I
)
SPREAD = re.compile(
    r"(±|s\.?[de]\.?m?|st(an)?d(ard)?\.?( ?(dev(iation)?|err(or)?))?|st\.? ?dev|σ|error|c\.?v"
    r"|min(imum)?|max(imum)?|range)\.?:?",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|count):?|Σ", re.IGNORECASE)
_NAMES_ROWS = re.compile(
    r"sample|specimen|stat|repl|repeat|run|test|no\b|number|#|value|type|row", re.I
)


class Summaries:
    """Tells a summary from a result. A mean with no single results beside it is the result."""

    def __init__(self, columns: Sequence[Column], rows: Iterable[NumberedRow]) -> None:
        self._rows, self._kinds = rows, cache(self._find_kinds)
        self._naming = [
            column.index
            for column in columns
            if column.field in ("formula", "own:id", "own:specimen")
            or (
                not column.meaning
                and is_about_its_row(column)
                and (not column.index or _NAMES_ROWS.search(column.header))
            )
        ]
        # `s` is a spread only in a column that also has a mean, and else a specimen's name.
        self._with_means = {
            c.index for c in columns if any(MEAN.fullmatch(str(cell)) for cell in c.sample)
        }
        self._formulas = {column.index for column in columns if column.field == "formula"}
        self._identity = [
            column.index
            for column in columns
            if column.meaning and column.field not in (*OBSERVED, *SOURCES)
            if column.field == "own:id" or not column.field.startswith("own:")
        ]

    def __contains__(self, cells: list[Cell]) -> bool:
        index = self._label(cells)
        if index is None:
            return False
        filled = tuple(at for at in self._identity if cells[at] != "")
        if index in filled or not filled:
            return True
        if _TOTAL.fullmatch(str(cells[index])):  # beside an alloy it may be a kind of result
            return index == 0 and not self._formulas.intersection(filled)
        rivals = self._kinds(filled)[tuple(cells[at] for at in filled)] - {self._kind(cells)}
        return "" in rivals if self._kind(cells) == "mean" else bool(rivals)

    def _label(self, cells: list[Cell]) -> int | None:
        for index in self._naming:
            if isinstance(cell := cells[index], str) and (
                MEAN.fullmatch(cell)
                or SPREAD.fullmatch(cell)
                or _TOTAL.fullmatch(cell)
                or (cell == "s" and index in self._with_means)
            ):
                return index
        return None

    def _kind(self, cells: list[Cell]) -> str:
        index = self._label(cells)
        return "" if index is None else "mean" if MEAN.fullmatch(str(cells[index])) else "spread"

    def _find_kinds(self, identity: tuple[int, ...]) -> dict[tuple[Cell, ...], set[str]]:
        """The kinds of row that the table has, for each value of these columns."""
        kinds: dict[tuple[Cell, ...], set[str]] = {}
        for _, cells in self._rows:
            kinds.setdefault(tuple(cells[at] for at in identity), set()).add(self._kind(cells))
        return kinds
