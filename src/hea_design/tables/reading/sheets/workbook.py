"""The cells of an xlsx workbook, as a spreadsheet shows them."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import repeat
from typing import Any
from xml.parsers import expat

from openpyxl.cell.rich_text import CellRichText
from openpyxl.comments.comment_sheet import CommentSheet
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import COMMENTS_NS
from openpyxl.xml.functions import fromstring

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, PerCent, number_text
from hea_design.tables.reading.sheets.sheet import MAX_COLUMNS, Sheet, Spanned

MAX_UNPACKED_MB = 500
_LAID_OUT = re.compile(rb"""mergeCell|hidden=["'][1t]""")
_UNCALCULATED = re.compile(rb"f>\s*<(?:\w+:)?v(?: ?/>|></)|f></(?:\w+:)?c>")
_FORMAT_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)'
    r"|\[\$(?P<symbol>[^\]-]+)[^\]]*\]|\[[^\]]*\]|[_*].|(?i:general)|."
)
_RAISED = str.maketrans("0123456789-abcde", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵃᵇᶜᵈᵉ")


def workbook_sheets(data: bytes) -> list[Sheet]:
    """The visible sheets."""
    with _unpacking(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.filelist) > MAX_UNPACKED_MB * 1e6:
            raise InputError(f"a workbook unpacks to at most {MAX_UNPACKED_MB} MB: save it as CSV")

    @cache
    def load(data_only: bool = True, read_only: bool = True) -> Any:
        reader = ExcelReader(io.BytesIO(data), read_only, False, data_only, False, rich_text=True)
        reader.read()
        return reader

    def cells(name: str, data_only: bool, has_runs: bool) -> Iterator[Any]:
        if has_runs:  # openpyxl keeps the type of text inside a sheet only when it loads all of it
            return load(data_only, False).wb[name].iter_rows()
        sheet = (load() if data_only else load(False)).wb[name]
        sheet.reset_dimensions()  # some programs write a wrong size
        return sheet.iter_rows()

    def rows(name: str, merged: list[CellRange], has_runs: bool, is_uncalculated: bool) -> Iterator:
        with _unpacking():
            typed = cells(name, False, has_runs) if is_uncalculated else repeat(())
            shown = map(_shown_row, cells(name, True, has_runs), typed, strict=False)
            yield from _unmerged(shown, merged)

    sheets = []
    with _unpacking():
        parts = {sheet.name: part.target for sheet, part in load().parser.find_sheets()}
        for sheet in load().wb.worksheets:
            if sheet.sheet_state == "visible":
                xml = load().archive.read(parts[sheet.title])
                merged, hidden = _layout(xml)
                read = partial(
                    rows,
                    sheet.title,
                    merged,
                    b"superscript" in xml,
                    bool(_UNCALCULATED.search(xml)),
                )
                sheets.append(
                    Sheet(sheet.title, read, hidden, _comments(load(), parts[sheet.title]))
                )
    return sheets


@contextmanager
def _unpacking() -> Iterator[None]:
    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and extensions that it skips
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"this is no sound xlsx workbook ({error}): save it again") from None


def _comments(reader: ExcelReader, part: str) -> list[tuple[str, str]]:
    """The notes on a sheet's cells, which openpyxl gives only for a sheet held whole."""
    path = get_rels_path(part)
    links = (
        get_dependents(reader.archive, path).find(COMMENTS_NS) if path in reader.valid_files else ()
    )
    parts = (CommentSheet.from_tree(fromstring(reader.archive.read(link.target))) for link in links)
    return [(cell, comment.text) for part in parts for cell, comment in part.comments]


def _layout(xml: bytes) -> tuple[list[CellRange], set[int]]:
    """A sheet's merged areas and hidden rows, which openpyxl gives only for a sheet held whole."""
    merged, hidden, number = [], set(), 0

    def element(tag: str, attributes: dict[str, str]) -> None:
        nonlocal number
        if tag.endswith(" row") and "spreadsheetDrawing" not in tag:
            number = int(attributes.get("r", number + 1))
            if attributes.get("hidden") in ("1", "true"):
                hidden.add(number)
        elif tag.endswith(" mergeCell"):
            merged.append(CellRange(attributes["ref"]))

    if _LAID_OUT.search(xml):
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = element
        parser.Parse(xml, True)
    return merged, hidden


def _unmerged(rows: Iterable[list[Cell]], merged: list[CellRange]) -> Iterator[list[Cell]]:
    """A merged value is repeated in the rows that it spans. Cells to its right are `Spanned`."""
    waiting = sorted(merged, key=lambda area: -area.min_row)
    spanning: list[tuple[CellRange, Cell]] = []
    for number, cells in enumerate(rows, start=1):
        while waiting and waiting[-1].min_row <= number:
            area = waiting.pop()
            if area.min_col <= len(cells) and cells[area.min_col - 1] != "":
                spanning.append((area, cells[area.min_col - 1]))
        spanning = [(area, value) for area, value in spanning if area.max_row >= number]
        for area, value in spanning if cells.count("") < len(cells) else ():
            end = max(min(area.max_col, MAX_COLUMNS), area.min_col)
            cells += [""] * (end - len(cells))
            cells[area.min_col - 1 : end] = [value, *[Spanned()] * (end - area.min_col)]
        yield cells


def _shown_row(row: Any, typed: Any) -> list[Cell]:
    """A formula that was never calculated is given as `typed`."""
    cells = [_shown(cell) for cell in row]
    for index, cell in enumerate(typed):
        if row[index].value is None and row[index].data_type == "n":
            cells[index] = _shown(cell)
    return cells


def _shown(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, CellRichText):
        value = "".join(map(_run_text, value))
    if cell.has_style and cell.font.strike:
        return f"{value} (struck out)"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip().removesuffix(" 00:00:00")
    before, scale, digits, after = _number_format(cell.number_format or "", value < 0)
    value = value if scale == 1 else round(scale * value, 10)
    if before or after:
        return f"{before}{number_text(value).zfill(digits)}{after}".strip()
    return PerCent(value) if scale == 100 else value


def _run_text(run: Any) -> str:
    font = getattr(run, "font", None)
    if font and font.strike:
        return f" ({run} struck out) "
    return str(run).translate(_RAISED) if font and font.vertAlign == "superscript" else str(run)


@lru_cache(maxsize=1024)
def _number_format(code: str, is_negative: bool) -> tuple[str, float, int, str]:
    """The words that a format shows before and after a number, its scale, and its least digits.

    A cell shown as 12.5 % holds 0.125, and each comma after the last digit divides by 1000.
    """
    sections: list[list[re.Match[str]]] = [[]]
    for part in _FORMAT_PART.finditer(code):
        sections.append([]) if part[0] == ";" else sections[-1].append(part)
    words, pattern = ["", ""], ""
    for part in sections[is_negative and len(sections) > 1]:
        text = part["quoted"] or part["escaped"] or part["symbol"]
        if part[0].lower() == "general" or (text is None and part[0] in "0#?.,%Ee+-/@"):
            pattern += part[0]
        elif text is not None or len(part[0]) == 1:
            words[bool(pattern.strip("+-"))] += text or part[0]
    before, after = (text if re.search(r"[^\s()+-]", text) else "" for text in words)
    thousands = re.search(r"[0#?](,+)%?$", pattern)
    scale = 100 ** pattern.count("%") / 1000 ** len(thousands[1] if thousands else "")
    after = f"%{after}" if "%" in pattern and (before or after) else after
    return before, scale, pattern.partition(".")[0].count("0"), after
