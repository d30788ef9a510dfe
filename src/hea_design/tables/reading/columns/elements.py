"""Compositions that are given as one column an element."""

import math
import re
from collections.abc import Sequence
from itertools import groupby

from hea_design.alloys import Composition
from hea_design.alloys.composition import SMALLEST_AT_PCT
from hea_design.alloys.elements import ALLOYING_ELEMENTS, CARBON, DEFAULT_ELEMENTS, symbol_named
from hea_design.alloys.formula import ROUNDING_SLACK, distance_from_whole, is_whole
from hea_design.alloys.properties import ELONGATION, UTS
from hea_design.errors import InputError, Message
from hea_design.tables.reading.cells import Cell, is_number
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.headers import MEASURED, Meaning, readings
from hea_design.tables.reading.glossary import in_english
from hea_design.tables.reading.units import GRAMS

_BASES = ("at%", "wt%")
_BALANCE = re.compile(r"bal(ance)?\.?|rem(ainder)?\.?|rest|base", re.IGNORECASE)
_MASS = re.compile(
    r"(?<![a-z])(((?-i:m?g)|(?<=[(\[])g)(?! ?/)|grams?|mass|weight|weighed)"
    r"( of| in)?(?![a-z])(?!.*%)|^m(?=[_(])",
    re.IGNORECASE,
)
_OF_THE_INGOT = re.compile(
    r"total|sum|loss|ingot|button|sample|before|after|^\W*(mass|weight|charge)\W*(g\W*)?$", re.I
)
_LARGEST_RATIO_SUM = 20
_LARGEST_ADDITION = 20  # of an element that is listed beside a formula
_LEAST_COUNT = 3  # no alloy has this molar ratio of N or B
_LEAST_ADDITION_PPM = 500  # by weight, a quarter of an at% of carbon
_ROUNDING_NOISE = 1e-9


def settle_symbols(columns: Sequence[Column], rows: Sequence[list[Cell]]) -> None:
    """Decide which of the headers that spell an element are one."""
    found = [column for column in columns if column.is_element]
    doubtful = [c for c in found if not c.is_mapped and c.unit not in _BASES]
    for column in doubtful:
        is_balance = any(_BALANCE.fullmatch(str(cell)) for cell in column.sample)
        is_strain = column.field == "Ag" and _is_uniform_elongation(column, columns, rows)
        if (
            is_strain
            or column.field not in ALLOYING_ELEMENTS
            or (column.holds_text and not is_balance)
        ):
            column.meaning = None
    doubtful = [column for column in doubtful if column.is_element]
    unlikely = [column for column in doubtful if _may_be_another_thing(column, found)]
    for column in sorted(doubtful, key=lambda c: (c.field in c.header, -c.index)):
        others = [other for other in found if other is not column and other.is_element]
        # Several descriptors spoil the sum together, so each is also held against the sure ones.
        company = (others, [other for other in others if other not in unlikely])
        if re.fullmatch(r"cr[ _(%)]*(pct)?", column.header.lower()):
            is_spare = any(other.field == "Cr" for other in others) or _is_surplus(
                column, others, rows
            )
            if is_spare and "Cr" not in column.header:
                column.meaning = Meaning("cold_roll.pct", column.unit)
        elif column in unlikely and any(_is_surplus(column, some, rows) for some in company):
            column.meaning = None
        elif column in unlikely and _hold_ratios(company[1], rows):
            largest = max(column.bare_numbers(), default=0)
            if largest >= _LEAST_COUNT and column.field not in DEFAULT_ELEMENTS:
                column.meaning = None
            elif largest > 1 or (largest and _stands_apart(column, others)):
                column.refuse("may or may not be one of the molar ratios", column.field, IGNORE)
        elif others and _stands_apart(column, others) and _is_surplus(column, others, rows):
            column.refuse(
                "stands beside amounts that already make a whole", f"{column.field} at%", IGNORE
            )


def settle_masses(columns: Sequence[Column]) -> None:
    """Take the weighed elements, as `Co (g)`, where nothing else states the alloys."""
    headers = {c: in_english(c.header) for c in columns if c.is_unknown and _holds_amounts(c)}
    weighed = {c: _MASS.sub("", header) for c, header in headers.items() if _MASS.search(header)}
    symbols = {c: symbol_named(re.sub(r"[\W_]", "", rest)) for c, rest in weighed.items()}
    if sum(map(bool, symbols.values())) < 2:
        return
    is_mixed = len({"mg" in re.findall("[a-z]+", c.header) for c in weighed if symbols[c]}) > 1
    for column, symbol in symbols.items():
        if symbol and is_mixed:
            column.refuse("is one of masses in both g and mg: give them all in g")
        elif symbol:
            column.meaning, column.has_own_unit = Meaning(symbol, GRAMS), True
        elif not _OF_THE_INGOT.search(headers[column]):
            advice = "may be a part of the charge: add it to its elements' columns, or give "
            column.refuse(Message(advice, column.mapped_to(IGNORE)))


