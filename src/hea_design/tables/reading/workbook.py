"""The cells of an xlsx workbook, as a spreadsheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, PerCent

MAX_UNPACKED_MB = 500
_WHOLE_WORKBOOK_MB = 20  # smaller workbooks are loaded whole, which shows their merged cells
_MOST_SPANNED = 200_000


def workbook_sheets(data: bytes) -> dict[str, Callable[[], Iterator[list[Cell]]]]:
    """For each visible sheet, by its name, a function that reads its rows."""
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
    return {s.title: partial(rows, s.title) for s in sheets if s.sheet_state == "visible"}


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"this is no sound xlsx workbook ({error}): save it again") from None


def _spanned_cells(archive: zipfile.ZipFile) -> int:
    """The cells that merges and links cover: loading a whole workbook makes an object of each."""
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
