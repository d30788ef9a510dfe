"""Formulas with a variable, as papers name a series: `AlxCoCrFeNi`, `Fe80-xMnxCo10Cr10`."""

import re
from collections.abc import Mapping

from hea_design.alloys.elements import SYMBOLS
from hea_design.alloys.typography import normalized
from hea_design.errors import InputError

VARIABLES = ("x", "y", "z")
LARGEST_MOLAR_RATIO = 3  # a larger x is a percentage, in a formula that may not show it
_NUMBER = r"\d+(?:\.\d+)?"
_TERM = rf"({_NUMBER})?([xyz])(?:/([1-9]))?"
_SUM = rf"(?:{_NUMBER}[-+])?{_TERM}(?:[-+]{_TERM}(?![A-Z][a-z]?-))*"
_AMOUNT = re.compile(rf"\({_SUM}\)|\{{{_SUM}\}}|{_SUM}")
_VALUE = re.compile(rf"[ ,;(]*\b([xyz]) ?= ?({_NUMBER}) ?\)?")


def variables_in(text: str) -> set[str]:
    """The letters that stand for amounts; none if the text is no formula."""
    if not re.search("[xyzₓ]", text):
        return set()
    body = _plain(_VALUE.sub("", text))
    symbols = re.findall(r"[A-Z][a-w]?|[a-w]+", re.sub(r"\W*(at|wt)\W*%\W*$", "", body))
    is_formula = len(symbols) > 1 and SYMBOLS.issuperset(symbols) and "Dy" not in body
    return set(re.findall("[xyz]", body)) if is_formula else set()


def values_in(text: str) -> dict[str, float]:
    """What a formula such as `AlxCoCrFeNi (x = 0.3)` says of its variables."""
    return {letter: float(value) for letter, value in _VALUE.findall(text)}


def member_of(text: str, values: Mapping[str, float]) -> str:
    """The formula with numbers in place of its variables."""
    values = {**values, **values_in(text)}
    if lacking := sorted(variables_in(text) - values.keys()):
        raise InputError(
            f"formula {text!r}: {lacking[0]} has no value: add ({lacking[0]} = 0.3) to it or, in "
            f"a table, fill in a column headed {lacking[0]}"
        )

    def worked_out(amount: re.Match[str]) -> str:
        total = 0.0
        for sign, term in re.findall(r"([-+]?)([^-+(){}]+)", amount[0]):
            part = re.fullmatch(_TERM, term)
            size = float(part[1] or 1) * values[part[2]] / int(part[3] or 1) if part else term
            total += float(f"{sign}{size}")
        if round(total, 8) < 0:
            raise InputError(f"formula {text!r}: {amount[0]} comes to less than nothing")
        return f"{abs(total):.8f}".rstrip("0").rstrip(".")

    return _AMOUNT.sub(worked_out, _plain(_VALUE.sub("", text)))


def _plain(text: str) -> str:
    text = normalized(text).translate(str.maketrans("−–ₓ₋", "--x-", "_$"))
    return re.sub(r" ?([-+]) ?", r"\1", text)
