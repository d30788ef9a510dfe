"""Reading formula text as alloy papers write it."""

import re
import unicodedata

from hea_design.alloys.elements import SYMBOLS, atomic_mass, checked_symbol
from hea_design.errors import InputError

MAX_FORMULA_LENGTH = 500
MAX_NESTING = 8
ROUNDING_SLACK = 0.01001  # amounts this near to 100 (or to 1) are a rounded whole

_NUMBER = r"\d+(?:\.\d*)?|\.\d+"
_TOKEN = re.compile(rf"[\s-]*(?:([A-Z][a-z]?)|([(\[{{])|([)\]}}]))\s*({_NUMBER})?")
_UNIT = re.compile(r"\s*\(?\s*(?:in\s+)?(wt|at|mol|mass)\.?\s*%\s*\)?$", re.IGNORECASE)
_BALANCE = re.compile(rf"([A-Z][a-z]?)((?:\s*-\s*(?:{_NUMBER})\s*[A-Z][a-z]?)+)")

Amounts = dict[str, float]
_Group = list[tuple["str | _Group", float | None]]


def parse_formula(text: str) -> Amounts:
    """Amounts by atom of each element in `text`, not yet normalised."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"a formula has at most {MAX_FORMULA_LENGTH} characters, not {len(text)}")
    plain = unicodedata.normalize("NFKC", text).strip().replace("·", ".").replace("–", "-")
    plain = re.sub(r"_\{([^{}]*)\}", r"\1", plain).replace("_", "")
    unit = _UNIT.search(plain)
    body = plain[: unit.start()] if unit else plain
    try:
        balance = _BALANCE.fullmatch(body)
        if balance and not unit:
            raise InputError("say whether the amounts are wt% or at%")
        amounts = _with_balance(*balance.groups()) if balance else _best_reading(_tree(body))
    except InputError as error:
        raise InputError(f"formula {text!r}: {error}") from None
    by_weight = unit is not None and unit[1].lower() in ("wt", "mass")
    return weight_to_atoms(amounts) if by_weight else amounts


def weight_to_atoms(weights: Amounts) -> Amounts:
    """Moles of each element in the given masses."""
    return {symbol: mass / atomic_mass(checked_symbol(symbol)) for symbol, mass in weights.items()}


def _with_balance(base: str, additions: str) -> Amounts:
    group: _Group = [
        (checked_symbol(symbol), float(amount))
        for amount, symbol in re.findall(rf"({_NUMBER})\s*([A-Z][a-z]?)", additions)
    ]
    rest = 100 - sum(amount or 0 for _, amount in group)
    if rest <= 0:
        raise InputError(f"the additions leave no {base}")
    return _flatten([(checked_symbol(base), rest), *group], as_shares=False)


def _tree(body: str) -> _Group:
    stack: list[_Group] = [[]]
    position = 0
    while position < len(body):
        token = _TOKEN.match(body, position)
        if token is None or (token[2] and token[4]):
            raise InputError(f"cannot read {body[position:]!r}")
        symbol, opening, _, number = token.groups()
        amount = float(number) if number else None
        if symbol:
            if symbol not in SYMBOLS:
                raise InputError(f"{symbol} is not an element")
            stack[-1].append((symbol, amount))
        elif opening:
            stack.append([])
            if len(stack) > MAX_NESTING + 1:
                raise InputError(f"brackets nest at most {MAX_NESTING} deep")
        elif len(stack) == 1:
            raise InputError("a bracket is closed but never opened")
        else:
            inner = stack.pop()
            stack[-1].append((inner, amount))
        position = token.end()
    if len(stack) > 1:
        raise InputError("a bracket is never closed")
    return stack[0]


def _flatten(group: _Group, as_shares: bool) -> Amounts:
    """With `as_shares`, a bracket's number is shared among its elements; else it multiplies."""
    amounts: Amounts = {}
    for item, amount in group:
        inner = {item: 1.0} if isinstance(item, str) else _flatten(item, as_shares)
        total = sum(inner.values())
        if total == 0:
            raise InputError("a bracket holds nothing")
        scale = 1.0 if amount is None else amount / total if as_shares else amount
        for symbol, part in inner.items():
            if symbol in amounts:
                raise InputError(f"{symbol} stands twice")
            amounts[symbol] = part * scale
    return amounts


def _distance_from_whole(amounts: Amounts) -> float:
    total = sum(amounts.values())
    return min(abs(total - 1), abs(total / 100 - 1))


def _best_reading(group: _Group) -> Amounts:
    shared, multiplied = _flatten(group, as_shares=True), _flatten(group, as_shares=False)
    best = min(shared, multiplied, key=_distance_from_whole)
    if _distance_from_whole(best) <= ROUNDING_SLACK:
        return best
    total = sum(best.values())
    if 50 <= total <= 150:
        raise InputError(f"the percentages sum to {total:g}, not 100")
    if shared != multiplied and len(group) > 1:
        raise InputError(
            "the number after a bracket may be its share or a multiplier: "
            "make the amounts sum to 100"
        )
    return best
