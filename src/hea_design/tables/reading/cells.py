"""Numbers and blanks as people type them in cells."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hea_design.alloys.typography import normalized, uncited
from hea_design.errors import InputError
from hea_design.tables.reading.units import unit_named

Cell = str | int | float  # text is stripped, and an empty cell is ""

_MISSING = re.compile(
    r"|[-–—−/?.]+|#?n[./]?\s?a\.?|n[./]?[dm]\.?|nan|null|none|tb[ad]|unknown|pending"
    r"|not (measured|tested|available|reported|determined|applicable|specified|given)",
    re.IGNORECASE,
)
_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)(?:[eE][+-]?\d{1,3})?"
_ABOVE = r">=?|≥|over|above|(?:more|greater) than|at least|exceed(?:s|ed)"
_BELOW = r"<=?|≤|under|below|less than|at most|up to"
_ABOUT = r"[~≈∼]|ca\.?|approx\.?|about"
_NUMBER = re.compile(
    rf"(?P<sign>(?i:{_ABOVE}|{_BELOW}|{_ABOUT}))?\s*(?P<digits>[+-]?{_DIGITS})\s*"
    rf"(?P<unit>[^\d\s(±+][^\d(±+]*?|N/mm2|HV[\d.,]+)??\s*"
    rf"(?:(?:±|\+/?-)\s*{_DIGITS}|\((?:±\s*)?{_DIGITS}\))?\s*(?P<last_unit>[^\d\s(±+][^\d(±+]*)?"
)
_PLAIN = re.compile(r"-?(?:0\.\d+|\d+(?:\.(?:\d{1,2}|\d{4,}))?)", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,500 and 1.500
_WITH_MARK = {
    ".": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?"),
}
_HOURS_AND_MINUTES = re.compile(
    r"(?:(?P<days>\d+) days?,? )?"
    r"(?:(\d+) ?h(?:ours?|rs?)? ?(?:and )?(\d\d?) ?min(?:ute)?s?|(\d+):([0-5]\d):00)",
    re.IGNORECASE,
)
_POWER_OF_TEN = re.compile(r"(?<=\d)\s*[×x·]\s*10([⁻⁰¹²³⁴-⁹]+)")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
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
    digits, unit, bound = _parts(cell) or ("", None, None)
    marks = _possible_marks(digits)
    if not marks:
        advice = "write it as 1h 30min" if re.fullmatch(r"\d+:\d\d", cell) else ""
        raise InputError(advice or "give one number, or leave the cell empty")
    mark = marks[0]
    if _EITHER.fullmatch(digits):
        mark = decimal_mark() or ("." if "." in digits else "")
        if not mark:
            whole, part = digits.split(",")
            raise InputError(
                f"the comma can be read two ways: write {whole}{part} or {whole}.{part}"
            )
    value = float(digits.replace("," if mark == "." else ".", "").replace(",", "."))
    return Number(value, unit, bound)


def number_text(value: float) -> str:
    """A number as text that cannot be read in two ways, as 1.125 could."""
    text = f"{value:.12g}"
    return f"{text}0" if _EITHER.fullmatch(text) else text


def with_unit(cell: Cell, unit: str) -> Cell:
    """A number's cell with this unit, unless it has one of its own."""
    if read_number(cell, lambda: ".").unit:
        return cell
    return f"{cell if isinstance(cell, str) else number_text(cell)} {unit}"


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


def _parts(cell: str) -> tuple[str, str | None, str | None] | None:
    """The digits, unit and bound of a cell, if it holds a number."""
    if len(cell) > _LONGEST:
        return None
    plain = _POWER_OF_TEN.sub(lambda power: "e" + power[1].translate(_LOWERED), cell)
    if re.search("[⁰¹²³⁴-⁹]", plain) and re.match(r"10\D", plain):
        return None  # a power or a footnote
    plain = re.sub(r"^[−–]", "-", uncited(normalized(plain))).rstrip("* ")
    if time := _HOURS_AND_MINUTES.fullmatch(plain):
        hours = 24 * int(time["days"] or 0) + int(time[2] or time[4])
        return str(60 * hours + int(time[3] or time[5])), "min", None
    found = _NUMBER.fullmatch(re.sub(r"^(.*\d)\s*\+$", r">\1", plain))
    if not found:
        return None
    units = {unit_named(text) for text in (found["unit"], found["last_unit"]) if text}
    if None in units or len(units) > 1:
        return None
    sign = (found["sign"] or "").lower()
    bound = ">" if re.fullmatch(_ABOVE, sign) else "<" if re.fullmatch(_BELOW, sign) else None
    return re.sub(r"[ '’]", "", found["digits"]), next(iter(units), None), bound
