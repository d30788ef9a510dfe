"""Predicted alloys on a page: composition bars, a table, and a card for each."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup

from hea_design.alloys.properties import HEADLINE, PROPERTIES
from hea_design.alloys.weighing import MASS_G, weigh
from hea_design.errors import InputError
from hea_design.reporting.charts import style
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages.markup import Sorted, joined, source_link, summary, table, tag
from hea_design.tables import phrases
from hea_design.tables.tabular import Heading, Record

Labelled = Sequence[tuple[str, Record]]


def goal_summary(heading: Heading, *more: Any) -> Markup | None:
    """The goal and what came of it, and under that in small print what was assumed."""
    stated, *assumed = heading.assumptions or [heading.goal and f"Goal: {heading.goal}."]
    return summary(
        stated and tag("b", stated),
        *(note for note in heading.notes if note not in heading.assumptions),
        *more,
        *(tag("small", text) for text in assumed),
        is_warning=heading.is_unmet,
    )


def composition_bars(labelled: Labelled) -> Chart:
    """One bar an alloy, divided among its elements."""
    symbols = sorted({symbol for _, record in labelled for symbol in record["composition"]})
    bars = []
    for index, symbol in enumerate(symbols):
        at_pct = [record["composition"].get(symbol, 0) for _, record in labelled]
        labels = [
            f"{symbol} {value:.3g}" if value >= 6 else symbol * (value > 0) for value in at_pct
        ]
        hover = {"hovertemplate": f"{symbol} %{{x:.4~g}} at%<extra></extra>"}
        bars.append(style.stacked_bar(at_pct, symbol, labels, index) | hover)
    names = [label for label, _ in labelled]
    return style.stacked_chart(bars, names, style.axis("Composition (at%)", range=[0, 100]))


def recipe_table(labelled: Labelled) -> Markup | None:
    """One row an alloy. The first of the user's own columns leads, and the others follow."""
    rows = [record | {"#": label} for label, record in labelled]
    users = [column for column in own_columns(rows) if column[0] != "id "]
    return table(
        {
            "#": lambda row: tag("span", row["#"], kind="whole"),
            **dict(users[:1]),
            "Recipe": recipe_cell,
            "Test": phrases.unusual_test,
            "Yield (MPa)": lambda row: _over_measured(row, "yield_mpa"),
            "Elongation (%)": lambda row: _over_measured(row, "elongation_pct"),
            **{
                style.TITLES[name]: partial(_over_measured, name=name)
                for name, each in PROPERTIES.items()
                if each not in HEADLINE and any(row.get(f"measured_{name}") for row in rows)
            },
            "Phase": lambda row: _over_measured(row, "phase"),
            "Goal": lambda row: chance_cell(row.get("goal_probability")),
            "Density (g/cm³)": lambda row: Sorted(
                f"{row['density_g_cm3']:.2f}", row["density_g_cm3"]
            ),
            "Cost (USD/kg)": lambda row: Sorted(f"{row['cost_usd_kg']:.1f}", row["cost_usd_kg"]),
            "Data support": lambda row: "yes" if row["in_domain"] else tag("b", "no"),
            **dict(users[1:]),
        },
        rows,
    )


def own_columns(records: Sequence[Record]) -> list[tuple[str, Callable[[Record], Any]]]:
    """The user's own columns, for `table`. Long text is cut to one line, and shown on hover."""

    def cell(name: str, record: Record) -> Any:
        value = record[name]
        return tag("div", value, kind="clipped", title=value) if isinstance(value, str) else value

    names = phrases.own_fields(records[0]) if records else []
    return [(f"{name} ", partial(cell, name)) for name in names]  # the space keeps ours apart


def _over_measured(record: Record, name: str) -> Sorted:
    """A prediction, and under it what the user measured."""
    measured = record.get(f"measured_{name}")
    content: str
    if name == "phase":
        names = phrases.named_phases(record)
        content = joined(
            [phrases.likeliest_phase(record), names and tag("div", tag("small", names))]
        )
        key, measured = record["phase"], phrases.measured_phases(record, "measured_")
    else:
        content, key = interval_cell(record, name) or ("", None)
        measured = measured is not None and phrases.measured_figure(record, name, "measured_")
    below = tag("div", tag("small", f"measured {measured}")) if measured else None
    return Sorted(joined([content, below]), key)


def recipe_cell(record: Record) -> Markup:
    """The formula over the route."""
    steps = (tag("span", step, kind="whole") for step in record["route"].split(" > "))
    return joined([tag("div", record["formula"]), tag("small", Markup(" &gt; ").join(steps))])


def interval_cell(record: Record, name: str, prefix: str = "") -> Sorted | None:
    """A prediction and its interval, sorted by the median."""
    if record.get(prefix + name) is None:
        return None
    median, bracket = phrases.interval(record, name, prefix).split()
    return Sorted(joined([median, " ", tag("small", bracket)]), record[prefix + name])


def chance_cell(probability: float | None) -> Sorted | None:
    """A probability in per cent."""
    return None if probability is None else Sorted(phrases.per_cent(probability), probability)


def recipe_card(label: str, record: Record) -> Markup:
    """All that is needed to make an alloy, and the measurements nearest to it."""
    facts = {
        "Route": record["route"],
        "Why": record.get("why"),
        "Falls short": record.get("misses"),
        "Warning": record.get("warning"),
        "Predicted": ", ".join(
            phrases.predicted_value(record, n) for n in PROPERTIES if n in record
        ),
        "Phases": phrases.named_phases(record),
        "Classes": phrases.phase_odds(record),
        "Descriptors": phrases.descriptors(record),
        "Unsupported": " and ".join(record["unsupported"]),
        "Nearest": not record["nearest"] and "No measured alloy at hand is like it.",
        "Masses" if "masses_g" in record else f"Masses for {MASS_G:g} g": _masses(record),
    }
    return tag(
        "article",
        tag("h3", f"{label}\u2003{record['formula']}".strip()),
        _facts_list(facts),
        measured_table(record["nearest"], "Nearest measured alloys"),
    )


def _masses(record: Record) -> str:
    try:
        masses_g = record.get("masses_g") or weigh(record["composition"])
    except InputError as error:  # a trace element is too light for the balance
        return str(error)
    return ", ".join(f"{symbol} {grams:g} g" for symbol, grams in masses_g.items())


def _facts_list(facts: dict[str, Any]) -> Markup:
    """Names beside their values, where they have one."""
    return tag(
        "dl", *(tag("dt", name) + tag("dd", value) for name, value in facts.items() if value)
    )


def measured_table(records: Sequence[Record], heading: str) -> Markup | None:
    """Measured alloys with their sources."""
    return table(
        {
            heading: recipe_cell,
            "Test": phrases.unusual_test,
            **{style.TITLES[n]: lambda row, n=n: measured_cell(row, n) for n in PROPERTIES},
            "Phase": phrases.measured_phases,
            "How near": lambda row: phrases.nearness(row) if "route_distance" in row else None,
            "Source": lambda row: source_link(row["source"]),
        },
        records,
    )


def measured_cell(record: Record, name: str) -> Sorted | None:
    """A measured value, behind `>` if its test was stopped."""
    if record.get(name) is None:
        return None
    return Sorted(phrases.measured_figure(record, name), record[name])
