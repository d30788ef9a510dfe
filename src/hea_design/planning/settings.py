"""What `campaign.toml` holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hea_design.alloys import Route, weighing
from hea_design.alloys.properties import PROPERTIES, QUANTITIES
from hea_design.design.goal import Goal
from hea_design.design.space import DesignSpace, checked_effort
from hea_design.errors import MAX_SEED, InputError, checked_count, checked_number
from hea_design.planning.furnace import runs_of

MAX_BATCH = 96


@dataclass(frozen=True)
class Lab:
    """How buttons are weighed out, and how many furnace runs a round may take.

    `excess_pct` is extra of an element for evaporation, in per cent of its own mass. With
    `furnace_runs` of None there is no limit, and runs are still shared where that costs little.
    """

    button_mass_g: float = weighing.MASS_G
    resolution_g: float = weighing.RESOLUTION_G
    excess_pct: Mapping[str, float] = field(default_factory=dict, hash=False)
    furnace_runs: int | None = None

    def __post_init__(self) -> None:
        checked = weighing.checked_weighing(self.button_mass_g, self.excess_pct, self.resolution_g)
        for name, value in zip(
            ("button_mass_g", "excess_pct", "resolution_g"), checked, strict=True
        ):
            object.__setattr__(self, name, value)
        if self.resolution_g > self.button_mass_g / 100:
            raise InputError(
                f"a balance that reads to {self.resolution_g:g} g is too coarse for a button of "
                f"{self.button_mass_g:g} g: melt larger buttons or use a finer balance"
            )
        if self.furnace_runs is not None:
            runs = checked_count("the number of furnace runs", self.furnace_runs, 0, 1000)
            object.__setattr__(self, "furnace_runs", runs)


@dataclass(frozen=True)
class Settings:
    """A campaign's goal, space, lab and model. Paths are relative to its folder.

    `reference` gives, for an objective, the value at which an alloy is worth nothing.
    """

    goal: Goal = field(default_factory=Goal)
    space: DesignSpace = field(default_factory=DesignSpace)
    lab: Lab = field(default_factory=Lab)
    model: str = "default"
    evidence: tuple[str, ...] = ()
    seed: int = 0
    batch_size: int = 8
    effort: float = 1.0
    extrapolate: bool = False
    reference: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.model, str):
            raise InputError(f"model is {self.model!r}: give default, paper or a folder, in quotes")
        if not isinstance(self.extrapolate, bool):
            raise InputError(f"extrapolate is {self.extrapolate!r}: give true or false")
        files = self.evidence
        if not isinstance(files, list | tuple) or not all(isinstance(f, str) for f in files):
            raise InputError(f'evidence is {files!r}: give a list of files, as in ["old.xlsx"]')
        checked = {
            "evidence": tuple(files),
            "seed": checked_count("the seed", self.seed, 0, MAX_SEED),
            "batch_size": checked_count("the batch size", self.batch_size, 1, MAX_BATCH),
            "effort": checked_effort(self.effort),
            "reference": _checked_reference(self.reference),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        route, runs = self.space.route, self.lab.furnace_runs
        if isinstance(route, Route) and runs is not None and len(runs_of(route)) > runs:
            raise InputError(
                f"the route takes {len(runs_of(route))} furnace runs, but a round has {runs}: "
                "allow more runs or shorten the route"
            )

    @property
    def wanted(self) -> tuple[str, ...]:
        """What has to be measured to judge an alloy."""
        asked = {*self.goal.objectives, *self.goal.limits}
        properties = (column for column, each in PROPERTIES.items() if each in asked)
        return (*properties, *(["phase"] if self.goal.phase else []))


def _checked_reference(reference: object) -> dict[str, float]:
    known = {quantity.column: quantity for quantity in QUANTITIES}
    if not isinstance(reference, Mapping) or not known.keys() >= reference.keys():
        raise InputError(f"reference is {reference!r}: give values for any of {', '.join(known)}")
    return {
        name: checked_number(
            f"the reference {name}",
            value,
            0 if known[name].sign > 0 else 0.01,
            known[name].highest_limit,
        )
        for name, value in reference.items()
    }
