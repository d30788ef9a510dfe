"""The values that tuning may give to each setting of a route."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hea_design.alloys import Route, Step
from hea_design.alloys.step import SETTINGS
from hea_design.design.grid.levels import DEFAULT_LAB, levels_of
from hea_design.design.space import LAB_LIMITS, DesignSpace
from hea_design.errors import InputError, Option

# In the order of SETTINGS: what counts as a change of size 1, and how far each moves at a reach of
# 1. Times are counted in doublings.
UNIT_CHANGES = np.array([20.0, 0.5, 5.0, 25.0])
REACHES = np.array([100.0, 2.0, 20.0, 50.0])
_TIME = SETTINGS.index("time_h")


def place_of(setting: int, value: Any) -> Any:
    """A setting's value, on the scale of distances."""
    return (np.log2(value) if setting == _TIME else value) / UNIT_CHANGES[setting]


def reach_in_words(reach: float) -> str:
    """How far settings may move."""
    temp_c, doublings, reduction_pct, pressure_mpa = reach * REACHES
    return (
        f"{temp_c:g} °C, a factor of {2**doublings:.3g} in time, {reduction_pct:g} points of "
        f"reduction and {pressure_mpa:g} MPa"
    )


@dataclass(frozen=True, eq=False)
class SettingLadder:
    """One setting of one step: its rising `values`, and `places` on the scale of distances."""

    slot: int
    setting: int
    values: np.ndarray
    places: np.ndarray
    start: float
    anchor: float  # the start, or the lab's limit where the start is past it

    def nearest(self, places: np.ndarray) -> np.ndarray:
        """The rung nearest each place."""
        return abs(places[:, None] - self.places).argmin(axis=1)


def setting_ladders(route: Route, space: DesignSpace, reach: float) -> tuple[SettingLadder, ...]:
    """A ladder for each setting that the route gives. Refuses a route that the lab cannot keep."""
    found = []
    for slot, step in enumerate(route):
        if step.kind not in space.step_kinds or (step.reduction_pct and space.max_roll_pct == 0):
            raise InputError(
                space.lab_refusal(Route([step])),
                ", but tuning keeps every step: allow it, or leave it out of ",
                Option("route"),
            )
        for setting, name in enumerate(SETTINGS):
            if (value := getattr(step, name)) is not None:
                allowed, rungs = _allowed(step, name, space)
                values = np.union1d(rungs, allowed)
                places, anchor = place_of(setting, values), place_of(setting, allowed)
                near = (
                    abs(places - anchor) * UNIT_CHANGES[setting] <= reach * REACHES[setting] + 1e-9
                )
                start = place_of(setting, value)
                found.append(
                    SettingLadder(slot, setting, values[near], places[near], start, anchor)
                )
    return tuple(found)


def _allowed(step: Step, setting: str, space: DesignSpace) -> tuple[float, np.ndarray]:
    """The start's value, cut to the lab's limit but to no default, and a search's values."""
    value = getattr(step, setting)
    for name, (limited, *_) in LAB_LIMITS.items():
        if limited == setting and (limit := getattr(space, name)) is not None:
            value = min(value, limit)
        elif limited == setting:
            space = replace(space, **{name: max(value, DEFAULT_LAB[name])})
    return value, levels_of(step.kind, space)[setting]
