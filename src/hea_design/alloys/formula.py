"""Reading formula text as alloy papers write it."""

import re
from itertools import chain

from hea_design.alloys.elements import SYMBOLS, atomic_mass, checked_symbol
from hea_design.alloys.misspelling import MISCASED, likely_formula
from hea_design.alloys.series import LARGEST_MOLAR_RATIO, member_of, values_in, variables_in
from hea_design.alloys.typography import normalized, uncited
from hea_design.errors import InputError

MAX_FORMULA_LENGTH = 500
MAX_NESTING = 8
ROUNDING_SLACK = 0.01001  # amounts this near to 100 (or to 1) are a rounded whole
_SURELY_RATIOS = 50  # amounts that sum to less are molar ratios; to more, they are percentages
_BRACKET_ADVICE = (
    "the number after a bracket may be its share or a multiplier: "
    "make the amounts sum to 100, or write each element with its own amount"
)

_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]\d\d?)?"
_PLAIN = re.compile(r"([A-Z][a-z]?)([0-9]+(?:\.[0-9]+)?)?")
_TOKEN = re.compile(rf"[\s,;-]*(?:([A-Z][a-z]?)|([(\[{{])|([)\]}}]))\s*(?:[:=]\s*)?({_NUMBER})?")
_UNIT = re.compile(
    r"[(\[]? ?(?:in )?(wt|weight|mass|(?-i:at|At|AT)|atomic|mol)"
    r"\.? ?-?(?:%|pct|per ?cent) ?[)\]]?$",
    re.IGNORECASE,
)
_ADDITION = rf"({_NUMBER}) ?([A-Z][a-z]?)"
_BALANCE = re.compile(rf"([A-Z][a-z]?)((?: ?- ?{_ADDITION})+)")
_AMOUNT_FIRST = re.compile(rf"(?:{_ADDITION} ?-? ?)+")
_NUMBERED = re.compile(r"((?:[A-Z][a-z]?){3,})[ _]([1-9]\d?)")  # `CoCrFeNi 2`
# After an alloy in molar ratios, `-Al5` may be 5 at%, and ` C` any amount.
_UNCLEAR_ADDITION = re.compile(r"(?:[A-Z][a-z]?){3,}(?:-([A-Z][a-z]?[1-9][\d.]*)| ([CNB]))")
_KIND_OF_ALLOY = re.compile(r" (?:[ER]?[HM]EA|MPEA|(?:(?:high|medium)[ -]entropy )?alloy)$")
_SAME = str.maketrans("·∙•⋅–—−‐", "....----", "_$\u200b\ufeff")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}

Amounts = dict[str, float]
_Group = list[tuple["str | _Group", float | None]]


def parse_formula(text: str) -> Amounts:
    """Amounts by atom of each element in `text`, not yet normalised."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"a formula has at most {MAX_FORMULA_LENGTH} characters, not {len(text)}")
    if amounts := _plain_amounts(text):
        return amounts
    if variables_in(text):
        return parse_formula(series_member(text, {}))
    if numbered := _NUMBERED.fullmatch(text.strip()):
        name, number = numbered.groups()
        raise InputError(f"formula {text!r}: write {name}{number}, or {name} for a sample's number")
    plain = re.sub(r"_\{([^{}]*)\}", r"\1", uncited(normalized(text)))
    plain = " ".join(re.sub(r"</?sub>", "", plain).translate(_SAME).split())
    plain = _KIND_OF_ALLOY.sub("", re.sub(r"(?<=\d),(?=\d)", ".", plain))
    unit = _UNIT.search(plain)
    body = plain[: unit.start()].rstrip(" ,") if unit else plain
    basis = unit and ("wt%" if unit[1].lower() in ("wt", "weight", "mass") else "at%")
    try:
        amounts = _amounts(body, basis)
    except InputError as error:
        likely = likely_formula(body)
        hint = f"; did you mean {likely}?" if likely != body and _parses(likely) else ""
        raise InputError(f"formula {text!r}: {error}{hint}") from None
    return weight_to_atoms(amounts) if basis == "wt%" else amounts


def series_member(text: str, values: Amounts, are_percent: bool = False) -> str:
    """One alloy of a series. A variable in per cent needs amounts that sum to 100."""
    member = member_of(text, values)
    if are_percent or max((values | values_in(text)).values()) > LARGEST_MOLAR_RATIO:
        body = _UNIT.sub("", member).strip()
        if sum(parse_formula(f"{body} at%").values()) < _SURELY_RATIOS:
            raise InputError(
                f"formula {text!r} is in molar ratios, but its variable seems to be in per cent: "
                f"write it as in (CoCrFeNi)100-xAlx, or else write {body}"
            )
    return member


def with_unit(text: str, unit: str | None) -> str:
    """A formula in the at% or wt% that its column's header states, unless it has its own."""
    return f"{text} {unit}" if unit in ("at%", "wt%") and not _UNIT.search(text) else text


def is_whole(total: float) -> bool:
    """Whether amounts with this sum are percentages or fractions of a whole."""
    return distance_from_whole(total) <= ROUNDING_SLACK


def weight_to_atoms(weights: Amounts) -> Amounts:
    """Moles of each element in the given masses."""
    return {symbol: mass / atomic_mass(checked_symbol(symbol)) for symbol, mass in weights.items()}


