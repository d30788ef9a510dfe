"""The settings that a search proposes for each process step: values that a lab can set."""

import numpy as np

from hea_design.alloys import StepKind
from hea_design.alloys.step import COLD_WORK, SETTINGS_OF
from hea_design.design.space import LAB_LIMITS, DesignSpace

DEFAULT_LAB = {"max_temp_c": 1400.0, "max_time_h": 100.0, "max_roll_pct": 90.0}

_MINUTES = (1, 2, 3, 5, 10, 15, 20, 30, 45)
_HOURS = (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 36, 48, 72, 100, 150, 200, 300, 500, 1000)
_LEVELS = {
    "temp_c": np.arange(300.0, 2401, 10),
    "time_h": np.array([*(minutes / 60 for minutes in _MINUTES), *_HOURS]),
    "reduction_pct": np.arange(5.0, 96, 5),
    "pressure_mpa": np.array([100.0, 150, 200]),
}
# The least and the most that a step of each name means. A lab's limits narrow them.
_SPANS: dict[StepKind, dict[str, tuple[float, float]]] = {
    StepKind.HOMOGENIZE: {"temp_c": (1000, 2400), "time_h": (2, 100)},
    StepKind.HIP: {"temp_c": (900, 2000), "time_h": (1, 8), "pressure_mpa": (100, 200)},
    StepKind.HOT_ROLL: {"temp_c": (800, 1400), "reduction_pct": (20, 90)},
    StepKind.FORGE: {"temp_c": (800, 1600), "reduction_pct": (20, 80)},
    StepKind.ROLL: {"reduction_pct": (20, 95)},
    StepKind.ANNEAL: {"temp_c": (300, 2400), "time_h": (5 / 60, 100)},
    StepKind.AGE: {"temp_c": (300, 900), "time_h": (0.5, 1000)},
}


def lab_limits(space: DesignSpace) -> dict[str, float]:
    """The space's limit on each setting, or the default where it gives none."""
    given = {name: getattr(space, name) for name in DEFAULT_LAB}
    return {LAB_LIMITS[n][0]: DEFAULT_LAB[n] if v is None else v for n, v in given.items()}


def levels_of(kind: StepKind, space: DesignSpace) -> dict[str, np.ndarray]:
    """The rising values of each setting of a step. An empty one puts the step out of reach."""
    limits, found = lab_limits(space), {}
    for setting in SETTINGS_OF[kind]:
        levels, (least, most) = _LEVELS[setting], _SPANS[kind][setting]
        limit = limits.get(setting, np.inf)
        if limit >= levels[0] and kind in (*COLD_WORK, StepKind.ANNEAL):
            least = min(least, levels[levels <= limit][-1])  # a small lab can still do these
        if setting != "time_h":  # the lab's own limit can be set, even between two levels
            levels = np.union1d(levels, np.floor(min(limit, most)))
        found[setting] = levels[(least <= levels) & (levels <= min(limit, most))]
    return found
