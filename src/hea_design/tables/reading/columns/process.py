"""Columns of route text, and of settings such as `CR (%)` and `Anneal_Temp(K)`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from hea_design.alloys import Cooling, Route, Step, StepKind
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.step import AT_ROOM, COLD_WORK, HEAT_TREATMENTS, HOT_WORK, STEP_NAME
from hea_design.errors import InputError
from hea_design.tables.reading.cells import Cell, is_missing, is_number
from hea_design.tables.reading.columns.column import IGNORE, Column
from hea_design.tables.reading.columns.headers import Meaning, meaning_of
from hea_design.tables.reading.free_text import stated
from hea_design.tables.reading.glossary import in_english

# In the order that they are done. A heat treatment marked None is named by its place.
STAGES: dict[str, StepKind | None] = {
    "ht1": None,
    "hip": StepKind.HIP,
    "homogenize": StepKind.HOMOGENIZE,
    "forge": StepKind.FORGE,
    "hot_roll": StepKind.HOT_ROLL,
    "solution": None,
    "cold_roll": StepKind.ROLL,
    "roll": StepKind.ROLL,  # hot or cold, as the rest of its row tells
    "ht2": None,
    "anneal": StepKind.ANNEAL,
    "anneal2": StepKind.ANNEAL,
    "ht3": None,
    "age": StepKind.AGE,
    "age2": StepKind.AGE,
}
LOWEST_HOMOGENIZING_C = 950  # a cooler treatment of a casting is an ageing
ROOM_TEMPERATURE = re.compile(rf"({AT_ROOM}|r\.?t|room)\.?", re.IGNORECASE)  # as a whole cell
WORKING = (*HOT_WORK, *COLD_WORK)
NOT_DONE = re.compile(
    r"0([.,]0*)?|no?|false|none|nil|as[ -]?cast|skipped|omitted|without"
    r"|(no|not|non|un|without)[ -]?(heat[ -]?)?(treat|anneal|age|agi|homog|roll|work|forg|hip|done"
    r"|appli|process|cold|hot|deform|recrys|quench|solution)[a-z -]*",
    re.IGNORECASE,
)
DONE = re.compile(r"1(\.0)?|y(es)?|true|x|✓|done|\?|unknown", re.IGNORECASE)
_FLAGS = {"water_quench": Cooling.WQ, "slow_cool": Cooling.FC}
_WORKING_STAGES = [stage for stage, kind in STAGES.items() if kind in WORKING and stage != "roll"]
_LETTERS = {"A": "anneal", "H": "homogenize"}  # steps only in tables that write `CR + A`
_LETTER = re.compile(r"(?:^|(?<=\+))\s*([AH])\s*(?=\+|$)")


def settle_stages(columns: Sequence[Column]) -> None:
    """Give a bare `Time (h)` to the stage on its left, and a bare `CR` its per cent."""
    fields = {column.field for column in columns}
    for left, column in zip([None, *columns], columns, strict=False):
        is_bare_time = re.fullmatch(
            r"((hold(ing)?|soak|dwell)\W*)?(time|duration|t)\b.*|\W*(h|hours|min)\W*",
            column.header.lower(),
        )
        if left and left.field.endswith(".temp_c") and is_bare_time and column.is_unknown:
            meaning = meaning_of("hip " + re.sub("(?i)soak|dwell", "hold", column.header))
            if meaning and meaning.field == "hip.time_h":
                column.meaning = Meaning(left.field.replace("temp_c", "time_h"), meaning.unit)
                column.has_own_unit = meaning.unit is not None
        stage, _, setting = column.field.partition(".")
        # `Rolling (%)` beside `Hot rolling (%)` is the other kind.
        is_other_kind = f"hot_roll.{setting}" in fields and "roll" in column.header.lower()
        if column.meaning and stage == "roll" and is_other_kind:
            column.meaning = column.meaning._replace(field=f"cold_roll.{setting}")
        if column.field.endswith("roll.step") and set(column.bare_numbers()) - {1}:
            column.meaning = Meaning(column.field.replace("step", "pct"))


def refuse_unclear_order(columns: Sequence[Column]) -> None:
    """A solution treatment is done before cold rolling as often as after it."""
    rolls = [c.index for c in columns if STAGES.get(c.field.partition(".")[0]) in COLD_WORK]
    for column in columns:
        stage, _, setting = column.field.partition(".")
        if stage == "solution" and not column.is_mapped and rolls and column.index > min(rolls):
            ending = "" if setting == "step" else f"_{setting}"
            reason = "may come after the rolling or before it"
            column.refuse(reason, f"anneal{ending}", f"solution{ending}")


def settle_recrystallization(columns: Sequence[Column]) -> None:
    """A `Recrystallization temperature` with no time is as often the alloy's own as an anneal's."""
    anneals = [column for column in columns if column.field.startswith("anneal.")]
    named = [column for column in anneals if "recrys" in column.header.lower()]
    if len(named) != 1 or named[0].field != "anneal.temp_c" or named[0].is_mapped:
        return
    column, others = named[0], [other.field for other in anneals if other is not named[0]]
    if {"anneal.temp_c", "anneal.step"} & set(others):
        column.meaning, column.is_mapped = None, True
    elif column.sample and not (others or (column.meaning and column.meaning.settings)):
        column.refuse("may be an anneal or a property of the alloy", "anneal_temp_c", IGNORE)


def settle_route_texts(columns: Sequence[Column]) -> None:
    """Under a header such as `Condition`, cells may be names, tests or settings."""
    texts = [column for column in columns if column.field == "route"]
    has_others = len(texts) > 1 or any(column.is_process for column in columns)
    for column in texts:
        header = in_english(column.header).strip().lower()
        statement = [
            stated(str(cell)) for cell in column.sample if not NOT_DONE.fullmatch(str(cell))
        ]
        if (
            column.is_mapped
            or header == "route"
            or not statement
            or column.share_read_by(route_parser(column))
        ):
            continue
        is_vague = header.endswith(("state", "condition"))
        if "treatment" in header and column.share_read_by(
            lambda text: Step.parse(f"anneal {text}")
        ):
            column.meaning = Meaning("ht2.step")
        elif (
            has_others
            or (
                is_vague and not any(s.names_process or re.search(r"\d", s.text) for s in statement)
            )
            or all(s.names_test or (s.is_all and s.loose_temps_c and is_vague) for s in statement)
        ):
            column.meaning = None


def route_parser(column: Column) -> Callable[[str], Route]:
    """The function that reads a route in this column's cells."""
    has_letters = any("+" in str(cell) and _LETTER.search(str(cell)) for cell in column.sample)
    if not has_letters:
        return lambda text: Route(in_english(text).strip())
    return lambda text: Route(_LETTER.sub(lambda letter: f" {_LETTERS[letter[1]]} ", text))


