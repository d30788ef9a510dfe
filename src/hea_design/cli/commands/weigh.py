"""`hea-design weigh`."""

from typing import Annotated

import typer

from hea_design.alloys import Composition, weighing
from hea_design.alloys.elements import checked_symbol
from hea_design.cli.output import Output, note
from hea_design.cli.run_options import ForceOption, FormatOption, OutputOption
from hea_design.errors import InputError
from hea_design.reporting.text.weigh import Charge, weigh_text

_ROUNDING_WORTH_A_NOTE = 0.01  # of an element's own mass

MassOption = Annotated[float, typer.Option("--mass", metavar="G", help="Mass of a button.")]
ExcessOption = Annotated[
    list[str] | None,
    typer.Option(
        "--excess",
        metavar="EL=%",
        help="Extra of an element for evaporation, in % of its own mass: Mn=3. Repeat for more.",
    ),
]
ResolutionOption = Annotated[
    float, typer.Option("--resolution", metavar="G", help="Smallest step of the balance.")
]


def weigh(
    formula: Annotated[str, typer.Argument(help="The alloy, as in Al5Cr12Fe35Mn18Ni30.")],
    mass: MassOption = weighing.MASS_G,
    excess: ExcessOption = None,
    resolution: ResolutionOption = weighing.RESOLUTION_G,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Give the mass of each element to weigh out for a button."""
    out = Output(format, output, force, suffixes=(".csv", ".xlsx", ".json"))
    composition, excess_pct = Composition(formula), parse_excess(excess)
    masses_g = weighing.weigh(composition, mass, excess_pct, resolution)
    out.send(Charge(composition, mass, excess_pct, resolution, masses_g), weigh_text)
    for symbol in excess_pct.keys() - composition.keys():
        note(f"The alloy holds no {symbol}, so its excess was not used.")
    for symbol, grams in masses_g.items():
        if (error := resolution / 2 / grams) > _ROUNDING_WORTH_A_NOTE:
            note(f"On this balance the {symbol} may be off by {error:.0%} of its mass.")


def parse_excess(excess: list[str] | None) -> dict[str, float]:
    """The `--excess` options, as a map of element to per cent."""
    excess_pct: dict[str, float] = {}
    for text in (part for option in excess or () for part in option.split(",")):
        symbol, _, amount = text.partition("=")
        try:
            extra = float(amount.strip().removesuffix("%"))
        except ValueError:
            raise InputError(f"--excess has {text!r}: give ELEMENT=PERCENT, as in Mn=2.5") from None
        if excess_pct.setdefault(checked_symbol(symbol.strip()), extra) is not extra:
            raise InputError(f"--excess names {symbol.strip()} twice: give it once")
    return excess_pct
