"""The limits that hold whatever the goal, and what is said when one is broken.

Each guard's margin is worked out in `scoring.score`, under its name.
"""

from typing import NamedTuple

from hea_design.alloys.step import SOLIDUS_GAP_C
from hea_design.errors import Message, Option, any_of


class Guard(NamedTuple):
    """The texts of one guard. With a `warning` and a `hazard`, it is about making the alloy."""

    miss: str  # of a recipe that breaks it; may hold {solidus_c} and {unsupported}
    advice: Message  # for a search that it blocks
    warning: str = ""  # in `predict`
    hazard: str = ""  # on a campaign's sheet


GUARDS = {
    "support": Guard(
        miss="the training data do not support its {unsupported}",
        advice=Message(
            "Allow other elements or steps, add your measurements with `hea-design train`, or "
            "accept guesses with ", Option("extrapolate", True), ".",
        ),
    ),
    "ductility": Guard(
        miss="it is too brittle or too hard to be worked that far, or breaks before it yields",
        advice=Message(
            "Work it less or hotter in ", Option("route"), ", allow other elements, or give ",
            Option("test", "compression"), ".",
        ),
        warning="it is brittle or too hard: it may crack when worked, or break before it yields",
        hazard="it may crack when worked, or break before it yields",
    ),
    "solidus": Guard(
        miss=f"it is heated to within {SOLIDUS_GAP_C:g} °C of its solidus ({{solidus_c:.0f}} °C)",
        advice=Message(
            "Lower the temperature in ", any_of("route", "test_temp_c"),
            ", or allow other elements.",
        ),
        warning=f"it may start to melt: keep {SOLIDUS_GAP_C:g} °C or more under its solidus",
        hazard=f"it is heated to within {SOLIDUS_GAP_C:g} °C of where it may start to melt",
    ),
    "second_phases": Guard(
        miss="it owes its strength to a phase that the goal forbids",
        advice=Message("Allow more in ", Option("phase"), ", or ask for less."),
    ),
}  # fmt: skip
MAKEABLE = tuple(name for name, guard in GUARDS.items() if guard.hazard)
