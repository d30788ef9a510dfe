"""The sheets of a file, a data frame or a list of records."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.sheets.sheet import Sheet
from hea_design.tables.tabular import Tabular
from hea_design.tables.writing import grid_of

MAX_FILE_MB = 250
_OTHER_FORMATS = {
    "an OpenDocument spreadsheet (.ods)": rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis",
    "an old Excel workbook (.xls), or one with a password": rb"\xd0\xcf\x11\xe0",
}

# A path, a data frame, a result, or maps of column to value.
Source = str | os.PathLike[str] | Tabular | Iterable[Mapping[str, Any]] | Any


def sheets_of(source: Source) -> list[Sheet]:
    """The visible sheets of a workbook, or the one sheet of anything else."""
    if isinstance(source, str | os.PathLike):
        return _file_sheets(Path(source))
    rows = [list(map(_cell, row)) for row in _rows_of(source)]
    return [Sheet("", lambda: rows)]


def _file_sheets(path: Path) -> list[Sheet]:
    if path.is_dir() or not path.exists():
        raise InputError("there is no such file")
    with path.open("rb") as file:
        data = file.read(MAX_FILE_MB * 10**6 + 1)
    if len(data) > MAX_FILE_MB * 10**6:
        raise InputError(f"a table has at most {MAX_FILE_MB} MB: split it")
    for name, start in _OTHER_FORMATS.items():
        if re.match(start, data, re.DOTALL):
            raise InputError(f"this is {name}: save it as .csv or .xlsx")
    if data.startswith(b"PK\x03\x04"):
        from hea_design.tables.reading.sheets.workbook import workbook_sheets

        return workbook_sheets(data)
    from hea_design.tables.reading.sheets.text_file import TextFile

    return [Sheet("", TextFile(data).rows)]


def _rows_of(source: Any) -> Iterable[Iterable[Any]]:
    if hasattr(source, "itertuples"):
        return _frame_rows(source)
    if isinstance(source, Tabular):
        return grid_of(source.records())
    if isinstance(source, Mapping):
        source = [source]
    is_many = isinstance(source, Iterable) and not isinstance(source, io.IOBase | bytes)
    records = list(source) if is_many else [source]
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("give a file's path, a data frame, or maps of column to value")
    return grid_of([dict(record) for record in records])


def _frame_rows(frame: Any) -> Iterator[Iterable[Any]]:
    """The rows that the frame's own file would hold."""
    if any(frame.index.names) or frame.index.nlevels > 1 or frame.index.inferred_type == "string":
        levels = [name or f"Unnamed: {at}" for at, name in enumerate(frame.index.names)]
        frame = frame.reset_index(allow_duplicates=True, names=levels)
    for level in range(frame.columns.nlevels):
        names = [str(name) for name in frame.columns.get_level_values(level)]
        yield [_as_in_file(name, names) for name in names]
    frame = frame.apply(lambda c: c.astype(str).astype(float) if c.dtype == "float32" else c)
    values = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    rows = grid_of(dict(enumerate(row)) for row in values)  # type: ignore[arg-type]
    next(rows, None)
    yield from rows


def _as_in_file(name: str, names: list[str]) -> str:
    """pandas calls an empty header `Unnamed: 3`, and a second `Fe` header `Fe.1`."""
    first = re.sub(r"\.\d+$", "", name)
    return "" if name.startswith("Unnamed: ") else first if first in names else name


def _cell(value: Any) -> Cell:
    if isinstance(value, Real) and not isinstance(value, bool):
        number = int(value) if isinstance(value, Integral) else float(str(value))
        return number if number == number else ""
    return "" if value is None else str(value).strip().removesuffix(" 00:00:00")