def refuse_total_mass(columns: Sequence[Column], rows: Sequence[list[Cell]]) -> None:
    """Amounts with no unit may be grams, if they sum to a `Total (g)`."""
    bare = [column for column in columns if column.is_element and not column.unit]
    for column in columns if bare else ():
        if column.is_unknown and _MASS.search(column.header) and column.bare_numbers():
            sums = [(_total(bare, row), _total([column], row)) for row in rows]
            if all(math.isclose(*pair, rel_tol=ROUNDING_SLACK) for pair in sums):
                advice = f"is the elements' sum: head them as '{bare[0].field} (g)', or as at%"
                column.refuse(advice)


def settle_basis(columns: Sequence[Column]) -> None:
    """Put the elements of each statement of the composition on one basis."""
    for group in element_groups(columns):
        stated = {column.unit: column for column in group if column.unit in _BASES}
        if len(group) == 1:
            advice = f"is the only element column: put the {group[0].field} in each formula, and "
            group[0].refuse(Message(advice, "give ", group[0].mapped_to(IGNORE)))
        elif len(stated) > 1:
            stated["wt%"].refuse("shows that both at% and wt% are given: keep one, in every header")
        for index, column in enumerate(group):
            if twin := next((c for c in group[:index] if c.field == column.field), None):
                column.refuse_as_twin(twin)
            elif column.meaning and len(stated) == 1:
                column.meaning = Meaning(column.field, next(iter(stated)))


def element_groups(columns: Sequence[Column]) -> list[list[Column]]:
    """Each statement of the composition: measured before nominal, and by atom before by weight."""
    elements = [column for column in columns if column.is_element]
    is_repeated = len({column.field for column in elements}) < len(elements)

    def rank(column: Column) -> tuple[bool, bool]:
        return (is_nominal(column), column.unit == "wt%") if is_repeated else (False, False)

    return [list(group) for _, group in groupby(sorted(elements, key=rank), rank)]


def is_nominal(column: Column) -> bool:
    """Whether its amounts are not said to be measured."""
    return not re.search(MEASURED, f"{column.group} {column.header}".lower())


def composition_of(columns: Sequence[Column], cells: list[Cell]) -> Composition | None:
    """The composition in a row's element cells, or None if they are all empty."""
    amounts, units, balance = {}, set(), []
    for column in columns:
        cell = cells[column.index]
        if cell in ("", "0", 0):
            continue
        if isinstance(cell, str) and _BALANCE.fullmatch(cell):
            balance.append(column.field)
        elif (number := column.number(cell)) and abs(number.value) > _ROUNDING_NOISE:
            if number.value < 0 or number.bound == ">" or (number.bound and number.value > 0.1):
                raise column.error(cell, "give the amount, from 0 up")
            amounts[column.field] = 0 if number.bound else number.value  # <0.01 is a trace
            units |= {number.unit, column.unit}
        elif column.unit == GRAMS and not number and str(cell) not in "-–—":
            raise column.error(cell, "give its mass, or 0")
    total = sum(amounts.values())
    if len(balance) > 1 or (balance and total >= 100):
        raise InputError("one element can be the balance, if the others sum to under 100")
    if balance:
        amounts[balance[0]] = 100 - total
    elif not total:
        return None
    elif (
        GRAMS not in units
        and not is_whole(total)
        and not _are_ratios(list(amounts.values()), units)
    ):
        named = ", ".join(symbol for symbol, amount in amounts.items() if amount)
        raise InputError(f"{named} sum to {total:g}, not to 100 or 1")
    if units >= set(_BASES):
        raise InputError("both at% and wt% are given: keep one")
    least = sum(amounts.values()) * SMALLEST_AT_PCT / 100
    amounts = {symbol: amount for symbol, amount in amounts.items() if amount >= least}
    is_by_weight = not units.isdisjoint(("wt%", GRAMS))
    return Composition.from_wt_pct(amounts) if is_by_weight else Composition(amounts)


