"""Columns that are known by their cells: process steps or tests, under any header."""

import re
from collections.abc import Sequence
from contextlib import suppress

from hea_design.alloys import Cooling, Origin, Phase
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.elements import SYMBOLS
from hea_design.errors import InputError, Message
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.headers import SYNTHESIS, Meaning
from hea_design.tables.reading.columns.lookalikes import (
    is_about_its_row,
    is_bookkeeping,
    settings_like,
)
from hea_design.tables.reading.columns.process import DONE, NOT_DONE, route_parser
from hea_design.tables.reading.free_text import TEST_NAME, remarks_in, stated
from hea_design.tables.reading.glossary import in_english

_LONGEST_CODE = 3  # letters, as in CW and HIP
_OF_A_TEST = re.compile(r"mode|load|test|environment|tens|compr|^[tc]\W+(or )?[tc]$")
_OF_CONDITIONS = re.compile(r"(?i)\b(test(ing)?|environment)\b(?!\W*(id|no|n\w+er|name|label|lab))")
_OF_MORE_PHASES = re.compile(
    r"(?i)((second(ary)?|2nd|third|minor|other|additional|extra)[ _-]*phases?|phase[ _]*[23]"
    r"|(precipitates?|intermetallics?)([ _](phases?|type))?)( ?\((s|xrd|sem|tem)\))?"
)
_OF_A_PROCESS = re.compile(rf"{SYNTHESIS}|process|treat|step|stage|state|condition|method|tmp|^$")


def adopt(columns: Sequence[Column]) -> None:
    """Give a field to each unknown column whose cells plainly hold one."""
    for column in columns:
        cells = [str(cell) for cell in column.sample if not NOT_DONE.fullmatch(str(cell))]
        if not (column.is_unknown and column.sample and is_about_its_row(column)):
            continue
        _settle_flag(column, cells, columns)
        if not (column.is_unknown and cells and (column.holds_text or _holds_conditions(column))):
            continue
        if any(stated(cell).is_of_all_rows for cell in cells):
            continue  # it is held against every row instead
        fields = {other.field for other in columns}
        has_process = "route" in fields or any(other.is_process for other in columns)
        is_note = has_process and is_bookkeeping(column)  # it is held against the route instead
        field = _test_field(column, cells)
        if "phase" in fields and _OF_MORE_PHASES.fullmatch(column.header):
            field = "phase"
        if "phase" not in fields and _holds_diffraction(column):
            column.meaning = Meaning("phase")
            continue
        if not field and _holds_kinds_of_rolling(column, cells, fields):
            field = "roll.step"
        if not field and _holds_cooling(column, cells):
            field = "cooling"
        if not field and not is_note and _holds_routes(column, cells, "route" in fields):
            field = "route"
        if field and (field in ("route", "phase") or field not in fields):
            column.meaning, column.is_adopted = Meaning(field), True


def _settle_flag(column: Column, cells: list[str], columns: Sequence[Column]) -> None:
    """A column of yes and no, under a header such as `Compression?`."""
    tests = stated(column.header).tests
    is_told = any(
        c.field == "test" or (c.meaning and c.meaning.test == "compression") for c in columns
    )
    if len(tests) != 1 or is_told or not all(map(DONE.fullmatch, cells)):
        return
    is_plain = re.fullmatch(
        r"((is|in)[ _]?)?[a-z]+([ _]test)?\W*(y\w*/n\w*\W*)?", column.header.lower()
    )
    if is_plain and tests == {"compression"}:
        column.meaning, column.is_adopted = Meaning("test", test="compression"), True
    elif (is_plain and len(cells) < len(column.sample)) or (cells and tests == {"compression"}):
        advice = "may tell the test: write tension or compression in its cells, or give "
        column.refuse(Message(advice, column.mapped_to(IGNORE)))


def _holds_conditions(column: Column) -> bool:
    """Whether a header such as `Test conditions` has a hot or cold test among its cells."""
    is_headed_so = _OF_CONDITIONS.search(column.header.replace("_", " "))
    statements = (stated(str(cell)) for cell in column.sample) if is_headed_so else ()
    temps_c = (temp_c for each in statements for temp_c in each.test_temps_c | each.loose_temps_c)
    return not all(map(is_room_temperature, temps_c))


def _test_field(column: Column, cells: list[str]) -> str | None:
    is_headed_so = _OF_A_TEST.search(column.header.lower())
    named = {name and name.lastgroup for name in map(TEST_NAME.fullmatch, cells)}
    if None not in named and (len(named) > 1 or is_headed_so):
        return "test"
    statement = [stated(cell) for cell in cells]
    if _holds_conditions(column):
        return "test" if any(each.tests for each in statement) else "test_temp_c"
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


def _holds_kinds_of_rolling(column: Column, cells: list[str], fields: set[str]) -> bool:
    """`hot` and `cold`, under `Rolling type` or beside a bare reduction."""
    headers = "roll|work|deform|hot|cold|type" if "roll.pct" in fields else "roll"
    are_kinds = {cell.lower() for cell in cells} <= {"hot", "cold", "warm"}
    return are_kinds and bool(re.search(headers, column.header.lower()))


def _holds_diffraction(column: Column) -> bool:
    return "xrd" in column.header.lower() and column.share_read_by(Phase.parse) > 0.5


def _holds_cooling(column: Column, cells: list[str]) -> bool:
    """`AC` alone may be as-cast, and `water` may be anything."""
    is_sure = any(re.search("WQ|quench|cool", cell) for cell in cells)
    return is_sure and round(column.share_read_by(Cooling.parse) * len(column.sample)) == len(cells)


def _holds_routes(column: Column, cells: list[str], has_route: bool) -> bool:
    """Half of the cells must be routes. Codes and notes prove less, so then all must be."""
    parse, routes = route_parser(column), {}
    for cell in set(cells) - SYMBOLS:
        with suppress(InputError):
            if (route := parse(cell)).origin != Origin.UNKNOWN:
                routes[cell] = route
    has_words = any(len(in_english(cell)) > _LONGEST_CODE for cell in routes)
    is_headed_so = bool(_OF_A_PROCESS.search(column.header.lower()) or settings_like(column))
    is_bare = not any(step.settings for route in routes.values() for step in route)
    if (
        is_bare
        and not is_headed_so
        and (not has_words or (has_route and all(map(remarks_in, routes))))
    ):
        return False  # initials or a status, perhaps: they are held against the route instead
    if has_words and not is_bookkeeping(column):
        return 2 * len(routes) >= len(cells)
    return len(routes) == len(cells) and (
        has_words or any(r.steps or r.origin != Origin.CAST for r in routes.values())
    )
