"""One property against another: recipes over the measured alloys, with the goal drawn in."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, islice, product

from hea_design.alloys import Condition
from hea_design.design.goal import Goal
from hea_design.reporting.charts import style
from hea_design.reporting.charts.labels import point_labels
from hea_design.reporting.charts.style import Chart, Trace
from hea_design.tables import phrases
from hea_design.tables.dataset import Measurement
from hea_design.tables.tabular import Record

STRENGTH_DUCTILITY = ("elongation_pct", "yield_mpa")
_MOST_CONTEXT = 1.4  # measured alloys stretch an axis to this multiple of what the recipes need
_SAME_TEST_C = 50
_MOST_MEASURED = 3000

Axes = tuple[str, str]


def front_chart(
    traces: Sequence[Trace | None],
    axes: Axes = STRENGTH_DUCTILITY,
    goal: Goal | None = None,
    behind: Sequence[Trace | None] = (),
    labels: Sequence[tuple[str, Record]] = (),
    is_compression: bool = False,
) -> Chart:
    """Frame the traces, with room for their intervals, the goal, and most of what is behind."""
    limits = {q.column: (value, q.sign) for q, value in goal.limits.items()} if goal else {}
    ranges = []
    for name, side in zip(axes, "xy", strict=True):
        shown = [value for trace in traces if trace for value in style.upper_ends(trace, side)]
        rest = sorted(value for trace in behind if trace for value in trace[side])
        widest = _MOST_CONTEXT * max(shown, default=math.inf)
        usual = [min(value, widest) for value in rest[int(0.97 * len(rest)) :][:1]]
        top = 1.08 * max([1, *shown, *usual, limits.get(name, [0])[0]])
        ranges.append([-0.015 * top, top])
    titles = [style.TITLES[name] for name in axes]
    if is_compression:
        titles = [title.replace("Elongation", "Compressive strain") for title in titles]
    labelled = [(text, (record[axes[0]], record[axes[1]])) for text, record in labels]
    spots = [spot for trace in traces if trace for spot in zip(trace["x"], trace["y"], strict=True)]
    return style.chart_of(
        [
            _goal_region([limits.get(name) for name in axes], ranges),
            *_giving_way(behind, traces, ranges),
            *traces,
        ],
        style.axis(titles[0], range=ranges[0]),
        style.axis(titles[1], range=ranges[1]),
        height=540,
        showlegend=True,
        annotations=point_labels(labelled, spots, ranges),
    )


def objective_axes(goal: Goal | None) -> list[Axes]:
    """The first objective against each other one; strength against ductility if there is none."""
    first, *others = [quantity.column for quantity in goal.objectives] if goal else ["yield_mpa"]
    if "yield_mpa" in others:
        first, others = "yield_mpa", [first, *(name for name in others if name != "yield_mpa")]
    alone = STRENGTH_DUCTILITY if first in STRENGTH_DUCTILITY else ("elongation_pct", first)
    return [(other, first) for other in others] or [alone]


def predicted_points(
    labelled: Sequence[tuple[str, Record]],
    axes: Axes,
    name: str,
    color: str = style.BLUE,
    **marker: object,
) -> Trace | None:
    """Predictions with their intervals, and the recipe on hover."""
    if not labelled:
        return None
    records = [record for _, record in labelled]
    x, y = ([record[name] for record in records] for name in axes)
    hover = [recipe_hover(label, record) for label, record in labelled]
    size = 11 if len(records) < 50 else 7
    bars = {
        f"error_{s}": style.interval_bars(records, n, color)
        for s, n in zip("xy", axes, strict=True)
    }
    return style.points(x, y, name, hover, size=size, color=color, **marker) | bars


def recipe_hover(label: str, record: Record) -> str:
    """A predicted alloy, for a hover box."""
    chance = record.get("goal_probability")
    return style.hover_text(
        f"{label}  {record['formula']}".strip(),
        record["route"],
        *(phrases.predicted_value(record, name) for name in reversed(STRENGTH_DUCTILITY)),
        phrases.likeliest_phase(record),
        chance is not None and f"chance of meeting the goal {phrases.per_cent(chance)}",
    )


def measured_points(
    records: Iterable[Record], axes: Axes, name: str, **marker: object
) -> Trace | None:
    """Those measured alloys that have both values."""
    complete = (r for r in records if all(r.get(column) is not None for column in axes))
    known = list(islice(complete, _MOST_MEASURED))
    hover = [
        style.hover_text(
            f"{r.get('id') or ''}  {r['formula']}".strip(),
            r["route"],
            phrases.unusual_test(r),
            f"measured: {phrases.measured_values(r)}",
            r.get("source"),
        )
        for r in known
    ]
    x, y = ([record[column] for record in known] for column in axes)
    return style.points(x, y, name, hover, **marker) if known else None


def background(
    evidence: Iterable[Measurement], axes: Axes, condition: Condition, goal: Goal | None = None
) -> list[Trace | None]:
    """Measured alloys that were tested the same way. Those of the goal's phases stand out."""
    records = [
        row.record()
        for row in evidence
        if row.condition.test == condition.test
        and abs(row.condition.test_temp_c - condition.test_temp_c) <= _SAME_TEST_C
    ]
    phases = goal.phase if goal else ()
    others = (record for record in records if record["phase"] not in phases)
    wanted = (record for record in records if record["phase"] in phases)
    name = "Measured, other or unstated phase" if phases else f"Measured in {condition}"
    return [
        measured_points(others, axes, name, size=7, color=style.LIGHT_GREY),
        measured_points(
            wanted,
            axes,
            f"Measured {' or '.join(phases)}",
            size=8,
            color=style.GREY,
            symbol="diamond",
        ),
    ]


def _giving_way(
    behind: Sequence[Trace | None], ahead: Sequence[Trace | None], ranges: list[list[float]]
) -> Iterator[Trace]:
    """Plotly hovers the smaller of two markers, so points that are under a recipe get no hover."""

    def cells(trace: Trace) -> list[tuple[int, int]]:
        spots = zip(trace["x"], trace["y"], strict=True)
        return [(int(100 * x / ranges[0][1]), int(60 * y / ranges[1][1])) for x, y in spots]

    taken = {
        (x + right, y + up)
        for trace in filter(None, ahead)
        for x, y in cells(trace)
        for right, up in product((-1, 0, 1), repeat=2)
    }
    for trace in filter(None, behind):
        are_under = [cell in taken for cell in cells(trace)]
        for is_first, is_under in zip((True, False), sorted(set(are_under)), strict=False):
            chosen = [each == is_under for each in are_under]
            part: Trace = {
                name: list(compress(trace[name], chosen)) for name in ("x", "y", "hovertext")
            }
            part |= {"hoverinfo": "skip"} if is_under else {}
            yield trace | part | {"legendgroup": trace["name"], "showlegend": is_first}


def _goal_region(limits: list[tuple[float, int] | None], ranges: list[list[float]]) -> Trace | None:
    if not any(limits):
        return None
    far = [(-span[1], 10 * span[1]) for span in ranges]
    (left, right), (bottom, top) = (
        (low, high) if not limit else (limit[0], high) if limit[1] > 0 else (low, limit[0])
        for limit, (low, high) in zip(limits, far, strict=True)
    )
    corners = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
    outline = style.line(*corners, "Goal", color=style.GREEN, dash="dash")
    return outline | {"fill": "toself", "fillcolor": "rgba(0,158,115,0.07)"}