def staged_route(
    columns: Sequence[Column], cells: Sequence[Cell], written: Route | None
) -> tuple[Route | None, Cooling | None]:
    """The route in one cell for each of `columns`, or None if no step has a filled cell.

    The route that the row has as text helps to name its heat treatments. A cooling that belongs to
    none of these stages is given back.
    """
    stages: dict[str, dict[str, Any]] = {}
    zeros, cooling = set(), None
    for column, cell in zip(columns, cells, strict=True):
        stage, _, setting = column.field.rpartition(".")
        text = str(cell)
        if NOT_DONE.fullmatch(text) or (is_missing(cell) and not DONE.fullmatch(text)):
            zeros.add(column.field if NOT_DONE.fullmatch(text) else "")
        elif not stage:
            cooling = _cooling(column, text)
        elif settings := _settings(column, cell, STAGES[stage] or StepKind.ANNEAL, setting):
            known = stages.setdefault(stage, {})
            for name, value in (
                dict(column.meaning.settings if column.meaning else ()) | settings
            ).items():
                if known.setdefault(name, value) != value:
                    raise column.error(cell, f"another column gives {stage} another {name}")
        else:
            zeros.add(column.field)
    if all(cell == "" or "." not in c.field for c, cell in zip(columns, cells, strict=True)):
        return None, cooling
    if rolling := stages.pop("roll", None):
        is_cold = "roll.temp_c" in zeros
        says_roll = any(c.field == "roll.pct" and "roll" in c.header.lower() for c in columns)
        stage = "cold_roll" if is_cold else _stage_of(rolling, stages, written, says_roll)
        known = stages.setdefault(stage, {})
        if any(known.setdefault(name, value) != value for name, value in rolling.items()):
            raise InputError(f"two columns give {stage} different settings")
    order = [stage for stage in STAGES if stages.get(stage, {}).keys() - {"cooling"}]
    order = [stage for stage in order if f"{stage}.time_h" not in zeros]  # a series starts at 0 h
    if "hip" in order and "ht3" in order:  # in the paper's layout, this is what follows HIP
        order.insert(order.index("hip") + 1, order.pop(order.index("ht3")))
    named = {STAGES[stage] for stage in order}
    spare = [step for step in written or () if step.kind not in named]
    steps: list[Step] = []
    for stage in order:
        settings = {name: value for name, value in stages[stage].items() if name != "done"}
        if f"{stage}.temp_c" in zeros and STAGES[stage] not in COLD_WORK:
            raise InputError(
                f"{stage} has settings but no heat: give its temperature, or clear them"
            )
        kind = settings.pop("kind", STAGES[stage]) or _heat_treatment(stage, settings, steps, spare)
        steps.append(Step(kind, **settings))
    if "ht1" in order and cooling:
        steps[0], cooling = replace(steps[0], cooling=steps[0].cooling or cooling), None
    return Route(steps), cooling


