"""Where a sheet's header is: below any title, and perhaps with groups above or units below."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.alloys.properties import APART_FROM_TEST, RANGES
from hea_design.tables.reading.cells import Cell, is_number
from hea_design.tables.reading.columns.headers import NOT_MEASURED, is_result, meaning_of, unit_in
from hea_design.tables.reading.free_text import stated
from hea_design.tables.reading.sheets.nested_header import NAMES_A_SETTING, flattened, is_time
from hea_design.tables.reading.sheets.sheet import NumberedRow, Spanned
from hea_design.tables.reading.units import GRAMS, unit_named

SEARCHED_ROWS = 30
_MOST_ROWS = 5  # of a header
_FORMULA = re.compile(rf"(?:(?:{'|'.join(PAPER_ELEMENTS)})[\d.]*){{3,}}")
_PART_OF_RESULT = re.compile(
    r"(mean|av[eg]\w*|s\.?d|st\w*\.?( dev\w*)?|err\w*|±|rt|n|count|size|min|max)\.?", re.I
)


class HeaderRow(NamedTuple):
    """The headers, with the heading above each, and the text above them all."""

    headers: list[str]
    groups: list[str]
    rows: Sequence[NumberedRow]  # those that the headers take up
    title: str = ""
    known: int = 0  # how many of the headers mean something

    @property
    def number(self) -> int:
        """The number of its last row."""
        return self.rows[-1][0]


def find_header(rows: Sequence[NumberedRow], is_named: Callable[[str], bool]) -> HeaderRow:
    """The row, or run of rows, in which most headers mean something or pass `is_named`."""
    texts = [[_text(cell) for cell in row] for _, row in rows]
    best, first = HeaderRow(texts[0], [""] * len(texts[0]), rows[:1]), 0

    def count(headers: list[str]) -> int:
        return sum(is_named(h) or meaning_of(h) is not None for h in set(headers) if h)

    def holds_data(text: list[str]) -> bool:
        amounts = sum(a in PAPER_ELEMENTS and is_number(b) for a, b in pairwise(text))
        return amounts > 2 or any(_FORMULA.fullmatch(cell) for cell in text)

    for index, text in enumerate(texts[:SEARCHED_ROWS]):
        if best.known > 1 and (sum(map(is_number, text)) > best.known or holds_data(text)):
            break
        if holds_data(text):
            continue
        if (known := count(text)) > best.known:
            best, first = (
                HeaderRow(text, [""] * len(text), rows[index : index + 1], "", known),
                index,
            )
        below = texts[index + 1] if index + 1 < len(texts) else []
        are_parts = _are_parts_of_results(text, below)
        if are_parts or (below and not any(map(is_number, below)) and not holds_data(below)):
            joined, groups = _joined(text, below)
            only_units = are_parts or _are_units(text, below)
            known = count(joined)
            is_weighed = only_units and GRAMS in (cell.strip("()[]") for cell in below)
            known = max(known, count(text)) if are_parts or is_weighed else known
            if known >= best.known + (not only_units) and (only_units or known > count(below)):
                best, first = HeaderRow(joined, groups, rows[index : index + 2], "", known), index
    last = first + len(best.rows)
    if len(best.rows) > 1 and last < len(texts) and _are_units(best.headers, texts[last]):
        headers, _ = _joined(best.headers, texts[last])
        best = HeaderRow(headers, best.groups, [*best.rows, rows[last]], "", count(headers))
    while (
        first
        and rows[first - 1][0] == rows[first][0] - 1
        and _is_groups(texts[first - 1], best.headers)
    ):
        first -= 1
        headers, outer = _joined(texts[first], best.headers, keep_names=True)
        groups = [f"{a} {b}".strip() for a, b in zip_longest(outer, best.groups, fillvalue="")]
        best = HeaderRow(headers, groups, [rows[first], *best.rows], "", count(headers))
    if nested := _nested_rows(texts, first, len(best.rows), best.headers):
        headers, groups = flattened(texts[nested])
        if any(map(is_result, headers)):
            best, first = HeaderRow(headers, groups, rows[nested], "", count(headers)), nested.start
    for text in texts[:first]:  # as in a saved pivot table
        for index, (cell, header) in enumerate(zip(text, best.headers, strict=False)):
            if not header and (meaning := meaning_of(cell)) and meaning.field in RANGES:
                best.headers[index] = cell
    return best._replace(title="\n".join(" ".join(filter(None, text)) for text in texts[:first]))


def _nested_rows(
    texts: list[list[str]], first: int, count: int, headers: list[str]
) -> slice | None:
    """The rows of a header that goes on below those found, or that has temperatures inside it.

    Under such a header, the cell of the alloys' names is empty, and then filled.
    """
    fields = [meaning.field if (meaning := meaning_of(header)) else "" for header in headers]
    name = next((at for at, field in enumerate(fields) if field in ("formula", "label")), None)
    if name is None:
        return None
    blanks: tuple[list[str], ...] = ([], [""], [headers[name]])  # a merged cell repeats its text
    named = (
        at for at in range(first + count, len(texts)) if texts[at][name : name + 1] not in blanks
    )
    end = next(named, first)
    below = [cell for text in texts[first + count : end] for cell in text if cell]
    below = [cell for cell in below if cell not in texts[first]]
    inside = [stated(cell) for text in texts[first : end - 1] for cell in text]
    is_nested = any(not is_number(cell) or stated(cell) for cell in below) or any(
        each.is_all and (each.loose_temps_c or each.test_temps_c) for each in inside
    )
    is_nested |= bool(below) and any(map(NAMES_A_SETTING.search, texts[end - 2]))
    is_nested = (is_nested and end - first > 2) or any(map(is_time, texts[end - 1]))
    return slice(first, end) if is_nested and 1 < end - first <= _MOST_ROWS else None


def _text(cell: Cell) -> str:
    return cell if isinstance(cell, Spanned) else " ".join(str(cell).split())


def _is_unit(cell: str) -> bool:
    return cell.strip("()[]-") in ("", GRAMS) or unit_named(cell.strip("()[]")) is not None


def _are_units(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row holds units. A user's own column may have one that is not known."""
    pairs = [(a, b) for a, b in zip_longest(upper, lower, fillvalue="") if b and b != a]
    others = [top for top, bottom in pairs if not _is_unit(bottom)]
    if not others:
        return bool(pairs)
    has_known = any(meaning_of(top) and b.strip("()[]-") and _is_unit(b) for top, b in pairs)
    return has_known and all(top and not meaning_of(top) for top in others)


