"""The recipes of a search."""

from typing import TYPE_CHECKING

from hea_design.alloys.properties import HEADLINE, PROPERTIES
from hea_design.reporting.text.alloys import alloy_table
from hea_design.tables.phrases import predicted_value
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.search.result import SearchResult


def search_text(result: SearchResult) -> str:
    goal = result.goal
    asked = [
        column
        for column, each in PROPERTIES.items()
        if each not in HEADLINE and each in (*goal.limits, *goal.objectives)
    ]

    def remarks(row: Record) -> list[str]:
        lines = [", ".join(predicted_value(row, column) for column in asked)] if asked else []
        return lines if result.met else [*lines, f"MISSES: {row['misses']}"]

    table = alloy_table(result.records(), remarks)
    return table if result.met else f"Nearest misses: none of these meets the goal.\n\n{table}"
