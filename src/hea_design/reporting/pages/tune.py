"""What tuning changed, and what that gains."""

from collections.abc import Sequence

from markupsafe import Markup

from hea_design.design.tune.result import TuneResult
from hea_design.reporting.charts import front, style
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages import explain, recipes
from hea_design.reporting.pages.markup import charts, document, section, table
from hea_design.tables.phrases import per_cent
from hea_design.tables.tabular import Record


def chart(result: TuneResult) -> Chart:
    """The path from the start to the result, over the measured alloys."""
    goal, path = result.goal, result.path.records()
    labelled, axes = _ends(result), front.objective_axes(goal)[0]
    x, y = ([record[name] for record in path] for name in axes)
    hover = [front.recipe_hover("", record) for record in path]
    route = style.points(x, y, "Path", hover, color=style.INK, size=6)
    traces = [
        route | {"mode": "lines+markers", "line": {"color": style.INK, "width": 1.5}},
        front.predicted_points(labelled[:1], axes, "Start", style.ORANGE, symbol="square"),
        front.predicted_points(labelled[1:], axes, labelled[1][0], style.BLUE),
    ]
    behind = front.background(result.model.evidence, axes, goal.condition, goal)
    return front.front_chart(traces, axes, goal, behind, labelled, goal.test == "compression")


def page(result: TuneResult) -> str:
    """Before and after, the path, the gain at each size of change, and the result explained."""
    ends = _ends(result)
    label, best = ends[1]
    every = {(r["formula"], r["route"]): r for r in (*result.path.records(), *result.records())}
    by_size = sorted(every.values(), key=lambda record: record["change_size"])
    blocks = [
        recipes.goal_summary(result.heading, best["change_size"] and _in_words(best)),
        section(
            "Before and after",
            "",
            recipes.recipe_table(ends),
            charts(recipes.composition_bars(ends)),
        ),
        section(
            "The path taken",
            "Medians, with 90 % intervals for one new measurement.",
            charts(chart(result)),
        ),
        section(
            "What a larger change buys",
            f"The gain is in {' and '.join(result.objectives)}, against the start. "
            "A change of size 1 is 1 at% swapped, 20 °C, or 5 points of rolling.",
            len(by_size) > 1 and charts(_gains(by_size, best)),
            _changes(sorted(result.records(), key=lambda record: record["change_size"])),
        ),
        section("The recipe", "", recipes.recipe_card(label, best)),
        *explain.sections(result.explanation),
    ]
    return document(f"Tuning {ends[0][1]['formula']}", blocks, result.model.identity)


def _in_words(record: Record) -> str:
    chance = per_cent(record["gain_probability"])
    gain = f"Gain: {record['gain_pct']:+.0f} %, {chance} likely to be real."
    return f"Change: {record['change']}. {gain}"


def _ends(result: TuneResult) -> recipes.Labelled:
    return [
        ("Start", result.start.record),
        ("Result" if result.met else "Nearest miss", result.records()[0]),
    ]


def _gains(records: Sequence[Record], best: Record) -> Chart:
    def marks(these: Sequence[Record], name: str, **look: object) -> style.Trace:
        x, y = ([record[field] for record in these] for field in ("change_size", "gain_pct"))
        hover = [style.hover_text(r["formula"], r["route"], r["change"]) for r in these]
        return style.points(x, y, name, hover, **look)

    curve = marks(records, "Best of its size", color=style.GREY) | {"mode": "lines+markers"}
    return style.chart_of(
        [curve, marks([best], "Chosen", size=14)], "Size of the change", "Gain (%)", height=340
    )


def _changes(records: Sequence[Record]) -> Markup | None:
    return table(
        {
            "Size": lambda record: record["change_size"],
            "Change": lambda record: record["change"],
            "Gain (%)": lambda record: record["gain_pct"],
            "Chance of a real gain": lambda record: recipes.chance_cell(record["gain_probability"]),
            "Yield (MPa)": lambda record: recipes.interval_cell(record, "yield_mpa"),
            "Elongation (%)": lambda record: recipes.interval_cell(record, "elongation_pct"),
            "Falls short": lambda record: record["misses"],
        },
        records,
    )
