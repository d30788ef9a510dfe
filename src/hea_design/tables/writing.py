"""Results as CSV, xlsx or JSON. Text stays text, and a file is written whole or not at all."""

import codecs
import csv
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

from hea_design.alloys.properties import PROPERTIES
from hea_design.errors import InputError
from hea_design.tables.dataset import NAMED
from hea_design.tables.phrases import measured_alloy, nearness
from hea_design.tables.tabular import Record, Tabular

# Text that a spreadsheet would run. It is written behind an apostrophe, which the reader drops.
_RUNS_AS_FORMULA = re.compile(r"'*(?![+-]?[\d.,]*(?:[eE][+-]?\d+)?$)\s*[=+@-]")
_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
MAX_SHEET_ROWS = 2**20 - 1
_NESTED = (dict, list, tuple)
_MEASUREMENT = itemgetter("formula", "route", "test", "test_temp_c", *PROPERTIES, NAMED, "source")
_MOST_DESCRIBED = 10_000

Rows = Tabular | Iterable[Record]


def write_table(result: Rows, path: str | os.PathLike[str]) -> None:
    """Write a result, or plain records, in the format that the file's name ends in."""
    path = Path(path)
    writers = {".csv": _write_csv, ".xlsx": _write_xlsx, ".json": _write_json}
    if path.suffix.lower() not in writers:
        raise InputError(f"{path}: the name must end in {' or '.join(writers)}")
    with replacing(path) as draft:
        writers[path.suffix.lower()](result, draft)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` once it is whole and on disk."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_sheet_length(rows: int) -> None:
    """Refuse more rows than a spreadsheet can open."""
    if rows > MAX_SHEET_ROWS:
        raise InputError(f"a sheet holds at most {MAX_SHEET_ROWS:,} rows: write a .csv")


def dump_csv(result: Rows, stream: TextIO) -> None:
    """One line a record. A map is JSON in one cell."""
    csv.writer(stream, lineterminator="\n").writerows(
        [_escaped(cell) if isinstance(cell, str) else cell for cell in row]
        for row in grid_of(result)
    )


def dump_json(result: Rows, stream: TextIO) -> None:
    """`to_dict` as JSON, with one line for each item of a top-level list.

    A streamed result may give an iterator for a list, and a function for what it knows last.
    """
    whole = result.to_dict() if isinstance(result, Tabular) else {"alloys": iter(result)}
    stream.write("{")
    for position, (key, value) in enumerate(whole.items()):
        stream.write(f"{',' * bool(position)}\n  {_to_json(key)}: ")
        if isinstance(value, list | Iterator):
            stream.write("[")
            stream.writelines(f"{',' * bool(i)}\n    {_to_json(v)}" for i, v in enumerate(value))
            stream.write("\n  ]")
        else:
            stream.write(_to_json(value() if callable(value) else value))
    stream.write("\n}\n")


def grid_of(result: Rows) -> Iterator[list[Any]]:
    """The header, then the rows. Records that are streamed all have the keys of the first."""
    records = result.iter_records() if isinstance(result, Tabular) else result
    rest = iter(records)
    known = list(rest if isinstance(records, Sequence) else islice(rest, 1))
    names = list(dict.fromkeys(name for record in known for name in record))
    yield names
    described: dict[tuple, str] = {}  # rows share their nearest alloys

    def text_of(item: Any) -> str:
        if not isinstance(item, dict):
            return str(item)
        if "distance_at_pct" not in item:
            return _to_json(item)
        if (key := (*_MEASUREMENT(item), *item["lower_bounds"])) not in described:
            if len(described) > _MOST_DESCRIBED:
                described.clear()
            described[key] = measured_alloy(item)
        return f"{described[key]} ({nearness(item)})"

    def flat(value: Any) -> str:
        return _to_json(value) if isinstance(value, dict) else "; ".join(map(text_of, value))

    for record in chain(known, rest):
        yield [flat(v) if isinstance(v, _NESTED) else v for v in map(record.get, names)]


def _escaped(text: str) -> str:
    return f"'{text}" if _RUNS_AS_FORMULA.match(text) else text


def unescaped(cell: str) -> str:
    """A CSV cell's text without the apostrophe that kept it from running."""
    return (cell.removeprefix("'") if _RUNS_AS_FORMULA.match(cell) else cell).strip()


def _write_json(result: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        dump_json(result, file)


def _write_csv(result: Rows, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        dump_csv(result, file)
    # Excel needs a byte-order mark to read UTF-8, and scripts trip on one: mark only if needed.
    with path.open("rb") as plain:
        if all(map(bytes.isascii, plain)):
            return
    with replacing(path) as draft, draft.open("wb") as marked, path.open("rb") as plain:
        marked.write(codecs.BOM_UTF8)
        shutil.copyfileobj(plain, marked)


def _write_xlsx(result: Rows, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("alloys")

    def text(value: str) -> Cell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        cell.data_type = "s"  # or openpyxl takes a leading = for a formula
        return cell

    rows = grid_of(result)
    names, *first = islice(rows, 50)
    for number, column in enumerate(zip(names, *first, strict=True), start=1):
        longest = max(len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, 60)
    sheet.freeze_panes = "A2"
    header = [text(name) for name in names]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for number, row in enumerate(chain(first, rows), start=1):
        check_sheet_length(number)
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    book.save(path)
