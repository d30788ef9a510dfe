"""Which column of a table holds what."""

import re
from collections.abc import Callable, Mapping, Sequence

from hea_design.alloys import Composition, Phase, Route
from hea_design.alloys.step import STEP_NAME
from hea_design.errors import InputError
from hea_design.tables.dataset import RANGES
from hea_design.tables.phrases import bound_names
from hea_design.tables.reading.cells import Cell, is_missing
from hea_design.tables.reading.column import Column
from hea_design.tables.reading.element_columns import settle_elements
from hea_design.tables.reading.header_row import HeaderRow
from hea_design.tables.reading.headers import (
    Meaning,
    is_computed,
    looks_like_setting,
    meaning_of,
    unit_in,
)
from hea_design.tables.reading.process_columns import settle_process

COMPUTED = "computed"
SOURCES = ("source", "doi", "url", "reference")  # the first that a row has is its source
# A number other than zero, a date or a time of day; or a yes.
_SETTING_CELL = re.compile(
    r"^(?!.*\d(:\d\d|[-/.]\d+[-/.]\d)).*[1-9]|^(y|yes|true|x)$", re.IGNORECASE
)
_FIELD_HINT = (
    "use formula, route, an element such as 'Al wt%', a setting such as anneal_temp_c, "
    f"{', '.join(RANGES)}, phase, test, test_temp_c, source, or ignore"
)


def understand(
    header: HeaderRow,
    rows: Sequence[list[Cell]],
    mapping: Mapping[str, str],
    own: Sequence[str],
    decimal_mark: Callable[[], str | None],
) -> list[Column]:
    """The columns, judged by their headers and the first `rows`. `own` are the caller's fields."""
    columns = [
        Column(index, text, [r[index] for r in rows if not is_missing(r[index])], decimal_mark)
        for index, text in enumerate(header.headers)
    ]
    _name(columns, mapping, own)
    return columns


def settle(columns: list[Column], rows: Sequence[list[Cell]], title: str) -> None:
    """Resolve what the headers alone leave open, and refuse what stays unclear."""
    _set_predictions_aside(columns)
    settle_process(columns)
    settle_elements(columns, rows, title)
    _choose_formula(columns)
    _choose_route(columns)
    seen: dict[str, Column] = {}
    for column in sorted(columns, key=lambda column: not column.is_mapped):
        if not column.is_mapped and _is_only_a_namesake(column):
            column.meaning = None
        _check_plain(column)
        first = seen.setdefault(column.field, column)
        if (
            first is column
            or column.is_element
            or column.field in ("", "label", COMPUTED, *SOURCES)
        ):
            continue
        if column.is_mapped or not first.is_mapped:
            raise column.unclear(f"holds {column.field}, as {first.header!r} does", "ignore")
        column.meaning = None


def key_of(header: str) -> str:
    """A header without the differences of case and spacing."""
    return " ".join(header.split()).casefold()


def _name(columns: list[Column], mapping: Mapping[str, str], own: Sequence[str]) -> None:
    wanted = {key_of(header): field for header, field in mapping.items()}
    headers = {key_of(column.header) for column in columns}
    for header in mapping:
        if key_of(header) not in headers:
            named = ", ".join(column.header for column in columns if column.header)
            raise InputError(f"--column names {header!r}, but the columns are: {named}")
    for column in columns:
        column.is_mapped = key_of(column.header) in wanted
        name = wanted.get(key_of(column.header), column.header)
        if key_of(name) in own:
            column.meaning = Meaning(f"own:{key_of(name)}")
        elif not column.is_mapped:
            column.meaning = meaning_of(name)
        elif key_of(name) != "ignore":
            meaning = meaning_of(name)
            if meaning is None:
                raise InputError(f"--column {column.header}={name}: no such field; {_FIELD_HINT}")
            unit = unit_in(column.header)  # "Rp (GPa)=yield_mpa" is still in GPa
            keeps_unit = unit and meaning.takes(unit) and not (unit == "%" and meaning.unit)
            column.meaning = meaning._replace(unit=unit) if keeps_unit else meaning


