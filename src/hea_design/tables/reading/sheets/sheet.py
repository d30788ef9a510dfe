"""A grid of cells, wherever it came from."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell

MAX_COLUMNS = 1000
MAX_ROWS = 2_000_000

NumberedRow = tuple[int, list[Cell]]


class Spanned(str):
    """An empty cell that is merged with the one on its left."""


class Sheet(NamedTuple):
    """Each call of `rows` starts again at the first row. Only a workbook's sheets have names."""

    name: str
    rows: Callable[[], Iterable[list[Cell]]]
    hidden_rows: Collection[int] = ()  # numbered from 1
    comments: Collection[tuple[str, str]] = ()  # a cell's name, and the note attached to it

    def filled_rows(self) -> Iterator[NumberedRow]:
        """The rows that hold something, numbered as a spreadsheet shows them."""
        for number, cells in enumerate(self.rows(), start=1):
            if len(cells) > MAX_COLUMNS and not any(cells[MAX_COLUMNS:]):
                cells = cells[:MAX_COLUMNS]
            if len(cells) > MAX_COLUMNS or number > MAX_ROWS:
                raise InputError(
                    f"a table has at most {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
                )
            if cells.count("") < len(cells):
                yield number, cells
