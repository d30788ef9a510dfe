"""The rows under a header: which of them are data, and which are passed over."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from hea_design.alloys import Composition
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, is_missing
from hea_design.tables.reading.free_text import stated
from hea_design.tables.reading.sheets.header_row import HeaderRow
from hea_design.tables.reading.sheets.sheet import NumberedRow, Sheet

SAMPLE_SIZE = 200
_CHUNK_ROWS = 1000


class Body:
    """Iterating gives the data rows, none shorter than the header.

    `passed_over` has the numbers of the other rows, by the reason; `asides` has what they say.
    """

    def __init__(self, sheet: Sheet, header: HeaderRow) -> None:
        self._header = header
        self.passed_over: dict[str, dict[int, None]] = defaultdict(dict)
        self.asides: dict[str, str] = {}
        self.width = self._typed_width = len(header.headers)
        if (
            sheet.name
        ):  # a workbook is slow to read again, and a cell beside its table shifts nothing
            held = list(sheet.rows())
            sheet = sheet._replace(rows=lambda: held)
            self.width = self._typed_width = max(self.width, *map(_filled_width, held))
        self._sheet = sheet
        self._named_width = self.width if sheet.name else _filled_width(header.headers)
        firsts = [str(cells[0]) for _, cells in islice(self._rows(), SAMPLE_SIZE)]
        self._is_comment = _comment_pattern(firsts).match

    def __iter__(self) -> Iterator[NumberedRow]:
        repeats = [cells[: _filled_width(cells)] for _, cells in self._header.rows]
        starts = {cells[0] for cells in repeats}
        for number, cells in self._rows():
            first = cells[0]
            if first in starts and cells[: _filled_width(cells)] in repeats:
                continue
            if number in self._sheet.hidden_rows:
                self.passed_over["hidden"][number] = None
            elif isinstance(first, str) and first[:1] == "#" and self._is_comment(first):
                self.passed_over["behind a #"][number] = None
                if (statement := stated(text_of(cells))) and statement.is_all:
                    self.asides[f"row {number}"] = text_of(cells)
            elif cells.count("") == len(cells) - 1 and self._named_width > 1 and _is_prose(cells):
                self.passed_over["only a line of text"][number] = None
                self.asides[f"row {number}"] = text_of(cells)
            else:
                yield number, cells + [""] * (self.width - len(cells))

    def samples(self) -> list[list[Cell]]:
        """For each column, its first distinct cells that hold something, wherever they lie."""
        samples: list[dict[Cell, None]] = [{} for _ in range(self.width)]
        rows = iter(self)
        while chunk := [cells for _, cells in islice(rows, _CHUNK_ROWS)]:
            for sample, cells in zip(samples, zip(*chunk, strict=False), strict=False):
                if len(sample) < SAMPLE_SIZE:
                    sample.update(dict.fromkeys(cells))
        return [[c for c in islice(s, SAMPLE_SIZE) if not is_missing(c)] for s in samples]

    def is_overlong(self, cells: list[Cell]) -> bool:
        """Whether a separator too many has pushed a cell past the last header."""
        return len(cells) > self._typed_width and _filled_width(cells) > self._named_width

    def _rows(self) -> Iterator[NumberedRow]:
        return (row for row in self._sheet.filled_rows() if row[0] > self._header.number)


def text_of(cells: list[Cell]) -> str:
    """A row as one line of text."""
    return " ".join(str(cell) for cell in cells if cell != "")


def _filled_width(cells: list) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1] != ""), 0)


def _comment_pattern(firsts: list[str]) -> re.Pattern[str]:
    """`#3` is a sample's name, unless the other rows start with a plain number."""
    plain = [first for first in firsts if not first.startswith("#")]
    is_numbered = any(re.fullmatch(r"[\d.,]+", first) for first in plain)
    if not plain:
        return re.compile(r"#+(\s+\D|$)")
    return re.compile(r"#(?!N/A|[A-Z/0]+[!?])" if is_numbered else r"#(?! ?\d|N/A|[A-Z/0]+[!?])")


def _is_prose(cells: list[Cell]) -> bool:
    """Whether a row's only cell is a heading or a footnote, and no alloy or name."""
    text = text_of(cells)
    is_alloy = re.match(r"[(\[]*([A-Z][a-z][\d.]*){3}|[A-Z][a-z]?-\d", text)
    if is_alloy or not (re.search(r"\s[^\W\d_]*[a-z]{3}|[a-z]{3}:?\s", text) or stated(text)):
        return False
    try:
        return not Composition(text)
    except InputError:
        return True
