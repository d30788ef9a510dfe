"""Which compositions and temperatures are labelled. Each numbered job is one alloy system."""

from typing import NamedTuple

import numpy as np

_BLOCKS = 3  # of compositions, in each system
_VARIED = 3  # elements take two amounts in a block, so it has up to 8 compositions
_TEMPERATURES = 7
_LEAST_BALANCE_AT_PCT = 8


class Region(NamedTuple):
    """Alloys of some main elements and some additions."""

    database: str
    mains: str
    main_counts: tuple[int, int]
    additions: dict[str, float]  # the most of each, in at%
    addition_counts: tuple[int, int]
    temps_c: tuple[float, float]


_SOLUTES: dict[str, float] = {
    "Al": 20, "Ti": 12, "Nb": 10, "Mo": 15, "W": 10, "V": 10, "Cu": 25, "Mn": 25, "Hf": 3, "Zr": 3,
    "C": 3,
}  # fmt: skip
_AGEING = {symbol: _SOLUTES[symbol] * 0.7 for symbol in ("Al", "Ti", "Nb", "Mo")}
_EARLY = dict.fromkeys(("Ti", "Nb", "Zr", "Hf", "Mo", "W", "V", "Al"), 45.0)
_LEAN = Region("nickel", "Co Cr Fe Ni Ni", (2, 4), _SOLUTES, (1, 3), (550, 1450))
_AGED = Region("nickel", "Co Cr Fe Ni Ni", (2, 4), _AGEING, (2, 2), (600, 1400))
_COMPOUNDS = Region("nickel", "Co Cr Fe Fe Ni Mn Cu", (1, 3), _EARLY, (1, 3), (600, 1400))
_VANADIUM = Region("vanadium", "Co Cr Fe Ni", (2, 4), {"V": 45}, (1, 1), (500, 1550))
_CANTOR = Region("cantor", "Co Cr Fe Mn Ni", (3, 5), {"C": 3}, (0, 0), (500, 1500))
_ALUMINIUM = Region("cantor", "Co Cr Fe Mn Ni", (2, 4), {"Al": 40}, (1, 1), (550, 1550))
_CARBON = Region("cantor", "Co Cr Fe Mn Ni", (3, 5), {"C": 3}, (1, 1), (550, 1450))
_REFRACTORY = Region("refractory", "Cr Hf Mo Nb Ta Ti V W Zr", (3, 6), {}, (0, 0), (600, 2700))
# Jobs take these in turn, so any number of them covers the whole space.
_TURNS = (
    *(_LEAN, _COMPOUNDS, _REFRACTORY, _AGED, _CANTOR, _LEAN, _REFRACTORY, _VANADIUM),
    *(_COMPOUNDS, _ALUMINIUM, _LEAN, _REFRACTORY, _COMPOUNDS, _CARBON, _LEAN, _REFRACTORY),
)


class Block(NamedTuple):
    """Every combination of these amounts and temperatures, with one element as the balance."""

    at_pct: dict[str, list[float]]
    temps_c: np.ndarray


class Job(NamedTuple):
    """pycalphad takes seconds to set up a system, so each gets many compositions."""

    database: str
    symbols: list[str]
    blocks: list[Block]


def job_numbered(number: int) -> Job:
    """The same job for the same number."""
    region, random = _TURNS[number % len(_TURNS)], np.random.default_rng(number)

    def some(symbols: list[str], counts: tuple[int, int]) -> list[str]:
        shuffled = dict.fromkeys(random.permutation(symbols).tolist())
        return list(shuffled)[: random.integers(*counts, endpoint=True)]

    mains = some(region.mains.split(), region.main_counts)
    additions = some(list(region.additions), region.addition_counts)
    blocks = [_block(region, mains, additions, random) for _ in range(_BLOCKS)]
    return Job(region.database, sorted([*mains, *additions]), blocks)


def _block(
    region: Region, mains: list[str], additions: list[str], random: np.random.Generator
) -> Block:
    while True:
        added = {s: region.additions[s] * random.uniform(0.15, 1) ** 1.5 for s in additions}
        shares = random.dirichlet(np.full(len(mains), 2.5)) * (100 - sum(added.values()))
        amounts = added | dict(zip(mains, shares, strict=True))
        del amounts[max(mains, key=amounts.__getitem__)]
        at_pct = {
            symbol: [amount * random.uniform(0.25, 0.7), amount] if place < _VARIED else [amount]
            for place, (symbol, amount) in enumerate(amounts.items())
        }
        if shares.max() >= _LEAST_BALANCE_AT_PCT:
            break
    low, high = region.temps_c
    places = (np.arange(_TEMPERATURES) + random.random()) / _TEMPERATURES
    return Block(at_pct, (low + places * (high - low)).round())
