"""The values that tuning may give to each setting of a route."""

from dataclasses import replace

import numpy as np

from hea_design.alloys import Route, Step
from hea_design.alloys.step import SETTINGS
from hea_design.design.grid.levels import DEFAULT_LAB, levels_of
from hea_design.design.space import LAB_LIMITS, DesignSpace
from hea_design.errors import InputError, Option
from hea_design.models.arrays import Array, library_of

# What counts as a change of size 1, and how far each moves at a reach of 1. Times are in doublings.
_UNIT_CHANGES = {"temp_c": 20, "time_h": 0.5, "reduction_pct": 5, "pressure_mpa": 25}
_REACHES = {"temp_c": 100, "time_h": 2, "reduction_pct": 20, "pressure_mpa": 50}
_SHORTEST_H = 1e-6


def on_size_scale(settings: Array) -> Array:
    """Settings, with SETTINGS along the last axis, in changes of size 1."""
    xp, is_time = library_of(settings), np.equal(SETTINGS, "time_h")
    units = np.array([_UNIT_CHANGES[name] for name in SETTINGS], np.float32)
    return xp.where(is_time, xp.log2(xp.maximum(settings, _SHORTEST_H)), settings) / units


def reach_in_words(reach: float) -> str:
    """How far settings may move."""
    far = {name: reach * usual for name, usual in _REACHES.items()}
    return (
        f"{far['temp_c']:g} °C, a factor of {2 ** far['time_h']:.3g} in time, "
        f"{far['reduction_pct']:g} points of reduction and {far['pressure_mpa']:g} MPa"
    )


def within_lab_limits(route: Route, space: DesignSpace) -> Route:
    """The route with each setting cut to the lab's limit. Refuses a step that the lab cannot do."""
    steps = []
    for step in route:
        if step.kind not in space.step_kinds or (step.reduction_pct and space.max_roll_pct == 0):
            raise InputError(
                space.lab_refusal(Route([step])),
                ", but tuning keeps every step: allow it, or leave it out of ",
                Option("route"),
            )
        for name, (setting, *_) in LAB_LIMITS.items():
            if setting in step.settings and (limit := getattr(space, name)) is not None:
                step = replace(step, **{setting: min(step.settings[setting], limit)})
        steps.append(step)
    return Route(steps, route.origin)


def nearby_levels(step: Step, space: DesignSpace, reach: float) -> dict[str, np.ndarray]:
    """For each setting that the step gives: its own value, and a search's within reach of it."""
    for name, (setting, *_) in LAB_LIMITS.items():
        if getattr(space, name) is None:  # a default of searches does not bind the start
            space = replace(space, **{name: max(step.settings.get(setting, 0), DEFAULT_LAB[name])})
    found = {}
    for name, usual in levels_of(step.kind, space).items():
        if (value := getattr(step, name)) is not None:
            levels = np.union1d(usual, value)
            apart = np.log2(levels / value) if name == "time_h" else levels - value
            found[name] = levels[abs(apart) <= reach * _REACHES[name] + 1e-9]
    return found