def _stage_of(
    rolling: dict[str, Any],
    stages: dict[str, dict[str, Any]],
    written: Route | None,
    says_roll: bool,
) -> str:
    """The stage of a rolling or a reduction whose header does not say whether it was hot."""
    if kind := rolling.get("kind", StepKind.HOT_ROLL if "temp_c" in rolling else None):
        return next((stage for stage in _WORKING_STAGES if STAGES[stage] == kind), "cold_roll")
    worked = [(s, stages[s].get("reduction_pct")) for s in _WORKING_STAGES if s in stages]
    worked = [(s, own) for s, own in worked if not (says_roll and "roll" not in s and own)]
    worked += [
        (stage, step.reduction_pct)
        for step in written or ()
        for stage in _WORKING_STAGES
        if STAGES[stage] == step.kind
    ]
    if all(stage == "cold_roll" for stage, _ in worked):
        return "cold_roll"
    reduction = rolling.get("reduction_pct")
    if reduction is None:
        return "hot_roll" if {s for s, _ in worked} == {"hot_roll"} else "cold_roll"
    fitting = {stage for stage, own in worked if own == reduction} or {
        stage for stage, own in worked if own is None and not (says_roll and "roll" not in stage)
    }
    if len(fitting) != 1:
        raise InputError(
            f"it is not clear which step the reduction of {reduction:g} % belongs to: head its "
            "column Cold rolling (%), Hot rolling (%) or Forging (%)"
        )
    return fitting.pop()


def _settings(column: Column, cell: Cell, kind: StepKind, setting: str) -> dict[str, Any]:
    """What one cell says of its step. Nothing means that the step was not done."""
    text = str(cell)
    if setting == "cooling":
        return {"cooling": _cooling(column, text)}
    if DONE.fullmatch(text) and (setting == "step" or not text[0].isdigit()):
        return {"done": True}
    if setting != "step" and ROOM_TEMPERATURE.fullmatch(text):
        return {}
    if kind == StepKind.ROLL and text.lower() in ("hot", "cold"):
        text += " rolled"
    if setting == "step" or (STEP_NAME.search(text) and not is_number(cell)):
        is_named = STEP_NAME.search(text)
        try:
            step = Step.parse(text if is_named else f"{kind} {text}")
        except InputError as error:
            raise column.error(cell, error) from None
        # `Annealed` says no more than a column's stage does, and `hot rolled` does.
        is_other = is_named and step.kind not in (kind, StepKind.ANNEAL, StepKind.ROLL)
        if is_named and not is_other and (step.kind in WORKING) != (kind in WORKING):
            raise column.error(cell, f"that is no {kind} step: write it in a route column")
        is_cold = column.field.startswith("roll.") and re.search(r"(?i)\bc(old|r|w)", text)
        return {"done": True} | step.settings | ({"kind": step.kind} if is_other or is_cold else {})
    number = column.number(cell)
    if number is None or number.value == 0:
        return {}
    if number.bound:
        raise column.error(cell, "give the setting itself")
    value = column.converted(number)
    if setting == "temp_c" and is_room_temperature(value):
        return {}
    return {"reduction_pct" if setting == "pct" else setting: value}


def _cooling(column: Column, text: str) -> Cooling | None:
    if DONE.fullmatch(text) and column.field in _FLAGS:
        return None if is_missing(text) else _FLAGS[column.field]
    has_rate = column.meaning and column.meaning.quantity and column.unit and text[-1].isdigit()
    try:
        return (
            None
            if is_missing(text)
            else Cooling.parse(f"{text} {column.unit}" if has_rate and "-" not in text else text)
        )
    except InputError as error:
        raise column.error(text, error) from None


def _heat_treatment(
    stage: str, settings: dict[str, Any], before: list[Step], spare: list[Step]
) -> StepKind:
    """A treatment's kind: as the row's text names it, or else by its place and temperature."""
    is_late = stage in ("ht2", "ht3")
    is_worked = any(step.kind in WORKING for step in spare)
    for step in spare if is_late or not is_worked else ():
        agrees = all(settings.get(name, v) == v for name, v in step.settings.items())
        if (
            step.kind in HEAT_TREATMENTS
            and agrees
            and not (is_worked and step.kind == StepKind.HOMOGENIZE)
        ):
            spare.remove(step)
            return step.kind
    if any(step.kind in WORKING for step in before) or (is_worked and is_late):
        return StepKind.ANNEAL
    is_hot = settings.get("temp_c", LOWEST_HOMOGENIZING_C) >= LOWEST_HOMOGENIZING_C
    return StepKind.HOMOGENIZE if is_hot else StepKind.AGE
