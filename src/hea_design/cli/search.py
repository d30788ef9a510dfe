"""`hea-design search`."""

from dataclasses import replace
from typing import TYPE_CHECKING

import typer

from hea_design.cli.alloy_table import alloy_table
from hea_design.cli.design_options import FixedRoute, goal_options, space_options, with_options
from hea_design.cli.output import Output, note, progress
from hea_design.cli.run_options import (
    UNMET,
    CountOption,
    Effort,
    EvidenceOption,
    Extrapolate,
    ForceOption,
    FormatOption,
    ModelOption,
    OutputOption,
    SeedOption,
    files_of,
    load_model,
)
from hea_design.design.goal import QUANTITIES, Goal
from hea_design.design.grid import Grid
from hea_design.design.space import DesignSpace, checked_effort
from hea_design.tables.phrases import predicted_value
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.result import SearchResult


@with_options(goal=goal_options, space=space_options)
def search(
    goal: Goal,
    space: DesignSpace,
    route: FixedRoute = None,
    model: ModelOption = "default",
    evidence: EvidenceOption = None,
    effort: Effort = 1.0,
    extrapolate: Extrapolate = False,
    seed: SeedOption = 0,
    n: CountOption = 10,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Find compositions and process routes that meet a goal.

    Exits with 3, and prints the nearest misses, if nothing does.
    """
    space = replace(space, route=route)
    Grid.of(space)
    checked_effort(effort)
    out = Output(format, output, force, files_of(model, evidence))
    surrogate = load_model(model, evidence)

    from hea_design.design import searching
    from hea_design.design.scoring import Guards

    guards = Guards(min_support=None) if extrapolate else Guards()
    with progress("Searching") as report:
        result = searching.search(
            goal, space, surrogate, n=n, seed=seed, effort=effort, guards=guards, progress=report
        )
    note(*result.assumptions)
    out.send(result, table=_table)
    if not result.met:
        note(*result.notes[len(result.assumptions) :])
        raise typer.Exit(UNMET)


def _table(result: "SearchResult") -> str:
    goal = result.goal
    asked = [q.column for q in QUANTITIES[2:4] if q in (*goal.limits, *goal.objectives)]

    def remarks(row: Record) -> list[str]:
        lines = [", ".join(predicted_value(row, column) for column in asked)] if asked else []
        return lines if result.met else [*lines, f"MISSES: {row['misses']}"]

    table = alloy_table(result.records(), remarks)
    return table if result.met else f"Nearest misses: none of these meets the goal.\n\n{table}"
