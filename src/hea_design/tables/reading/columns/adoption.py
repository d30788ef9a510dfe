"""Columns that are known by their cells: process steps or tests, under any header."""

import re
from collections.abc import Sequence
from contextlib import suppress

from hea_design.alloys import Cooling, Origin
from hea_design.alloys.elements import SYMBOLS
from hea_design.errors import InputError
from hea_design.tables.reading.columns.column import Column
from hea_design.tables.reading.columns.headers import Meaning
from hea_design.tables.reading.columns.lookalikes import (
    is_about_its_row,
    is_bookkeeping,
    settings_like,
)
from hea_design.tables.reading.columns.process import NOT_DONE, route_parser
from hea_design.tables.reading.statements import stated

_LONGEST_CODE = 3  # letters, as in CW and HIP


def adopt(columns: Sequence[Column]) -> None:
    """Give a field to each unknown column whose cells plainly hold one."""
    for column in columns:
        cells = [str(cell) for cell in column.sample if not NOT_DONE.fullmatch(str(cell))]
        if not (column.is_unknown and column.holds_text and cells and is_about_its_row(column)):
            continue
        fields = {other.field for other in columns}
        has_process = "route" in fields or any(other.is_process for other in columns)
        is_note = has_process and is_bookkeeping(column)  # it is held against the route instead
        field = _test_field(column, cells)
        if not field and _holds_cooling(column, cells):
            field = "cooling"
        if not field and not is_note and _holds_routes(column, cells):
            field = "route"
        if field and (field == "route" or field not in fields):
            column.meaning, column.is_adopted = Meaning(field), True


def _test_field(column: Column, cells: list[str]) -> str | None:
    is_headed_so = re.search("mode|load|test", column.header.lower())
    if set(cells) == {"T", "C"} or (set(cells) < {"T", "C"} and is_headed_so):
        return "test"
    statement = [stated(cell) for cell in cells]
    if not all(each.is_all and not (each.names_process or each.units) for each in statement):
        return None
    names_kind = any(each.tests for each in statement)
    for each in statement:
        is_temperature = len(each.loose) == len(each.loose_temps_c) == 1
        if not (each.names_test or (is_temperature and (is_headed_so or names_kind))):
            return None
    if names_kind:
        return "test"
    return "test_temp_c" if is_headed_so or not settings_like(column) else None


def _holds_cooling(column: Column, cells: list[str]) -> bool:
    """`AC` alone may be as-cast, and `water` may be anything."""
    is_sure = any(re.search("WQ|quench|cool", cell) for cell in cells)
    return is_sure and round(column.share_read_by(Cooling.parse) * len(column.sample)) == len(cells)


def _holds_routes(column: Column, cells: list[str]) -> bool:
    """Half of the cells must be routes. Codes and notes prove less, so then all must be."""
    parse, routes = route_parser(column), {}
    for cell in set(cells) - SYMBOLS:
        with suppress(InputError):
            if (route := parse(cell)).origin != Origin.UNKNOWN:
                routes[cell] = route
    has_words = any(len(cell) > _LONGEST_CODE for cell in routes)
    if has_words and not is_bookkeeping(column):
        return 2 * len(routes) >= len(cells)
    return len(routes) == len(cells) and (has_words or any(r.steps for r in routes.values()))
