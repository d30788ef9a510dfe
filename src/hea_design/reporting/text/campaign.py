"""A campaign's results as text for a terminal of 80 columns."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hea_design.alloys.properties import PROPERTIES, bound_names
from hea_design.design.goal import Goal
from hea_design.reporting.text.alloys import WIDTH, aligned, alloy_table, wrapped
from hea_design.tables.phrases import (
    duration,
    figure,
    interval,
    lab_offsets_text,
    measured_phases,
    measured_values,
)
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.planning.status import Status
    from hea_design.planning.suggestions import Recorded, Suggestions

_MOST_SHOWN = 30
_INDENT = "    "
_SETTING_TEXTS: dict[str, Callable[[float], str]] = {
    "temp_c": "{:.4g} °C".format,
    "time_h": duration,
    "pressure_mpa": "{:.4g} MPa".format,
}
_CONSEQUENCES = {"failed": "alloys like it will be avoided", "lost": "it may be suggested again"}
_COUNTS = ("made", "complete", "partial", "pending", "failed", "lost", "met")


def goal_in_words(goal: Goal) -> str:
    """The objectives and the limits."""
    aims = " and ".join(f"{'more' if q.sign > 0 else 'less'} {q.name}" for q in goal.objectives)
    return f"Goal: {aims}; {goal}."


def suggestions(result: Suggestions) -> str:
    """The round's alloys, and its furnace runs."""

    def remarks(record: Record) -> list[str]:
        masses = ", ".join(f"{symbol} {grams:.10g}" for symbol, grams in record["masses_g"].items())
        miss = [f"a gamble: {record['misses']}"] if record["misses"] else []
        return [*miss, f"why: {record['why']}", f"grams: {masses}"]

    lines = wrapped(f"Round {result.round}. {goal_in_words(result.goal)}")
    if result.status == "unmet":
        lines += wrapped(
            "UNMET: no alloy is predicted to meet the goal. These are the nearest misses."
        )
    lines += ["", alloy_table(result.records(), remarks)]
    for run in result.sheets["furnace"]:
        setting = " ".join(text(run[name]) for name, text in _SETTING_TEXTS.items() if run[name])
        lines += ["", "Furnace runs"] * (run["run"] == 1)
        lines += wrapped(f"{run['run']}. {run['step']} {setting}: {run['ids']}", _INDENT)
    return "\n".join(lines)


def recorded(result: Recorded) -> str:
    """Each result beside its prediction as issued, and what the model says now."""
    lines = []
    for record in result.experiments[:_MOST_SHOWN]:
        consequence = _CONSEQUENCES.get(record["status"])
        verdict = consequence or ("on the front" if record["on_front"] else None)
        lines += [*_recipe(record), _INDENT + ": ".join(filter(None, [record["status"], verdict]))]
        if record["not_counted"]:
            lines += wrapped(
                f"it does not count towards the goal: {record['not_counted']}", _INDENT
            )
        if rows := _comparison(record):
            lines += [
                _INDENT + line
                for line in aligned([["", "measured", "as issued", "model now"], *rows])
            ]
        lines.append("")
    lines += _more(result.experiments)
    count = len(result.experiments)
    summary = (
        f"Recorded results for {count} alloy{'s' * (count != 1)}."
        if count
        else "Nothing new to record."
    )
    if result.unchanged:
        summary += f" Rows that were recorded before: {result.unchanged}."
    return "\n".join([*lines, *wrapped(summary), *_offsets(result.lab_offsets)])


