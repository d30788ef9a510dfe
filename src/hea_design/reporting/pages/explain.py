"""Why an alloy is predicted as it is."""

from collections.abc import Sequence

from markupsafe import Markup

from hea_design.alloys import Step, StepKind
from hea_design.alloys.properties import PROPERTIES
from hea_design.design.explain.explanation import Explanation
from hea_design.reporting.charts import style
from hea_design.reporting.charts.process_map import process_maps
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages import recipes
from hea_design.reporting.pages.markup import charts, document, section, summary, table
from hea_design.tables import phrases
from hea_design.tables.tabular import Record

_SHOWN = ("yield_mpa", "elongation_pct")
_SETTING_NAMES = {
    "temp_c": "temperature",
    "time_h": "time",
    "reduction_pct": "reduction",
    "pressure_mpa": "pressure",
}


def chart(explanation: Explanation) -> Chart:
    """The parts of the strength; for a model without them, the elements' effect on it."""
    if explanation.steps:
        return _parts(explanation.steps)
    return _slopes(explanation.sensitivities, "element", "yield_mpa") or style.chart_of([], "", "")


def page(explanation: Explanation) -> str:
    """The prediction, and then its explanation."""
    (record,) = explanation.prediction.records()
    outside = (
        not record["in_domain"] and "The training data do not support this alloy, route and test."
    )
    blocks = [
        summary(outside, is_warning=True),
        recipes.recipe_card("", record),
        *sections(explanation),
    ]
    title = f"{record['formula']} in {explanation.prediction.conditions[0]}"
    return document(title, blocks, explanation.model.identity)


def sections(explanation: Explanation) -> list[Markup | None]:
    """The parts of the strength, the sensitivities and the process map."""
    slopes, steps, grid = explanation.sensitivities, explanation.steps, explanation.process_map
    giving_way = (
        f"{explanation.replace} gives way"
        if explanation.replace
        else "the others give way in proportion"
    )
    spread = "Whiskers are the ensemble's standard deviation, and grey bars lead out of the data."
    anneal = Step(StepKind.ANNEAL, time_h=grid["anneal_time_h"] if grid else None)
    return [
        section(
            "The parts of the strength",
            "The median yield strength if the route stopped after each step.",
            steps and charts(_parts(steps)),
            _states(steps),
        ),
        section(
            "Sensitivity to its elements",
            f"The slope at this alloy, as one element rises and {giving_way}. {spread}",
            charts(*(_slopes(slopes, "element", name) for name in _SHOWN)),
        ),
        section(
            "Sensitivity to new elements",
            "The slope at zero, which holds only for a small addition. Note the other scale.",
            charts(*(_slopes(slopes, "absent", name) for name in _SHOWN)),
        ),
        section(
            "Sensitivity to the process",
            f"The slope at this route, as one setting rises. {spread}",
            charts(*(_slopes(slopes, "setting", name) for name in _SHOWN)),
        ),
        section(
            "Rolling and annealing",
            f"Median predictions if the last rolling, and the “{anneal}” after it, are varied.",
            grid and charts(*process_maps(grid)),
        ),
    ]


def _parts(steps: Sequence[Record]) -> Chart:
    names = dict.fromkeys(name for step in steps for name in step["parts_mpa"])
    traces = []
    for index, name in enumerate(names):
        values = [step["parts_mpa"].get(name, 0) for step in steps]
        label = name.replace("_", " ").capitalize()
        traces.append(
            style.stacked_bar(values, label, [f"{value:.0f}" for value in values], index)
            | {"hovertemplate": f"{label}: %{{x:.0f}} MPa<extra></extra>"}
        )
    return style.stacked_chart(
        traces, [step["step"] for step in steps], style.axis(style.TITLES["yield_mpa"]), 46
    )


def _states(steps: Sequence[Record]) -> Markup | None:
    return table(
        {
            "After": lambda step: step["step"],
            "Yield (MPa)": lambda step: step["yield_mpa"],
            "Elongation (%)": lambda step: step["elongation_pct"],
            "Stored strain": lambda step: round(step["stored_strain"], 2),
            "Recrystallised (%)": lambda step: round(100 * step["recrystallised"]),
            "Grain size (µm)": lambda step: float(f"{step['grain_size_um']:.2g}"),
            "Phases": phrases.named_phases,
            "Data support": lambda step: "yes" if step["in_domain"] else "no",
        },
        steps,
    )


def _slopes(sensitivities: Sequence[Record], kind: str, name: str) -> Chart | None:
    rows = [row for row in sensitivities if _kind(row) == kind and name in row]
    if not rows:
        return None
    unit = "points" if name == "elongation_pct" else PROPERTIES[name].unit
    values = [row[name] for row in rows]
    spreads = [row[name.replace("_", "_sd_")] for row in rows]
    names = [_input_name(row) for row in rows]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": names,
        "error_x": {"array": spreads, "color": style.INK, "thickness": 1, "width": 3},
        "marker": {"color": [style.BLUE if row["in_domain"] else style.LIGHT_GREY for row in rows]},
        "hovertext": [
            style.hover_text(label, f"{value:+.3g} ± {spread:.2g} {unit} per {row['per']}")
            for label, value, spread, row in zip(names, values, spreads, rows, strict=True)
        ],
        "hoverinfo": "text",
    }
    per = "" if kind == "setting" else " per at%"
    x = style.axis(f"Change in {PROPERTIES[name].label} ({unit}{per})", zeroline=True)
    return style.chart_of(
        [bars], x, style.names_axis(autorange="reversed"), height=110 + 26 * len(rows)
    )


def _kind(row: Record) -> str:
    return "absent" if row["kind"] == "element" and not row["value"] else row["kind"]


def _input_name(row: Record) -> str:
    if row["kind"] == "element":
        return f"{row['input']} ({row['value']:.3g} at%)" if row["value"] else row["input"]
    number, step, setting = row["input"].split()
    change = "doubled" if row["per"] == "doubling" else f"+{row['per']}"
    return f"{number}. {step} {_SETTING_NAMES[setting]} {change}"
