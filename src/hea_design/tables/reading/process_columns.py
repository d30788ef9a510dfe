"""Routes that are given as columns of settings, such as `CR (%)` and `Anneal_Temp(K)`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from hea_design.alloys import Cooling, Route, Step, StepKind
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.step import HEAT_TREATMENTS
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, is_missing
from hea_design.tables.reading.column import Column
from hea_design.tables.reading.headers import Meaning, meaning_of

# In the order that they are done. A heat treatment marked None is named by its place.
STAGES: dict[str, StepKind | None] = {
    "ht1": None,
    "hip": StepKind.HIP,
    "homogenize": StepKind.HOMOGENIZE,
    "forge": StepKind.FORGE,
    "hot_roll": StepKind.HOT_ROLL,
    "solution": None,
    "cold_roll": StepKind.ROLL,
    "ht2": None,
    "anneal": StepKind.ANNEAL,
    "anneal2": StepKind.ANNEAL,
    "ht3": None,
    "age": StepKind.AGE,
    "age2": StepKind.AGE,
}
LOWEST_HOMOGENIZING_C = 950  # a cooler treatment of a casting is an ageing
ROOM_TEMPERATURE = re.compile(r"r\.?t\.?|room( temp(erature|\.)?)?|ambient", re.IGNORECASE)
_WORKING = (StepKind.FORGE, StepKind.HOT_ROLL, StepKind.ROLL)
_DONE = re.compile(r"1(\.0)?|y(es)?|true|x|✓|done|\?|unknown", re.IGNORECASE)
_NOT_DONE = re.compile(r"0([.,]0*)?|no?|false|none|as[ -]?cast", re.IGNORECASE)
_FLAGS = {"water_quench": Cooling.WQ, "slow_cool": Cooling.FC}


def settle_process(columns: Sequence[Column]) -> None:
    """Give a bare `Time (h)` to the stage on its left, and a bare `CR` its per cent."""
    for left, column in zip([None, *columns], columns, strict=False):
        is_bare_time = re.fullmatch(r"(hold(ing)?\W*)?(time|duration|t)\b.*", column.header.lower())
        if left and left.field.endswith(".temp_c") and is_bare_time and not column.meaning:
            column.meaning = None if column.is_mapped else meaning_of(f"hip {column.header}")
            if column.meaning and column.field == "hip.time_h":
                column.meaning = Meaning(left.field.replace("temp_c", "time_h"), column.unit)
            else:
                column.meaning = None
        if column.field.endswith("roll.step") and set(column.bare_numbers()) - {1}:
            column.meaning = Meaning(column.field.replace("step", "pct"))


def route_of(columns: Sequence[Column], cells: Sequence[Cell]) -> Route | None:
    """The route in one cell for each of `columns`, or None if no step has a filled cell."""
    if all(cell == "" or "." not in c.field for c, cell in zip(columns, cells, strict=True)):
        return None
    stages: dict[str, dict[str, Any]] = {}
    zeros, cooling = set(), None
    for column, cell in zip(columns, cells, strict=True):
        stage, _, setting = column.field.rpartition(".")
        text = str(cell)
        if _NOT_DONE.fullmatch(text) or (is_missing(cell) and not _DONE.fullmatch(text)):
            zeros.add(column.field if _NOT_DONE.fullmatch(text) else "")
        elif not stage:
            cooling = _cooling(column, text)
        elif settings := _settings(column, cell, STAGES[stage] or StepKind.ANNEAL, setting):
            stages.setdefault(stage, {}).update(settings)
        else:
            zeros.add(column.field)
    order = [stage for stage in STAGES if stages.get(stage, {}).keys() - {"cooling"}]
    if "hip" in order and "ht3" in order:  # in the paper's layout, this is what follows HIP
        order.insert(order.index("hip") + 1, order.pop(order.index("ht3")))
    steps: list[Step] = []
    for stage in order:
        settings = {name: value for name, value in stages[stage].items() if name != "done"}
        if f"{stage}.temp_c" in zeros and STAGES[stage] != StepKind.ROLL:
            raise InputError(
                f"{stage} has settings but no heat: give its temperature, or clear them"
            )
        steps.append(Step(STAGES[stage] or _heat_treatment(steps, settings), **settings))
    heated = [index for index, step in enumerate(steps) if step.kind in HEAT_TREATMENTS]
    if cooling and heated:
        index = 0 if "ht1" in order else heated[-1]
        steps[index] = replace(steps[index], cooling=steps[index].cooling or cooling)
    return Route(steps)


def _settings(column: Column, cell: Cell, kind: StepKind, setting: str) -> dict[str, Any]:
    """What one cell says of its step. Nothing means that the step was not done."""
    text = str(cell)
    if setting == "cooling":
        return {"cooling": _cooling(column, text)}
    if _DONE.fullmatch(text) and (setting == "step" or not text[0].isdigit()):
        return {"done": True}
    if setting == "step":
        try:
            step = Step.parse(f"{kind} {text}")
        except InputError as error:
            raise column.error(cell, error) from None
        return {name: v for name, v in vars(step).items() if v is not None and name != "kind"}
    number = None if ROOM_TEMPERATURE.fullmatch(text) else column.number(cell)
    if number is None or number.value == 0:
        return {}
    if number.bound:
        raise column.error(cell, "give the setting itself")
    value = column.converted(number)
    if setting == "temp_c" and is_room_temperature(value):
        return {}
    return {"reduction_pct" if setting == "pct" else setting: value}


def _cooling(column: Column, text: str) -> Cooling | None:
    if _DONE.fullmatch(text) and column.field in _FLAGS:
        return None if is_missing(text) else _FLAGS[column.field]
    try:
        return None if is_missing(text) else Cooling.parse(text)
    except InputError as error:
        raise column.error(text, error) from None


def _heat_treatment(before: list[Step], settings: dict[str, Any]) -> StepKind:
    if any(step.kind in _WORKING for step in before):
        return StepKind.ANNEAL
    is_hot = settings.get("temp_c", LOWEST_HOMOGENIZING_C) >= LOWEST_HOMOGENIZING_C
    return StepKind.HOMOGENIZE if is_hot else StepKind.AGE
