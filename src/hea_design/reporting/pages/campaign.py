"""Where a campaign stands."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from hea_design.alloys.properties import HEADLINE, PROPERTIES
from hea_design.planning.status import Status
from hea_design.planning.store.result import PENDING, STATUSES
from hea_design.reporting.charts import front, style
from hea_design.reporting.charts.parity import parity_charts
from hea_design.reporting.charts.style import Chart, Trace
from hea_design.reporting.pages import recipes
from hea_design.reporting.pages.markup import charts, document, section, summary, table, tag
from hea_design.reporting.pages.round_sheets import printed_sheets
from hea_design.tables import phrases
from hea_design.tables.tabular import Record

_ROUNDS_APART = 5  # earlier rounds share one colour
_ROUND_COLORS = (style.BLUE, style.ORANGE, style.PURPLE, style.SKY, style.VERMILION, style.INK)


def chart(status: Status) -> Chart:
    """The front after each round."""
    return _front(status, front.objective_axes(status.goal)[0])


def page(status: Status) -> str:
    """The front, how the predictions fared, every experiment, and the sheets to print."""
    offsets = phrases.lab_offsets_text(status.lab_offsets)
    blocks = [
        summary(
            f"Goal: {status.goal}.",
            f"{len(status.experiments)} alloys so far: {len(status.front)} on the measured front, "
            f"{len(status.pending)} awaiting results.",
            offsets and f"This lab against the literature: {offsets}.",
            status.outlook and status.outlook["text"],
            *status.notes,
        ),
        section(
            "The front, round by round",
            "Each line joins the best alloys that had broken no limit by the end of a round.",
            *(charts(_front(status, axes)) for axes in front.objective_axes(status.goal)),
            _rounds_table(status.rounds),
        ),
        as_issued(status.experiments),
        section("Experiments", "Click a heading to sort.", experiment_table(status.experiments)),
        status.sheets and printed_sheets(status.sheets, status.sheets["round"]),
    ]
    return document(f"Campaign {status.name}", blocks, status.model.identity)


def as_issued(experiments: Sequence[Record]) -> Markup | None:
    """Parity charts of the predictions that were made before melting."""
    caption = "The predictions are those issued before each alloy was made, with 90 % intervals."
    return section("Predicted against measured", caption, charts(*parity_charts(experiments)))


def experiment_table(experiments: Sequence[Record]) -> Markup | None:
    """One row an experiment."""
    return table(
        {
            "Id": lambda row: tag("span", row["id"], kind="whole"),
            "Recipe": recipes.recipe_cell,
            "Status": lambda row: row["status"],
            "Yield (MPa)": lambda row: recipes.measured_cell(row, "yield_mpa"),
            "as predicted": lambda row: recipes.interval_cell(row, "yield_mpa", "predicted_"),
            "Elongation (%)": lambda row: recipes.measured_cell(row, "elongation_pct"),
            "as predicted ": lambda row: recipes.interval_cell(row, "elongation_pct", "predicted_"),
            **{
                style.TITLES[name]: partial(recipes.measured_cell, name=name)
                for name, each in PROPERTIES.items()
                if each not in HEADLINE
            },
            "Phase": phrases.measured_phases,
            "Goal": _goal_cell,
            "Note": lambda row: row["note"],
        },
        experiments,
    )


def _goal_cell(record: Record) -> str | None:
    if record["not_counted"]:
        return f"does not count: {record['not_counted']}"
    return {True: "met", False: "missed"}.get(record["meets_goal"])


def _rounds_table(rounds: Sequence[Record]) -> Markup | None:
    counts = {name.capitalize(): name for name in ("round", *STATUSES, PENDING)} | {
        "Met the goal": "met"
    }
    columns = {heading: lambda row, name=name: row[name] for heading, name in counts.items()}
    return table(columns | {"On the front": lambda row: len(row["front"])}, rounds)


def _front(status: Status, axes: front.Axes) -> Chart:
    by_id = {record["id"]: record for record in status.experiments}
    measured = [record for record in status.experiments if all(record[n] is not None for n in axes)]
    numbers = sorted({record["round"] for record in measured})
    shown = [round for round in status.rounds if round["round"] in numbers[-_ROUNDS_APART - 1 :]]
    traces: list[Trace | None] = []
    for index, (round, color) in enumerate(zip(shown, _ROUND_COLORS, strict=False)):
        number, is_pooled = round["round"], index == 0 and len(numbers) > len(shown)
        name = f"Round {number}" if number else "Before round 1"
        name = f"Up to round {number}" if is_pooled else name
        own = [r for r in measured if r["round"] == number or (is_pooled and r["round"] < number)]
        best = sorted(
            [by_id[id][n] for n in axes] for id in round["front"] if by_id[id] in measured
        )
        weight = {"width": 2.5} if round is shown[-1] else {"dash": "dot"}
        x, y = ([point[side] for point in best] for side in (0, 1))
        marker = {"color": color, "symbol": style.SYMBOLS[index], "size": 11}
        traces += [
            style.line(x, y, color=color, **weight),
            front.measured_points(own, axes, name, **marker),
        ]
    missed = [record for record in measured if record["meets_goal"] is False]
    ring = {"symbol": "x-thin", "size": 11, "line": {"width": 1.5, "color": style.INK}}
    traces.append(front.measured_points(missed, axes, "Broke a limit", **ring))
    pending = (_as_predicted(record) for record in status.pending if record not in measured)
    awaited = [(r["id"], r) for r in pending if all(r[name] is not None for name in axes)]
    traces.append(
        front.predicted_points(
            awaited,
            axes,
            "Pending, as predicted",
            style.GREY,
            symbol="circle-open",
            line={"width": 2},
        )
    )
    labels = [(record["id"], record) for record in status.front if record in measured] + awaited
    condition = status.goal.condition
    made = {f"{record['formula']}, {record['route']}" for record in status.experiments}
    published = (row for row in status.model.evidence if str(row.alloy) not in made)
    behind = front.background(published, axes, condition)
    behind = [trace | {"name": "Measured elsewhere"} for trace in behind if trace]
    return front.front_chart(
        traces, axes, status.goal, behind, labels, condition.test == "compression"
    )


def _as_predicted(record: Record) -> Record:
    """An experiment with its issued predictions in the place of its measurements."""
    issued = {name: value for name, value in record.items() if name.startswith("predicted_")}
    return record | {name.removeprefix("predicted_"): value for name, value in issued.items()}