def _plain_amounts(text: str) -> Amounts | None:
    """The quick way through the commonest formulas: symbols and numbers, with nothing doubtful."""
    pairs = _PLAIN.findall(text)
    amounts = {symbol: float(number or 1) for symbol, number in pairs}
    is_sure = len(amounts) == len(pairs) and amounts.keys() <= SYMBOLS and not MISCASED.search(text)
    if is_sure and "".join(chain.from_iterable(pairs)) == text:
        total = sum(amounts.values())
        if total < _SURELY_RATIOS or is_whole(total):
            return amounts
    return None


def _parses(body: str) -> bool:
    try:
        return bool(_amounts(body, "at%"))
    except InputError:
        return False


def _amounts(body: str, unit: str | None) -> Amounts:
    balance = _BALANCE.fullmatch(body)
    if balance or _AMOUNT_FIRST.fullmatch(body):
        group: _Group = [(checked_symbol(s), float(n)) for n, s in re.findall(_ADDITION, body)]
        if balance:
            rest = 100 - sum(amount or 0 for _, amount in group)
            if rest <= 0:
                raise InputError(f"the additions leave no {balance[1]}")
            group.insert(0, (checked_symbol(balance[1]), rest))
        if unit is None:
            raise InputError(f"say which amounts these are, as in '{body} wt%' or '{body} at%'")
    else:
        group = _tree(body)
        _check_additions(body)
    if doubtful := MISCASED.search(body):
        raise InputError(f"{doubtful[0]} looks mistyped")
    return _best_reading(group, unit)


def _check_additions(body: str) -> None:
    """In `CoCrFeMnNi-C` or `CoCrNi(Al)`, the last part is an addition, and no equal share."""
    if unclear := _UNCLEAR_ADDITION.fullmatch(body):
        raise InputError(
            f"{unclear[1] or unclear[2]} may be an addition or a molar ratio: write the formula "
            "as (CoCrNi)95Al5 or as CoCrNiAl0.5"
        )
    parts = [
        part for part in re.split(r"(?<!\d[eE])-|[,;]|\((?=[A-Z][a-z]?\)$)", body) if part.strip()
    ]
    sizes = {part: len(re.findall("[A-Z]", part)) for part in parts}
    bare = [part for part in parts if not re.search(r"\d", part)]
    if len(parts) > 1 and max(sizes.values()) > 1 and bare:
        smallest = min(reversed(bare), key=sizes.__getitem__)
        if len(bare) > 1 or sizes[smallest] < max(sizes.values()):
            raise InputError(f"no amount is given for {smallest.strip(' )')}")


def _tree(body: str) -> _Group:
    stack: list[_Group] = [[]]
    closers: list[str] = []
    position = 0
    while position < len(body):
        token = _TOKEN.match(body, position)
        if token is None or (token[2] and token[4]):
            raise InputError(f"cannot read {body[position:]!r}")
        symbol, opening, closing, number = token.groups()
        amount = float(number) if number else None
        if symbol:
            if symbol not in SYMBOLS:
                raise InputError(f"{symbol} is not an element")
            stack[-1].append((symbol, amount))
        elif opening:
            closers.append(_CLOSERS[opening])
            stack.append([])
            if len(stack) > MAX_NESTING + 1:
                raise InputError(f"brackets nest at most {MAX_NESTING} deep")
        elif not closers or closers.pop() != closing:
            raise InputError(f"{closing} closes no bracket of its kind")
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
    symbols = [item for item, _ in group if isinstance(item, str)]
    for item, amount in group:
        if symbols.count(item) > 1:  # type: ignore[arg-type]
            raise InputError(f"{item} stands twice")
        inner = {item: 1.0} if isinstance(item, str) else _flatten(item, as_shares)
        total = sum(inner.values())
        if total == 0:
            raise InputError("a bracket holds nothing")
        scale = 1.0 if amount is None else amount / total if as_shares else amount
        for symbol, part in inner.items():
            amounts[symbol] = amounts.get(symbol, 0) + part * scale
    return amounts


def distance_from_whole(total: float) -> float:
    """How far a sum is from 100 or from 1, as a share of it."""
    return min(abs(total - 1), abs(total / 100 - 1))


def _best_reading(group: _Group, unit: str | None) -> Amounts:
    """The reading of the brackets that sums to a whole; else molar ratios, if they can be that."""
    shared, multiplied = _flatten(group, as_shares=True), _flatten(group, as_shares=False)
    # Papers nearly always mean shares, so the other reading must be clearly the better one.
    errors = [distance_from_whole(sum(amounts.values())) for amounts in (shared, multiplied)]
    best = shared if errors[0] <= errors[1] + 1e-9 else multiplied
    total = sum(best.values())
    if max(errors) <= ROUNDING_SLACK and min(errors) > 1e-9 and not _are_alike(shared, multiplied):
        raise InputError(_BRACKET_ADVICE)
    if is_whole(total):
        return best
    has_ones = any(amount in (None, 1) for _, amount in group)
    if total >= _SURELY_RATIOS or unit == "wt%" or (unit and not has_ones):
        raise InputError(f"the percentages sum to {total:g}, not 100")
    if not _are_alike(shared, multiplied):
        raise InputError(_BRACKET_ADVICE)
    return best


def _are_alike(first: Amounts, second: Amounts) -> bool:
    scale = sum(first.values()) / sum(second.values()) if any(second.values()) else 1
    return all(abs(first[symbol] - scale * second[symbol]) < 1e-9 for symbol in first)