def _set_predictions_aside(columns: list[Column]) -> None:
    """In the tool's own output, `yield_mpa` is a prediction, and must not be learned from."""
    headers = {column.header.lower() for column in columns}
    predicted = {"phase"} if "phase_probability" in headers else set()
    predicted |= {n for n in RANGES if n.count("_") == 1 and set(bound_names(n)) <= headers}
    for column in columns:
        is_map = column.field == "formula" and any(str(c).startswith('{"') for c in column.sample)
        is_own_output = predicted and (
            column.header.lower() in predicted or is_computed(column.header)
        )
        if is_map or (is_own_output and not column.is_mapped):
            column.meaning = Meaning(COMPUTED)


def _choose_formula(columns: list[Column]) -> None:
    """One column is the formula. Names, and formulas beside element columns, are labels."""
    named = [column for column in columns if column.field in ("formula", "label")]
    has_elements = any(column.is_element for column in columns)

    def rank(column: Column) -> tuple[bool, ...]:
        is_exact = column.header.lower() == "formula"
        return column.is_mapped, is_exact, _parses(column, _alloy), column.field == "formula"

    best = max(named, key=rank, default=None)
    for column in named:
        is_formula = column.field == "formula" or not has_elements or _parses(column, _alloy)
        column.meaning = Meaning("formula", column.unit) if column is best and is_formula else None


def _choose_route(columns: list[Column]) -> None:
    """Route text is the route, unless it is only a name beside columns of settings."""
    texts = [column for column in columns if column.field == "route"]
    has_settings = any(column.is_process for column in columns)
    for column in texts:
        is_sure = column.is_mapped or column.header.lower() == "route"
        if not is_sure and (has_settings or len(texts) > 1) and not _parses(column, Route):
            column.meaning = None


def _alloy(text: str) -> None:
    if len(Composition(text)) < 2:
        raise InputError("a name such as B2")


def _parses(column: Column, parse: Callable[[str], object]) -> bool:
    for cell in column.sample:
        try:
            parse(str(cell))
        except InputError:
            continue
        return True
    return False


def _is_only_a_namesake(column: Column) -> bool:
    """Whether a vague header's cells show it to mean something else, as 1, 2, 3 under `Test` do."""
    header, cells = column.header.lower(), [str(cell) for cell in column.sample]
    if header == "test":
        return bool(cells) and all(re.search(r"\d", cell) for cell in cells)
    if header.endswith("microstructure"):
        return bool(cells) and not _parses(column, Phase.parse)
    if column.field == "route" and header.endswith(("state", "condition")):
        is_process = any(STEP_NAME.search(cell) or re.search(r"\d", cell) for cell in cells)
        return bool(cells) and not is_process and not _parses(column, Route)
    return False


def _check_plain(column: Column) -> None:
    """Refuse a column that would be misread, or lost, if it were guessed at."""
    if column.meaning is None:
        is_setting = any(_SETTING_CELL.search(str(cell)) for cell in column.sample)
        if is_setting and not column.is_mapped and looks_like_setting(column.header):
            reason = "looks like an element or a process setting, but is not understood"
            raise column.unclear(reason, "anneal_temp_c", "test_temp_c", "ignore")
        return
    quantity = column.meaning.quantity
    if column.unit or not quantity or not (numbers := column.bare_numbers()):
        return
    stem = column.field.replace(".", "_").removesuffix(f"_{quantity}")
    if quantity == "h":
        raise column.unclear("has no unit", f"{stem}_h", f"{stem}_min")
    if quantity == "c" and any(round(number) % 25 == 23 or number == 77 for number in numbers):
        raise column.unclear("has no unit, and looks like kelvin", f"{stem}_k", f"{stem}_c")
    if quantity == "pct" and max(numbers) < 1:
        raise column.unclear(
            "has no unit, and looks like fractions", f"{stem}_fraction", f"{stem}_pct"
        )
