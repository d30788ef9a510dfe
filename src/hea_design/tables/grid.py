"""A CSV, TSV or xlsx file as sheets of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from hea_design.errors import InputError
from hea_design.tables.writer import unescaped

MAX_FILE_MB = 250
MAX_UNPACKED_MB = 500
MAX_COLUMNS = 1000
MAX_ROWS = 2_000_000
_WHOLE_WORKBOOK_MB = 20  # smaller workbooks are loaded whole, which shows their merged cells
_MOST_SPANNED = 200_000
_SAMPLE_CHARACTERS = 8000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "gb18030")

Cell = str | int | float  # text is stripped, and an empty cell is ""


class Sheet(NamedTuple):
    """Each call of `rows` starts again at the first row. A text file's one sheet has no name."""

    name: str
    rows: Callable[[], Iterator[list[Cell]]]


def read_sheets(path: Path) -> list[Sheet]:
    """The visible sheets of a workbook, or the one sheet of a text file."""
    if path.is_dir() or not path.exists():
        raise InputError("there is no such file")
    with path.open("rb") as file:
        data = (
            b"" if path.stat().st_size > MAX_FILE_MB * 1e6 else file.read(MAX_FILE_MB * 10**6 + 1)
        )
    if max(len(data), path.stat().st_size) > MAX_FILE_MB * 1e6:
        raise InputError(f"a table has at most {MAX_FILE_MB} MB: split it")
    if data.startswith(b"PK\x03\x04"):
        return _workbook_sheets(data)
    return [Sheet("", _text_rows(data))]


def _text_rows(data: bytes) -> Callable[[], Iterator[list[Cell]]]:
    import chardet
    import clevercsv

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)[
        "encoding"
    ]
    if encoding is None:
        raise InputError("this is neither text nor an xlsx workbook: save it as .csv or .xlsx")
    with _decoding():
        sample = io.TextIOWrapper(io.BytesIO(data), encoding).read(_SAMPLE_CHARACTERS)
    if len(sample) == _SAMPLE_CHARACTERS:
        sample = sample.rpartition("\n")[0] or sample
    if declared := re.match(r'"?sep=(.)"?\s*\n', sample, re.IGNORECASE):  # Excel's first line
        separator = declared[1]
    else:
        dialect = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=list(",;\t|"))
        separator = (dialect and dialect.delimiter) or ","

    def rows() -> Iterator[list[Cell]]:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        lines = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        last_good = 0
        try:
            with _decoding():
                for line in lines:
                    last_good = lines.line_num
                    yield [unescaped(cell) if cell[:1] == "'" else cell.strip() for cell in line]
        except csv.Error as error:
            raise InputError(f"line {last_good + 1}: {error}: check its quotes") from None

    return rows


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"the text is damaged ({error}): save it again as CSV UTF-8") from None


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"this is no sound xlsx workbook ({error}): save it again") from None


def _workbook_sheets(data: bytes) -> list[Sheet]:
    import openpyxl

    with _unpacking(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked_mb = sum(part.file_size for part in archive.filelist) / 1e6
        if unpacked_mb > MAX_UNPACKED_MB:
            raise InputError(f"a workbook unpacks to at most {MAX_UNPACKED_MB} MB: save it as CSV")
        is_small = unpacked_mb <= _WHOLE_WORKBOOK_MB and _spanned_cells(archive) <= _MOST_SPANNED

    @cache
    def load(**settings: bool) -> Any:
        with _unpacking(), warnings.catch_warnings(action="ignore"):  # of styles and extensions
            return openpyxl.load_workbook(io.BytesIO(data), keep_links=False, **settings)

    def rows(name: str) -> Iterator[list[Cell]]:
        with _unpacking():
            sheet = load(read_only=True, data_only=True)[name]
            sheet.reset_dimensions()  # some programs write a wrong size
            yield from _sheet_rows(sheet, load()[name] if is_small else None)

    sheets = load(read_only=True, data_only=True).worksheets
    return [Sheet(s.title, partial(rows, s.title)) for s in sheets if s.sheet_state == "visible"]


def _spanned_cells(archive: zipfile.ZipFile) -> int:
    """The cells that merges and links cover: loading a whole workbook makes an object of each."""
    from openpyxl.worksheet.cell_range import CellRange

    spans = (
        CellRange(span.decode()).size
        for name in archive.namelist()
        for span in re.findall(
            rb'(?:mergeCell|hyperlink) [^>]{0,200}?ref="([^"]+)"', archive.read(name)
        )
    )
    return sum(size["rows"] * size["columns"] for size in spans)


def _sheet_rows(sheet: Any, as_typed: Any) -> Iterator[list[Cell]]:
    """Values as shown. `as_typed` adds merged cells, and formulas that were never calculated."""
    merged = list(as_typed.merged_cells.ranges) if as_typed else []
    merged_above = {(row, m.min_col) for m in merged for row in range(m.min_row + 1, m.max_row + 1)}
    above: list[Cell] = []
    for number, row in enumerate(sheet.iter_rows(), start=1):
        cells = [_shown(cell) for cell in row]
        for index, cell in enumerate(row if as_typed else ()):
            if (number, index + 1) in merged_above and index < len(above):
                cells[index] = above[index]
            elif cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate"):
                cells[index] = _shown(as_typed[cell.coordinate])
        yield (above := cells)


def _shown(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip().removesuffix(" 00:00:00")
    # A cell shown as 12.5 % holds 0.125, unless the format only quotes the sign.
    is_per_cent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
    return PerCent(round(100 * value, 10)) if is_per_cent else value


class PerCent(float):
    """A number that its workbook shows with a per cent sign."""
