"""Columns of results, and the tests that they belong to. One row may hold several tests."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hea_design.alloys import Condition, Route
from hea_design.alloys.properties import APART_FROM_TEST, ELONGATION, PROPERTIES, RANGES, TESTED
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.headers import OBSERVED, Meaning, is_mean
from hea_design.tables.reading.free_text import Statement

_ROOM_C = Condition().test_temp_c


class Test(NamedTuple):
    """What the headers of some results say of them. None leaves it to the row."""

    test: str | None = None
    test_temp_c: float | None = None
    route: Route | None = None

    def __str__(self) -> str:
        temp = None if self.test_temp_c is None else f"at {self.test_temp_c:g}C"
        return " ".join(str(part) for part in (self.route, self.test, temp) if part)


def settle_results(columns: Sequence[Column], headings: Iterable[Statement]) -> None:
    """Put each result with its test, and refuse two columns for one result."""
    has_process = any(column.is_process or column.field == "route" for column in columns)
    for column in columns:
        if column.meaning and column.meaning.route and has_process and not column.is_mapped:
            column.refuse(
                f"is for {column.meaning.route}, but each row has a process of its own",
                IGNORE,
                column.field,
            )
        elif column.meaning and has_process:
            column.meaning = column.meaning._replace(route=None)
    tested = [column for column in columns if column.field in TESTED]
    if all(_test_of(column).test != "compression" for column in tested):
        for column in tested:  # "Tensile strength" is a name, whatever the test
            if (
                column.meaning
                and column.field == "uts_mpa"
                and "tension" not in column.group.lower()
            ):
                column.meaning = column.meaning._replace(test=None)
    fields = {column.field for column in columns}
    if "test_temp_c" not in fields and any(
        s.tests and s.test_temps_c - {_ROOM_C} for s in headings
    ):
        for column in columns:  # a title such as "Compression at 800 °C" is not about hardness
            if column.meaning and column.field in APART_FROM_TEST and _test_of(column) == Test():
                column.meaning = column.meaning._replace(test_temp_c=_ROOM_C)
    for part in ("test", "test_temp_c"):
        _complete([column for column in tested if column.sample], part, part in fields)
    for results in tests_of(columns).values():
        for repeats in results.values():
            _choose([c for c in repeats if not (c.is_adopted or c.names_its_class)])


def settle_iso_elongation(columns: Sequence[Column]) -> None:
    """Beside `Rm` or `Rp0.2`, `A (%)` is the elongation, as in ISO 6892."""
    is_iso = any(c.field in TESTED and re.match("R[mp]", c.header) for c in columns)
    if is_iso and all(column.field != ELONGATION.column for column in columns):
        for column in columns:
            if column.is_unknown and re.fullmatch(r"A\W*%\W*", column.header):
                column.meaning, column.has_own_unit = Meaning(ELONGATION.column, "%"), True


def tests_of(columns: Sequence[Column]) -> dict[Test, dict[str, list[Column]]]:
    """For each test, the columns of each of its fields. Several columns are repeats."""
    tests: dict[Test, dict[str, list[Column]]] = defaultdict(lambda: defaultdict(list))
    for column in sorted(columns, key=lambda c: (c.field not in TESTED, c.field not in PROPERTIES)):
        if column.field not in OBSERVED:
            continue
        own = _test_of(column)
        # Hardness belongs to any test at its temperature, and a structure to any on its route.
        shared = (
            test
            for test in tests
            if column.field not in TESTED and test.route == own.route
            if column.field not in PROPERTIES or test.test_temp_c == own.test_temp_c
        )
        tests[next(shared, own)][column.field].append(column)
    return tests


def _test_of(column: Column) -> Test:
    meaning = column.meaning
    return Test(meaning.test, meaning.test_temp_c, meaning.route) if meaning else Test()


def _complete(tested: list[Column], part: str, has_column: bool) -> None:
    """Settle the test, or its temperature, of the results whose headers leave it out."""
    silent = [c for c in tested if c.meaning and getattr(_test_of(c), part) is None]
    told = [c for c in tested if c.meaning and c not in silent]
    statement = list(dict.fromkeys(getattr(_test_of(column), part) for column in told))
    if not statement or {c.field for c in silent} & {c.field for c in told}:
        return  # `YS` beside `YS at 800C` is the usual test
    for column in silent:
        assert column.meaning
        if len(statement) == 1 and (part == "test" or (statement[0] == _ROOM_C and not has_column)):
            column.meaning = column.meaning._replace(**{part: statement[0]})
        elif not has_column:
            options = (
                statement
                if part == "test"
                else [f"{t:g}C" for t in dict.fromkeys([*statement, _ROOM_C])]
            )
            word = "in" if part == "test" else "at"
            column.refuse(
                f"does not say how it was tested, as {told[0].header!r} does",
                *(f"{column.field} {word} {option}" for option in options),
            )


def _choose(repeats: list[Column]) -> None:
    """Keep the mapped column, the filled one or the mean. Numbered repeats are all kept."""
    kept = [c for c in repeats if c.is_mapped] or [c for c in repeats if c.sample] or repeats[:1]
    numbered = _numbered([column for column in repeats if column.field in RANGES])
    summaries = [c for c in kept if is_mean(c.header) or (numbered and c not in numbered)]
    if len(summaries) == 1 and len(kept) > 1 and len(numbered) + 1 >= len(kept):
        kept = summaries
    for column in repeats:
        if column not in kept:
            column.meaning, column.is_mapped = None, True
        elif column is not kept[0] and not set(kept) <= set(numbered):
            column.refuse_as_twin(kept[0])


def _numbered(columns: list[Column]) -> list[Column]:
    """Those whose headers differ only by counting from 1, as `HV1`, `HV2` and `HV3` do."""
    series: dict[str, dict[int, Column]] = defaultdict(dict)
    for column in columns:
        for number in re.finditer(r"\d+", column.header):
            rest = column.header[: number.start()] + column.header[number.end() :]
            series[rest][int(number[0])] = column
    counted = (s for s in series.values() if len(s) > 1 and sorted(s) == [*range(1, len(s) + 1)])
    return list(max(counted, key=len, default={}).values())
