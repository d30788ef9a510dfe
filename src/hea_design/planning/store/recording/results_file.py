"""A table of results, as the values that the journal keeps."""

import re
from dataclasses import replace
from typing import Any

from hea_design.alloys import Composition, Route, StepKind
from hea_design.errors import InputError
from hea_design.planning.store.migrations import OwnColumn, Values
from hea_design.planning.store.result import MEASURED, STATUSES, TEST
from hea_design.tables.reading.cells import is_missing
from hea_design.tables.reading.columns.layout import OwnField
from hea_design.tables.reading.reader import Table
from hea_design.tables.reading.row import Row
from hea_design.tables.reading.sheets.opening import Source

MAX_RESULTS = 20_000
ROUND_ID = r"r\d+-\d+"
AS_MADE = {"formula": "measured_formula", "route": "actual_route"}  # the sheet's own columns
_OWN = (
    OwnField("id", r"(sample|alloy|melt|button|experiment|heat|run)id(entifier)?", ROUND_ID),
    OwnField("specimen", r"specimen(id|no|number|name)|rep(licate|eat)(no|number)?"),
    *map(OwnField, ("status", "note", *AS_MADE.values())),
)
_STATUS_NAMES = {status: status for status in STATUSES} | {
    **dict.fromkeys(("completed", "done", "ok"), "complete"),
    "fail": "failed",
}


def results_table(results: Source, **options: Any) -> Table:
    """The results, behind the one reader. `options` are those of `Table`."""
    return Table(results, own=_OWN, alloy_required=False, **options)


def own_cell(row: Row, name: str) -> str | None:
    """The text in one of the campaign's own columns, unless it says that there is none."""
    text = row.own[name]
    return None if text is None or is_missing(text) else text


def stated_values(row: Row) -> Values:
    """What a row says, under the names of `result.FIELDS`, and the user's own columns."""
    values: Values = {}
    if status := own_cell(row, "status"):
        if status.lower() not in _STATUS_NAMES:
            raise InputError(f"the status is {status!r}: use {', '.join(STATUSES)}, or none")
        values["status"] = _STATUS_NAMES[status.lower()]
    formula, route = own_cell(row, AS_MADE["formula"]), own_cell(row, AS_MADE["route"])
    if composition := Composition(formula) if formula else row.composition:
        values["formula"] = composition.formula
    if actual := Route(route) if route else row.route:
        values["route"] = str(actual)
    for name in (*TEST, *MEASURED):
        if (value := row.values.get(name)) is not None:
            value = str(value) if isinstance(value, str) else float(f"{value:.10g}")
            values[name] = f">{value:.10g}" if name in row.lower_bounds else value
    if note := own_cell(row, "note"):
        values["note"] = note
    columns = {**row.extra, "source": row.values.get("source")}
    return values | {
        OwnColumn(name): re.sub(
            r"^(-?\d+)\.0$", r"\1", str(cell)
        )  # the same from a workbook and from text
        for name, cell in columns.items()
        if cell is not None and not is_missing(cell)
    }


def on_plan(route: Route, plan: Route, kinds: set[StepKind] | None) -> Route:
    """The plan with the changes in `route`, from a table that has columns for only these steps."""
    if kinds is None or route == plan:
        return route
    planned, changes = [step.kind for step in plan], {step.kind: step.settings for step in route}
    if len(changes) == len(route.steps) and all(planned.count(kind) == 1 for kind in changes):
        kept = (step for step in plan if step.kind in changes or step.kind not in kinds)
        return Route([replace(step, **changes.get(step.kind, {})) for step in kept], plan.origin)
    if not kinds.issuperset(planned):
        raise InputError(
            f"its process columns say {route}, which does not fit the planned {plan}: write the "
            "whole route under `actual_route`"
        )
    return route
