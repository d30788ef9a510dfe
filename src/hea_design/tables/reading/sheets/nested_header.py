"""A header of three rows or more, in which results are divided by their tests and treatments."""

import re
from collections.abc import Sequence

from hea_design.alloys.step import HEAT_TREATMENTS, STEP_NAME, StepKind
from hea_design.tables.reading.cells import is_number
from hea_design.tables.reading.columns.headers import NOT_MEASURED, is_result, meaning_of, unit_in
from hea_design.tables.reading.columns.process import LOWEST_HOMOGENIZING_C
from hea_design.tables.reading.free_text import stated
from hea_design.tables.reading.sheets.sheet import Spanned

NAMES_A_SETTING = re.compile(r"(?i)temp|time|duration|^t\b")
_COOLEST_TREATMENT_C = 100


def flattened(rows: Sequence[list[str]]) -> tuple[list[str], list[str]]:
    """One header for each column, and what stands above it without being a part of it."""
    headers, groups = [], []
    for path in _paths(rows):
        parts = _in_words(path, rows)
        last = next((at for at, part in enumerate(parts) if is_result(part)), len(parts) - 1)
        if any(NOT_MEASURED.search(part) for part in parts):
            last = 0
        start = next((at for at in range(last + 1) if meaning_of(" ".join(parts[at:]))), 0)
        headers.append(" ".join(parts[start:]))
        groups.append(" ".join(parts[:start]))
    return headers, groups


def is_time(text: str) -> bool:
    """Whether a heading is a time and no more, as `10 h` is."""
    return is_number(text) and [name for name, _ in stated(text).loose] == ["time_h"]


def _paths(rows: Sequence[list[str]]) -> list[dict[int, str]]:
    """For each column, the headings over it by their row.

    A heading spans its merged cells or, where nothing is merged, the empty cells to its right,
    as far as the heading above it does.
    """
    has_merges = any(isinstance(cell, Spanned) for row in rows for cell in row)
    paths: list[dict[int, str]] = []
    for index in range(max(map(len, rows))):
        cells = [row[index] if index < len(row) else "" for row in rows]
        path, left = dict[int, str](), paths[-1] if paths else {}
        for level, cell in enumerate(cells):
            is_open = not has_merges and not any(cells[: level + 1]) and any(cells[level:])
            text = left.get(level) if isinstance(cell, Spanned) or is_open else cell
            if text and text not in path.values():
                path[level] = text
        paths.append(path)
    return paths


def _in_words(path: dict[int, str], rows: Sequence[list[str]]) -> list[str]:
    """The headings, with each temperature or time said to be of its test or of its step."""
    parts: list[str] = []
    for level, text in path.items():
        statement = stated(text)
        temps_c = statement.loose_temps_c | statement.test_temps_c
        is_setting = is_number(text) or (temps_c and statement.is_all and not statement.steps)
        if is_setting and parts and NAMES_A_SETTING.search(parts[-1]):
            text = _with_its_name(parts.pop(), text)
        elif is_time(text) and parts and len(STEP_NAME.findall(parts[-1])) == 1:
            name = parts.pop()
            text = f"{stated(name).without('value', 'step')} {_with_its_name(name, text)}".strip()
        elif is_setting and temps_c and not statement.tests:
            above = [StepKind.parse(n) for part in parts for n in STEP_NAME.findall(part)]
            is_open = above and above[-1] in HEAT_TREATMENTS and not _has_heat(" ".join(parts))
            if len(statement.loose) > len(temps_c):
                text = text if is_open else f"annealed {text}"
            elif is_open and not _are_of_tests(rows[level], above[-1]):
                at = max(at for at, part in enumerate(parts) if STEP_NAME.search(part))
                parts[at], text = f"{parts[at]} {text}", ""
            elif _are_of_tests(rows[level], None) or above:
                text = f"tested at {text}"
        parts += [text] * bool(text)
    return parts


def _with_its_name(name: str, value: str) -> str:
    """`after age 700 °C 2 h`, for `2` under `Ageing time at 700 °C (h)`."""
    statement = stated(name)
    if value[-1].isdigit() and (unit := unit_in(statement.without("value"))):
        value = f"{value} {unit.upper() if unit in 'ckf' else unit}"
    step = STEP_NAME.search(name)
    if not step or statement.names_test:
        return f"tested at {value}" if "time" not in name.lower() else f"{name} {value}"
    others = (token[0] for token in statement.tokens if token["value"])
    is_skipped = re.match(r"0+ ?[a-z]", value)  # a series starts at 0 h
    return "" if is_skipped else " ".join(["after", StepKind.parse(step[0]), *others, value])


def _has_heat(text: str) -> bool:
    return any(step.temp_c for step in stated(text).steps)


def _are_of_tests(row: list[str], step: StepKind | None) -> bool:
    """Whether a row of temperatures has one that is too low for this treatment."""
    least_c = LOWEST_HOMOGENIZING_C if step == StepKind.HOMOGENIZE else _COOLEST_TREATMENT_C
    statements = map(stated, row)
    return any(t < least_c for each in statements for t in each.loose_temps_c | each.test_temps_c)