def element_in_ppm(column: Column) -> str | None:
    """The alloying element of a user's column such as `C (ppm)`."""
    words = readings(column.header)[-1][0]
    is_ppm = column.is_unknown and any("ppm" in word for word in words)
    symbols = (symbol_named(word) for word in words if is_ppm)
    return next((symbol for symbol in symbols if symbol in DEFAULT_ELEMENTS), None)


def check_is_trace(column: Column, cell: Cell, symbol: str) -> None:
    """Refuse an amount in ppm that would change an alloy whose composition leaves it out."""
    if is_number(cell) and (ppm := column.number(cell)) and ppm.value >= _LEAST_ADDITION_PPM:
        advice = f"that is more than a trace: put the {symbol} in the composition, or give "
        raise column.error(cell, Message(advice, column.mapped_to(IGNORE)))


def _holds_amounts(column: Column) -> bool:
    return not column.sample or any(str(cell)[:1].isdigit() for cell in column.sample)


def _is_uniform_elongation(
    column: Column, columns: Sequence[Column], rows: Sequence[list[Cell]]
) -> bool:
    """ISO 6892 calls it `Ag`: it stands among the results, and no composition needs it."""
    others = [other for other in columns if other.is_element and other is not column]
    near = (other for other in columns if abs(other.index - column.index) <= 2)
    has_result = any(other.field in (UTS.column, ELONGATION.column) for other in near)
    return has_result and _is_surplus(column, others, rows)


def _are_ratios(amounts: list[float], units: set[str | None]) -> bool:
    """Molar ratios, as in Al 0.3, Co 1, Cr 1."""
    unmarked = units == {None} and 1 in amounts and sum(amounts) <= _LARGEST_RATIO_SUM
    return unmarked or "ratio" in units


def _hold_ratios(columns: Sequence[Column], rows: Sequence[list[Cell]]) -> bool:
    """Whether most rows give these elements as molar ratios."""
    amounts = [[_total([column], row) for column in columns] for row in rows]
    return len(columns) > 1 and 2 * sum(_are_ratios(each, {None}) for each in amounts) > len(rows)


def _is_miscased(column: Column, found: Sequence[Column]) -> bool:
    """Whether it is written as `y` or `PD`, where the other elements are written properly."""
    others = [other for other in found if other is not column and other.is_element]
    is_proper = [other.field in other.header for other in others if len(other.field) > 1]
    is_short = re.search(rf"\b{column.field}\b", column.header, re.IGNORECASE)
    return (
        bool(is_short)
        and column.field not in column.header
        and 2 * sum(is_proper) >= len(is_proper)
    )


def _stands_apart(column: Column, others: Sequence[Column]) -> bool:
    """Whether it lacks the unit that the other elements have, or lies away from them."""
    has_neighbour = any(abs(other.index - column.index) == 1 for other in others)
    return not has_neighbour or (not column.unit and sum(bool(c.unit) for c in others) > 1)


def _may_be_another_thing(column: Column, found: Sequence[Column]) -> bool:
    """A count `N`, a position `y`, a modulus `B`, or a volume `V` that stands apart."""
    others = [other for other in found if other is not column and other.is_element]
    if _is_miscased(column, found):
        return True
    numbers = column.bare_numbers()
    if len(column.header) > 1 and len(column.field) > 1:
        return False
    if not others:
        is_count = column.field not in DEFAULT_ELEMENTS and all(n.is_integer() for n in numbers)
        return is_count or min(numbers, default=0) > _LARGEST_ADDITION
    if column.field in DEFAULT_ELEMENTS:
        return _stands_apart(column, others) and (
            column.field != CARBON or max(numbers, default=0) > 5
        )
    return _stands_apart(column, others) or any(not 0 < number < 1 for number in numbers)


def _is_surplus(column: Column, others: list[Column], rows: Sequence[list[Cell]]) -> bool:
    """Whether the other elements make whole alloys without it, and better than with it."""
    filled = [row for row in rows if row[column.index] not in ("", "0", 0)]
    if not others or not filled:
        return not others
    totals = [(_total(others, row), _total([column], row)) for row in filled]
    needed = sum(
        is_whole(rest + own) and distance_from_whole(rest + own) <= distance_from_whole(rest)
        for rest, own in totals
    )
    if _is_miscased(column, others) and column.field != "Cr":
        return 2 * needed <= len(filled)
    return sum(is_whole(rest) for rest, _ in totals) - needed > needed


def _total(columns: Sequence[Column], cells: list[Cell]) -> float:
    try:
        return sum(n.value for column in columns if (n := column.number(cells[column.index])))
    except InputError:
        return 0
