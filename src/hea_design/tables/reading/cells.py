"""Numbers and blanks as people type them in cells."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hea_design.errors import InputError
from hea_design.tables.reading.units import unit_named

Cell = str | int | float  # text is stripped, and an empty cell is ""

_MISSING = re.compile(
    r"|[-–—−/?.]+|#?n[./]?\s?a\.?|n[./]?[dm]\.?|nan|null|none|tb[ad]|unknown|pending"
    r"|not (measured|tested|available|reported|determined|applicable)",
    re.IGNORECASE,
)
_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d{1,3})?"
_NUMBER = re.compile(
    rf"(?P<sign>>=?|≥|<=?|≤|[~≈∼]|ca\.?|approx\.?|about)?\s*(?P<digits>[+-]?{_DIGITS})\s*"
    rf"(?P<unit>[^\d\s(±+][^\d(±+]*?|N/mm2|HV[\d.,]+)??\s*"
    rf"(?:(?:±|\+/?-)\s*{_DIGITS}|\((?:±\s*)?{_DIGITS}\))?\s*(?P<last_unit>[^\d\s(±+][^\d(±+]*)?"
)
_PLAIN = re.compile(r"-?(?:0\.\d+|\d+(?:\.(?:\d{1,2}|\d{4,}))?)", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,500 and 1.500
_WITH_MARK = {
    ".": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?"),
}
_BOUNDS = {">": ">", "≥": ">", "<": "<", "≤": "<"}
_LONGEST = 60


class PerCent(float):
    """A number that its workbook shows with a per cent sign."""


class Number(NamedTuple):
    """A cell's value, with its own unit and its `>` or `<`, where it has them."""

    value: float
    unit: str | None = None
    bound: str | None = None


def is_missing(cell: Cell) -> bool:
    """Whether the cell is empty, or says that there is no value."""
    return isinstance(cell, str) and _MISSING.fullmatch(cell) is not None


def is_number(cell: Cell) -> bool:
    """Whether the cell has the form of a number."""
    return not isinstance(cell, str) or _parts(cell) is not None


def read_number(cell: Cell, decimal_mark: Callable[[], str | None]) -> Number:
    """The number in a cell. `decimal_mark` is asked only about the likes of 1,500."""
    if not isinstance(cell, str) or _PLAIN.fullmatch(cell):
        return Number(float(cell), "%" if isinstance(cell, PerCent) else None)
    digits, unit, sign = _parts(cell) or ("", None, "")
    marks = _possible_marks(digits)
    if not marks:
        raise InputError("give one number, or leave the cell empty")
    mark = marks[0]
    if _EITHER.fullmatch(digits):
        mark = decimal_mark() or ("." if "." in digits else "")
        if not mark:
            whole, part = digits.split(",")
            raise InputError(
                f"the comma can be read two ways: write {whole}{part} or {whole}.{part}"
            )
    value = float(digits.replace("," if mark == "." else ".", "").replace(",", "."))
    return Number(value, unit, _BOUNDS.get(sign[:1]))


def decimal_mark_of(cells: Iterable[Cell]) -> str | None:
    """The decimal mark that these cells prove to be in use, unless they prove none or both."""
    proven: set[str] = set()
    for cell in cells:
        if isinstance(cell, str) and ("," in cell or "." in cell) and (parts := _parts(cell)):
            marks = _possible_marks(parts[0])
            proven.update(marks if len(marks) == 1 else ())
    return proven.pop() if len(proven) == 1 else None


def _possible_marks(digits: str) -> list[str]:
    return [mark for mark, form in _WITH_MARK.items() if digits and form.fullmatch(digits)]


def _parts(cell: str) -> tuple[str, str | None, str] | None:
    """The digits, unit and leading sign of a cell, if it holds a number."""
    plain = re.sub(r"^[−–]", "-", unicodedata.normalize("NFKC", cell))
    found = len(cell) <= _LONGEST and _NUMBER.fullmatch(plain)
    if not found:
        return None
    units = {unit_named(text) for text in (found["unit"], found["last_unit"]) if text}
    if None in units or len(units) > 1:
        return None
    return re.sub(r"[ '’]", "", found["digits"]), next(iter(units), None), found["sign"] or ""
