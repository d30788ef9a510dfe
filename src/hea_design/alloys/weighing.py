"""The masses to put on the balance."""

from collections.abc import Mapping

from hea_design.alloys.alloy import Alloy
from hea_design.alloys.composition import Composition
from hea_design.alloys.elements import checked_symbol
from hea_design.errors import InputError, checked_number

MASS_G = 30.0
RESOLUTION_G = 0.001


def weigh(
    composition: str | Mapping[str, float] | Alloy,
    mass_g: float = MASS_G,
    excess_pct: Mapping[str, float] | None = None,
    resolution_g: float = RESOLUTION_G,
) -> dict[str, float]:
    """Grams of each element for a button of `mass_g`, rounded to the balance's resolution.

    `excess_pct` adds that share of an element's own mass, for what evaporates in the melt.

    >>> weigh("Al5Cr12Fe35Mn18Ni30", 30, {"Mn": 3})
    {'Al': 0.741, 'Cr': 3.426, 'Fe': 10.733, 'Mn': 5.593, 'Ni': 9.669}
    """
    composition = Composition(
        composition.composition if isinstance(composition, Alloy) else composition
    )
    mass_g, excess, resolution_g = checked_weighing(mass_g, excess_pct or {}, resolution_g)
    masses = {}
    for symbol, wt_pct in composition.wt_pct.items():
        exact = mass_g * wt_pct / 100 * (1 + excess.get(symbol, 0) / 100)
        masses[symbol] = round(round(exact / resolution_g) * resolution_g, 9)
        if masses[symbol] == 0:
            raise InputError(
                f"{composition} needs {exact:.2g} g of {symbol}, too little for a balance that "
                f"reads to {resolution_g:g} g: melt a larger button or use a finer balance"
            )
    return masses


def checked_weighing(
    mass_g: float, excess_pct: Mapping[str, float], resolution_g: float
) -> tuple[float, dict[str, float], float]:
    """The settings of `weigh`, if each is in its range."""
    if not isinstance(excess_pct, Mapping):
        raise InputError(f"the excess is {excess_pct!r}: give a map of element to per cent")
    excess = {
        checked_symbol(symbol): checked_number(f"the excess of {symbol} (%)", extra, 0, 100)
        for symbol, extra in excess_pct.items()
    }
    return (
        checked_number("the button's mass (g)", mass_g, 0.001, 1e9),
        excess,
        checked_number("the balance's resolution (g)", resolution_g, 1e-7, 1e4),
    )


def gram_decimals(resolution_g: float) -> int:
    """How many decimals a balance of this resolution shows."""
    return len(f"{resolution_g:.9f}".rstrip("0").partition(".")[2])
