"""The paper's 30 inputs: which alloys they can express, and their values."""

import re

import numpy as np

from hea_design.alloys import Alloy, Condition, Cooling, Origin, StepKind
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.step import HEAT_TREATMENTS, SETTINGS_OF
from hea_design.models.arrays import Array, library_of
from hea_design.models.inputs import COOLING_CODES, NO_STEP, PRESSURE, REDUCTION, TEMP, TIME, Inputs
from hea_design.models.physics.route_summary import is_kind

_LETTERS = dict.fromkeys(HEAT_TREATMENTS, "T") | {
    StepKind.HIP: "P",
    StepKind.FORGE: "F",
    StepKind.HOT_ROLL: "H",
    StepKind.ROLL: "R",
}
# The orders that the table's alloys were made in, and the order of its columns.
_ORDERS = re.compile("T?(PT?F?H?R?T?|F?H?R?T?T?|R?H?T?F?P?T?)")


def refusal(alloy: Alloy, condition: Condition) -> str | None:
    """Why the 30 inputs cannot express this alloy and test, or None if they can."""
    reason = _inexpressible(alloy, condition)
    return reason and f"the paper's 30 inputs {reason}. The default model has no such limit"


def _inexpressible(alloy: Alloy, condition: Condition) -> str | None:
    if not is_room_temperature(condition.test_temp_c):
        return f"have no test temperature: they cannot express {condition}, only room temperature"
    if alloy.route.origin != Origin.CAST:
        return f"start from a casting, not from '{alloy.route.origin}'"
    if not _ORDERS.fullmatch("".join(_LETTERS.get(step.kind, "?") for step in alloy.route)):
        return (
            "cannot express these steps in this order. They hold at most one each of: a heat "
            "treatment, hip and a treatment after it, forge, hot-roll, roll and a last treatment"
        )
    for slot, step in enumerate(alloy.route):
        missing = [name for name in SETTINGS_OF[step.kind] if getattr(step, name) is None]
        if step.kind == StepKind.FORGE:
            if len(missing) < len(SETTINGS_OF[step.kind]):
                return f"only say whether an alloy was forged: write 'forge' for '{step}'"
        elif missing:
            return f"cannot leave a setting unknown: give {' and '.join(missing)} in '{step}'"
        if step.cooling in (Cooling.WQ, Cooling.FC) and (slot or step.kind not in HEAT_TREATMENTS):
            return (
                "hold the cooling of a heat treatment that comes first, and of no other step: "
                f"leave {step.cooling} out of '{step}'"
            )
    return None


def step_columns(inputs: Inputs) -> Array:
    """What each step adds to the 15 process columns: (n, slots, 15)."""
    xp, steps = library_of(*inputs), inputs.steps
    hip, hot = is_kind(steps, StepKind.HIP), is_kind(steps, StepKind.HOT_ROLL)
    heat, position = is_kind(steps, *HEAT_TREATMENTS), xp.cumsum(steps != NO_STEP, axis=1)
    first = heat * (position == 1)
    after_hip = (heat - first) * (position - 1 == xp.sum(hip * position, axis=1, keepdims=True))
    others = heat - first - after_hip
    second = others * (xp.cumsum(others, axis=1) == 1)
    third = heat - first - second
    temp_c, time_h, reduction_pct, pressure_mpa = (
        inputs.settings[..., setting] for setting in (TEMP, TIME, REDUCTION, PRESSURE)
    )
    columns = [
        first * temp_c, first * time_h,
        first * (inputs.cooling == COOLING_CODES[Cooling.WQ]),
        first * (inputs.cooling == COOLING_CODES[Cooling.FC]),
        is_kind(steps, StepKind.ROLL) * reduction_pct,
        hot * temp_c, hot * reduction_pct,
        second * temp_c, second * time_h,
        is_kind(steps, StepKind.FORGE),
        hip * temp_c, hip * pressure_mpa, hip * time_h,
        third * temp_c, third * time_h,
    ]  # fmt: skip
    return xp.stack(columns, axis=-1).astype(np.float32)


def paper_columns(inputs: Inputs) -> Array:
    """The 30 inputs (n, 30) in the table's units: at%, then the process columns."""
    process = step_columns(inputs).sum(axis=1)
    return library_of(*inputs).concatenate([100 * inputs.fractions, process], axis=1)
