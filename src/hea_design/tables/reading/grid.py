"""A CSV, TSV or xlsx file as sheets of cells."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell

MAX_FILE_MB = 250
MAX_COLUMNS = 1000
MAX_ROWS = 2_000_000


class Sheet(NamedTuple):
    """Each call of `rows` starts again at the first row. A text file's one sheet has no name."""

    name: str
    rows: Callable[[], Iterator[list[Cell]]]


def read_sheets(path: Path) -> list[Sheet]:
    """The visible sheets of a workbook, or the one sheet of a text file."""
    if path.is_dir() or not path.exists():
        raise InputError("there is no such file")
    with path.open("rb") as file:
        data = file.read(MAX_FILE_MB * 10**6 + 1)
    if len(data) > MAX_FILE_MB * 10**6:
        raise InputError(f"a table has at most {MAX_FILE_MB} MB: split it")
    if data.startswith(b"PK\x03\x04"):
        from hea_design.tables.reading.workbook import workbook_sheets

        return [Sheet(name, rows) for name, rows in workbook_sheets(data).items()]
    from hea_design.tables.reading.text_file import TextFile

    return [Sheet("", TextFile(data).rows)]
