"""What an alloy is made of."""

import math
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property

from hea_design.alloys.elements import atomic_mass, checked_symbol
from hea_design.alloys.formula import parse_formula, weight_to_atoms
from hea_design.alloys.misspelling import MISCASED
from hea_design.errors import InputError, checked_number

_DECIMALS = 4
SMALLEST_AT_PCT = 10.0**-_DECIMALS


class Composition(Mapping[str, float]):
    """An immutable map of element to at%, summing to 100.

    Give a formula, or amounts by atom on any scale. Weights go through `from_wt_pct`.

    >>> Composition("(CoCrNi)94Al3Ti3")["Al"]
    3.0
    """

    def __init__(self, amounts: str | Mapping[str, float]) -> None:
        if isinstance(amounts, str):
            checked = parse_formula(amounts)
        elif isinstance(amounts, Mapping):
            checked = _checked_amounts(amounts)
        else:
            raise InputError(f"a composition is a formula or a map of amounts, not {amounts!r}")
        total = math.fsum(checked.values())
        if total == 0:
            raise InputError("the composition is empty: name at least one element")
        self._at_pct = {
            symbol: round(100 * amount / total, 10)
            for symbol, amount in sorted(checked.items())
            if amount > 0
        }
        for symbol, at_pct in self._at_pct.items():
            if at_pct < SMALLEST_AT_PCT:
                raise InputError(f"{symbol} is under {SMALLEST_AT_PCT:g} at%: leave it out")

    @classmethod
    def from_wt_pct(cls, wt_pct: Mapping[str, float]) -> Composition:
        """The composition with these proportions by weight."""
        return cls(weight_to_atoms(_checked_amounts(wt_pct)))

    @property
    def wt_pct(self) -> dict[str, float]:
        """Per cent by weight of each element."""
        masses = {symbol: at_pct * atomic_mass(symbol) for symbol, at_pct in self.items()}
        total = sum(masses.values())
        return {symbol: 100 * mass / total for symbol, mass in masses.items()}

    @property
    def system(self) -> str:
        """The elements without their amounts, as in `Co-Cr-Ni`."""
        return "-".join(self)

    @cached_property
    def formula(self) -> str:
        """Text that parses back to this composition: at%, or molar ratios where they are neater."""
        at_pct = list(self.values())
        if not _are_short(at_pct, _DECIMALS):
            for base in sorted(set(at_pct), key=lambda value: (-at_pct.count(value), -value)):
                ratios = [value / base for value in at_pct]
                if sum(ratios) < 20 and _are_short(ratios, 3):
                    return self._text(["" if round(r, 3) == 1 else f"{r:.5g}" for r in ratios])
            shared = {symbol: v for symbol, v in self.items() if not _are_short([v], _DECIMALS)}
            total = sum(shared.values())
            if len(set(shared.values())) == 1 and _are_short([total], _DECIMALS):
                rest = (f"{symbol}{v:.7g}" for symbol, v in self.items() if symbol not in shared)
                return _unmistakable(f"({''.join(shared)}){total:.7g}{''.join(rest)}")
        return self._text([f"{value:.7g}" for value in _rounded_to_100(at_pct)])

    def _text(self, amounts: list[str]) -> str:
        return _unmistakable("".join(map(str.__add__, self, amounts, strict=True)))

    def __getitem__(self, symbol: str) -> float:
        return self._at_pct[symbol]

    def __iter__(self) -> Iterator[str]:
        return iter(self._at_pct)

    def items(self) -> ItemsView[str, float]:
        return self._at_pct.items()

    def values(self) -> ValuesView[float]:
        return self._at_pct.values()

    def __len__(self) -> int:
        return len(self._at_pct)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Composition) and self.formula == other.formula

    def __hash__(self) -> int:
        return hash(self.formula)

    def __str__(self) -> str:
        return self.formula

    def __repr__(self) -> str:
        return f"Composition({self.formula!r})"


def _unmistakable(formula: str) -> str:
    """Carbon beside oxygen is written C1O, since CO is taken for a slip."""
    while slip := MISCASED.search(formula):
        formula = f"{formula[: slip.start() + 1]}1{formula[slip.start() + 1 :]}"
    return formula


def _checked_amounts(amounts: Mapping[str, float]) -> dict[str, float]:
    return {
        checked_symbol(symbol): amount
        if type(amount) is float and 0 <= amount <= 1e9
        else checked_number(f"the amount of {symbol}", amount, 0, 1e9)
        for symbol, amount in amounts.items()
    }


def _are_short(values: list[float], decimals: int) -> bool:
    return all(abs(value - round(value, decimals)) < 1e-8 for value in values)


def _rounded_to_100(at_pct: list[float]) -> list[float]:
    rounded = [round(value, _DECIMALS) for value in at_pct]
    rounded[at_pct.index(max(at_pct))] += 100 - sum(rounded)
    return rounded
