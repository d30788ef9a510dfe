"""Predictions, the recipes of a search, and a campaign's next round."""

from collections import Counter
from itertools import islice
from typing import Any

from hea_design.alloys import Condition
from hea_design.reporting.charts import front, style
from hea_design.reporting.charts.style import Chart
from hea_design.reporting.pages import recipes
from hea_design.reporting.pages.markup import charts, document, joined, section
from hea_design.reporting.pages.recipes import Labelled
from hea_design.reporting.pages.round_sheets import printed_sheets

MAX_ROWS = 2000
MAX_CARDS = 50


def chart(result: Any) -> Chart:
    """Strength against ductility."""
    return _front(result, _labelled(result)[:MAX_ROWS], front.STRENGTH_DUCTILITY)


def page(result: Any) -> str:
    """The front, the table, the compositions, and each recipe in full."""
    every = _labelled(result)
    labelled, first = every[:MAX_ROWS], every[:MAX_CARDS]
    heading = result.heading
    goal, sheets = heading.goal, heading.sheets
    others = [axes for axes in front.objective_axes(goal) if axes != front.STRENGTH_DUCTILITY]
    blocks = [
        recipes.goal_summary(
            heading,
            heading.is_unmet and "These are the nearest misses.",
            len(every) > MAX_ROWS and f"This page has the first {MAX_ROWS:,} rows; a .csv has all.",
        ),
        section(
            "Strength and ductility",
            "Medians, with 90 % intervals for one new measurement. Point at one for its recipe.",
            charts(_front(result, labelled, front.STRENGTH_DUCTILITY)),
            charts(*(_front(result, labelled, axes) for axes in others)),
        ),
        section(
            "At a glance",
            "Click a heading to sort."
            + " Goal is the chance that one melt meets all of it." * bool(goal),
            recipes.recipe_table(labelled),
        ),
        section("Compositions", _cut(every), first and charts(recipes.composition_bars(first))),
        section("Each recipe", _cut(every), joined(recipes.recipe_card(*each) for each in first)),
        sheets and printed_sheets(sheets, sheets["round"]),
    ]
    return document(heading.title, blocks, result.model.identity)


def _cut(labelled: Labelled) -> str:
    return f"The first {MAX_CARDS}." if len(labelled) > MAX_CARDS else ""


def _labelled(result: Any) -> Labelled:
    records = islice(result.iter_records(), MAX_ROWS + 1)
    return [(str(record.get("id") or n), record) for n, record in enumerate(records, start=1)]


def _front(result: Any, labelled: Labelled, axes: front.Axes) -> Chart:
    goal = result.heading.goal
    tests = Counter(Condition(record["test"], record["test_temp_c"]) for _, record in labelled)
    usual = max(tests, key=tests.__getitem__, default=goal.condition if goal else Condition())
    is_unmet = result.heading.is_unmet
    groups: dict[tuple[str, str, str], list] = {}
    for label, record in labelled:
        if not record["in_domain"]:
            look = ("Predicted, outside the data", style.VERMILION, "x")
        elif (record["test"], record["test_temp_c"]) != (usual.test, usual.test_temp_c):
            look = ("Predicted, in another test", style.PURPLE, "triangle-up")
        elif is_unmet or record.get("meets_goal") is False:
            look = ("Predicted to miss the goal", style.ORANGE, "square")
        else:
            look = ("Predicted", style.BLUE, "circle")
        groups.setdefault(look, []).append((label, record))
    traces = [
        front.predicted_points(group, axes, name, color, symbol=symbol)
        for (name, color, symbol), group in groups.items()
    ]
    behind = front.background(result.model.evidence, axes, usual, goal)
    return front.front_chart(traces, axes, goal, behind, labelled, usual.test == "compression")