def _are_parts_of_results(upper: list[str], lower: list[str]) -> bool:
    """Whether the lower row divides results, as `RT, 800 °C`, `Mean, SD` or `1, 2, 3` do."""
    heading, is_divided = "", False
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        is_continued, heading = top in ("", heading), top or heading
        if bottom == top or _is_unit(bottom) or (not heading and meaning_of(bottom)):
            continue
        meaning = meaning_of(heading)
        is_part = is_number(bottom) or _PART_OF_RESULT.fullmatch(bottom)
        if not (meaning and meaning.field in RANGES and is_part):
            return False
        is_divided |= is_continued
    return is_divided


def _is_groups(text: list[str], headers: list[str]) -> bool:
    """Headings stand apart over their columns, or beside the headers that the rows below lack.

    A title, or a key with its value, has no gaps.
    """
    filled = [index for index, cell in enumerate(text) if cell]
    is_beside_headers = len(filled) > 1 and any(
        meaning_of(cell) and header in ("", cell)
        for cell, header in zip(text, headers, strict=False)
    )
    return (filled[-1] >= len(filled) or is_beside_headers) and not any(
        is_number(text[i]) and text[i].isdigit() for i in filled
    )


def _joined(
    upper: list[str], lower: list[str], keep_names: bool = False
) -> tuple[list[str], list[str]]:
    """Headers from two rows, and the heading of each where its header does not tell all of it.

    A heading spans its merged cells or, where nothing is merged, the empty cells to its right.
    """
    headers, groups, heading = [], [], ""
    has_merges, repeated = any(isinstance(cell, Spanned) for cell in upper), Counter(lower)
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        unit = unit_named(bottom.strip("()[]")) or bottom.strip("()[]-")
        if top and _is_unit(bottom) and (unit_in(top) or "").endswith(unit):
            bottom = ""  # it adds nothing
        is_spanned = isinstance(top, Spanned) if has_merges else bool(bottom)
        heading = top or (heading if is_spanned else "")
        both = heading if heading == bottom else f"{heading} {bottom}".strip()
        alone = meaning_of(bottom)
        is_beside = not top and alone and alone.field in APART_FROM_TEST and not has_merges
        if is_beside and re.search("tens|compress", heading.lower()):
            both = bottom
        is_needed = bottom and (
            repeated[bottom] > 1 or NOT_MEASURED.search(heading) or is_number(bottom)
        )
        choices = (
            [both] if is_needed and heading else [both, f"{bottom} ({unit_in(heading)})", bottom]
        )
        fallback = both if is_needed or (top and not (keep_names and bottom)) else bottom
        if is_needed and alone and not NOT_MEASURED.search(heading) and not meaning_of(both):
            fallback = bottom
        header = next(filter(meaning_of, choices), both if unit == GRAMS else fallback)
        headers.append(header if bottom or top else "")
        groups.append("" if header == both and both != bottom else heading)
    return headers, groups
