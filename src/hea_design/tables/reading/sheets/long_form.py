"""Tables with one value a row, and its name under a header such as `Property`."""

import re
from collections.abc import Iterator
from itertools import islice

from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, is_missing, is_number, with_unit
from hea_design.tables.reading.columns.headers import OBSERVED, meaning_of, readings, unit_in
from hea_design.tables.reading.sheets.body import SAMPLE_SIZE
from hea_design.tables.reading.sheets.header_row import HeaderRow
from hea_design.tables.reading.sheets.sheet import MAX_COLUMNS, Sheet
from hea_design.tables.reading.units import unit_named

_VALUE = r"(property |measured |mean )?(value|result|reading)|mean"
_UNIT = r"(property )?(units?|uom)"


def widened(sheet: Sheet, header: HeaderRow) -> tuple[Sheet, HeaderRow]:
    """The table with a column for each name, as any other has. Its rows keep their numbers."""
    value, unit = _index_of(header, _VALUE), _index_of(header, _UNIT)
    width = len(header.headers)

    def body() -> Iterator[list[Cell]]:
        return (row + [""] * width for at, row in sheet.filled_rows() if at > header.number)

    if value is None:
        return sheet, header
    valued = [row for row in islice(body(), SAMPLE_SIZE) if is_number(row[value])]
    others = (index for index in range(width) if index not in (value, unit))
    counts = {index: sum(_is_result(str(row[index])) for row in valued) for index in others}
    if not any(counts.values()):
        return sheet, header
    name = max(counts, key=counts.__getitem__)
    names = [n for n in dict.fromkeys(str(row[name]) for row in body()) if n]
    if setting := next((n for n in names if meaning_of(n) and not _is_result(n)), None):
        raise InputError(
            f"{setting!r} stands among the results under {header.headers[name]!r}: give it a "
            "column of its own, filled in for each result"
        )
    if len(names) + width > MAX_COLUMNS:
        raise InputError(f"{header.headers[name]!r} has more than {MAX_COLUMNS - width} names")
    usual_unit = unit_in(header.headers[value])
    kept = [index for index in range(width) if index not in (name, value, unit)]

    def rows() -> Iterator[list[Cell]]:
        for row in sheet.rows():
            cells = row + [""] * (width - len(row))
            own, cell = str(cells[name]), cells[value]
            if not own and cell != "" and len(row) - row.count("") > 1:
                raise InputError(f"the value {cell} has no {header.headers[name]!r}: fill it in")
            told = usual_unit if unit is None or is_missing(cells[unit]) else cells[unit]
            if told and is_number(cell) and (_is_result(own) or unit_named(str(told))):
                cell = with_unit(cell, str(told))
            values: list[Cell] = [cell if each == own else "" for each in names]
            yield [*(cells[index] for index in kept), *values, *cells[width:]]

    headers = [*(header.headers[index] for index in kept), *names]
    groups = [*(header.groups[index] for index in kept), *[header.groups[value]] * len(names)]
    return sheet._replace(rows=rows), header._replace(headers=headers, groups=groups)


def _is_result(name: str) -> bool:
    meaning = meaning_of(name)
    return meaning is not None and meaning.field in OBSERVED


def _index_of(header: HeaderRow, pattern: str) -> int | None:
    words = (" ".join(readings(text)[0][0]) for text in header.headers)
    return next((index for index, text in enumerate(words) if re.fullmatch(pattern, text)), None)