def status(result: Status) -> str:
    """The front, the rounds, what is pending and the outlook."""
    lines = [*wrapped(f"Campaign {result.name}. {goal_in_words(result.goal)}"), ""]
    if not result.experiments:
        lines.append("No alloy has been suggested or recorded yet.")
    else:
        none = f"No measured alloy {'in the space ' * bool(result.not_counted)}meets the goal yet."
        lines.append("Measured front" if result.front else none)
        for record in result.front[:_MOST_SHOWN]:
            calculated = "".join(
                f", {q.name} {record[q.column]:.2f} {q.unit}"
                for q in result.goal.objectives
                if q.sign < 0
            )
            unchecked = " (a limit is still unchecked)" * (record["meets_goal"] is None)
            lines += _recipe(record) + wrapped(
                measured_values(record) + calculated + unchecked, _INDENT
            )
        best = result.rounds[-1]["hypervolume"]
        rows = [
            [
                str(r["round"]),
                *(str(r[name]) for name in _COUNTS),
                f"{r['hypervolume'] / best:.0%}" if best else "-",
            ]
            for r in result.rounds
        ]
        lines += [
            *_more(result.front),
            *_not_counted(result.not_counted),
            "",
            *aligned([["round", "alloys", *_COUNTS[1:], "front so far"], *rows]),
        ]
    if result.pending:
        names = (r["id"] + " (partial)" * (r["status"] == "partial") for r in result.pending)
        lines += ["", *wrapped(f"Pending: {', '.join(names)}")]
    lines += ["", *_offsets(result.lab_offsets)] if result.lab_offsets else []
    lines += ["", *wrapped(result.outlook["text"])] if result.outlook else []
    return "\n".join(lines)


def history(events: list[Record]) -> str:
    """One entry an event."""
    lines = []
    for event in events:
        was = event.get("was", {})
        values = [
            f"{name} {_value(was[name]) + ' -> ' if name in was else ''}{_value(value)}"
            for name, value in event.get("values", {}).items()
        ]
        recipe = [event[name] for name in ("formula", "route") if name in event]
        details = ", ".join(
            [*recipe, *values, *([f"because: {event['reason']}"] if "reason" in event else [])]
        )
        subject = f"{event['id']} {event.get('specimen', '')}".strip()
        lines += wrapped(f"{event.get('at', '')[:10]}  {subject} {event['event']}  {details}")
    return "\n".join(lines)


def _value(value: object) -> str:
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _recipe(record: Record) -> list[str]:
    name, route = f"{record['id']}  {record['formula']}", record["route"]
    fits = len(line := f"{name}   {route}") <= WIDTH
    lines = [line] if fits else [name, *wrapped(route, _INDENT)]
    for name in ("formula", "route"):
        if record[name] != record[f"planned_{name}"]:
            lines += wrapped(f"planned: {record[f'planned_{name}']}", _INDENT)
    return lines


def _not_counted(records: list[Record]) -> list[str]:
    lines = ["", "Measured, but outside the space that campaign.toml allows"] if records else []
    for record in records[:_MOST_SHOWN]:
        reason = f"{measured_values(record)}; it does not count: {record['not_counted']}"
        lines += _recipe(record) + wrapped(reason, _INDENT)
    return [*lines, *_more(records)]


def _comparison(record: Record) -> list[list[str]]:
    rows = []
    for name, each in PROPERTIES.items():
        if (value := record[name]) is None:
            continue
        low, high = (record[f"predicted_{bound}"] for bound in bound_names(name))
        bound = ">" * (name in record["lower_bounds"])
        outside = low is not None and (value > high or (value < low and not bound))
        predicted = [_predicted(record, prefix, name) for prefix in ("predicted_", "updated_")]
        rows.append(
            [
                f"{each.label} {each.unit}",
                bound + figure(value),
                predicted[0] + " missed" * outside,
                predicted[1],
            ]
        )
    if record["phase"]:
        rows.append(
            [
                "phase",
                *(measured_phases(record, p) or "-" for p in ("", "predicted_", "updated_")),
            ]
        )
    return rows


def _predicted(record: Record, prefix: str, name: str) -> str:
    return "-" if record.get(prefix + name) is None else interval(record, name, prefix)


def _offsets(offsets: dict[str, float]) -> list[str]:
    parts = lab_offsets_text(offsets)
    return wrapped(f"This lab's offset from the literature, so far: {parts}.") if parts else []


def _more(records: list[Record]) -> list[str]:
    hidden = len(records) - _MOST_SHOWN
    return [f"... and {hidden} more, which the csv format lists."] if hidden > 0 else []
