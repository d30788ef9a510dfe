"""Where a sheet's header is: below any title, and perhaps over two rows."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from hea_design.tables.reading.cells import Cell, is_number
from hea_design.tables.reading.headers import meaning_of, unit_in
from hea_design.tables.reading.units import unit_named

SEARCHED_ROWS = 30

NumberedRow = tuple[int, list[Cell]]


class HeaderRow(NamedTuple):
    """The headers, the number of the last row that they take up, and the text above them."""

    headers: list[str]
    number: int
    title: str
    known: int  # how many of the headers mean something


def find_header(rows: Sequence[NumberedRow], is_named: Callable[[str], bool]) -> HeaderRow:
    """The row, or pair of rows, in which most headers mean something or pass `is_named`."""
    texts = [[" ".join(str(cell).split()) for cell in row] for _, row in rows]
    best = HeaderRow(texts[0], rows[0][0], "", 0)

    def count(headers: list[str]) -> int:
        return sum(is_named(h) or meaning_of(h) is not None for h in set(headers) if h)

    for index, text in enumerate(texts[:SEARCHED_ROWS]):
        if best.known > 1 and sum(map(is_number, text)) > best.known:
            break  # the data have begun
        title = " ".join(cell for row in texts[:index] for cell in row if cell)
        if (known := count(text)) > best.known:
            best = HeaderRow(text, rows[index][0], title, known)
        below = texts[index + 1] if index + 1 < len(texts) else []
        if below and not any(map(is_number, below)):
            joined = _joined(text, below)
            own_cells = [b for a, b in zip_longest(text, below, fillvalue="") if b and b != a]
            only_units = own_cells and all(_is_unit(cell) for cell in own_cells)
            known = count(joined)
            if known >= best.known + (not only_units) and (only_units or known > count(below)):
                best = HeaderRow(joined, rows[index + 1][0], title, known)
    return best


def _is_unit(cell: str) -> bool:
    return cell.strip("()[]-") == "" or unit_named(cell.strip("()[]")) is not None


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Headers from two rows. A heading spans the empty cells to its right."""
    headers, heading = [], ""
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        unit = unit_named(bottom.strip("()[]")) or ""
        if top and _is_unit(bottom) and (unit_in(top) or "").endswith(unit):
            bottom = ""  # it adds nothing
        heading = top or (heading if bottom else "")
        both = heading if heading == bottom else f"{heading} {bottom}".strip()
        choices = [both, f"{bottom} ({unit_in(heading)})", bottom]
        headers.append(next(filter(meaning_of, choices), both if top else bottom))
    return headers
