"""Tables with one value a row, and its name under a header such as `Property`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from hea_design.alloys.typography import normalized
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, is_missing, is_number, with_unit
from hea_design.tables.reading.columns.headers import is_result, meaning_of, readings, unit_in
from hea_design.tables.reading.sheets.body import SAMPLE_SIZE
from hea_design.tables.reading.sheets.header_row import HeaderRow
from hea_design.tables.reading.sheets.sheet import MAX_COLUMNS, Sheet
from hea_design.tables.reading.units import unit_named
from hea_design.tables.sameness import name_key

_VALUE = r"(property |measured |mean )?(value|result|reading)( si)?|mean"
_UNIT = r"(property )?(units?|uom)( si)?"
_OF_ONE_VALUE = re.compile(
    r"(?i)\b(sd|std\w*|err\w*|uncertainty|notes?|comments?|remarks?|date)\b|±"
)


def widened(sheet: Sheet, header: HeaderRow) -> tuple[Sheet, HeaderRow]:
    """The table with a column for each name, and each specimen in the first of its rows."""
    value, unit = _index_of(header, _VALUE), _index_of(header, _UNIT)
    width = len(header.headers)

    def body() -> Iterator[list[Cell]]:
        return (row + [""] * width for at, row in sheet.filled_rows() if at > header.number)

    if value is None:
        return sheet, header
    valued = [row for row in islice(body(), SAMPLE_SIZE) if is_number(row[value])]
    others = (index for index in range(width) if index not in (value, unit))
    counts = {index: sum(is_result(str(row[index])) for row in valued) for index in others}
    if not any(counts.values()):
        return sheet, header
    name = max(counts, key=counts.__getitem__)
    spellings = {_key(row[name]): normalized(str(row[name])) for row in body() if row[name] != ""}
    spellings.pop(_key(header.headers[name]), None)
    names = list(spellings.values())
    if setting := next((n for n in names if meaning_of(n) and not is_result(n)), None):
        raise InputError(
            f"{setting!r} stands among the results under {header.headers[name]!r}: give it a "
            "column of its own, filled in for each result"
        )
    if len(names) + width > MAX_COLUMNS:
        raise InputError(f"{header.headers[name]!r} has more than {MAX_COLUMNS - width} names")
    usual_unit = unit_in(header.headers[value])
    kept = [index for index in range(width) if index not in (name, value, unit)]

    remarks = [index for index in kept if _OF_ONE_VALUE.search(header.headers[index])]

    def value_in(cells: list[Cell]) -> Cell:
        told = usual_unit if unit is None or is_missing(cells[unit]) else cells[unit]
        is_known = told and (is_result(str(cells[name])) or unit_named(str(told)))
        is_bare = is_known and is_number(cells[value])
        return with_unit(cells[value], str(told)) if is_bare else cells[value]

    rows: list[list[Cell]] = []
    specimens: dict[tuple[Cell, ...], list[list[Cell]]] = defaultdict(list)
    counted = Counter[tuple[Cell, ...]]()
    for number, row in enumerate(sheet.rows(), start=1):
        cells = row + [""] * (width - len(row))
        own = spellings.get(_key(cells[name]), "")
        wide = [*(cells[index] for index in kept), *[""] * len(names)]
        if number <= header.number or cells[name] == header.headers[name]:
            rows.append([])
            continue
        rows.append(wide)
        wide += cells[width:]
        if not own and cells[value] != "" and len(row) - row.count("") > 1:
            raise InputError(f"row {number} has no {header.headers[name]!r}: fill it in")
        if own and number not in sheet.hidden_rows:
            # The nth value of each name belongs to the nth specimen.
            key = tuple(_key(cells[index]) for index in kept if index not in remarks)
            if counted[*key, own] == len(specimens[key]):
                specimens[key].append(wide)
            else:
                rows[-1], wide = [], specimens[key][counted[*key, own]]
                for index in remarks:
                    _add_remark(wide, kept.index(index), cells[index])
            counted[*key, own] += 1
            wide[len(kept) + names.index(own)] = value_in(cells)

    headers = [*(header.headers[index] for index in kept), *names]
    groups = [*(header.groups[index] for index in kept), *[header.groups[value]] * len(names)]
    return sheet._replace(rows=lambda: rows), header._replace(headers=headers, groups=groups)


def _key(cell: Cell) -> str:
    return name_key(normalized(str(cell)))


def _add_remark(row: list[Cell], index: int, remark: Cell) -> None:
    if remark not in ("", row[index]):
        row[index] = remark if row[index] == "" else f"{row[index]}; {remark}"


def _index_of(header: HeaderRow, pattern: str) -> int | None:
    words = (" ".join(readings(text)[0][0]) for text in header.headers)
    return next((index for index, text in enumerate(words) if re.fullmatch(pattern, text)), None)
