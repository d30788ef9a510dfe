"""`hea-design search`."""

from dataclasses import replace

import typer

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
from hea_design.design.goal import Goal
from hea_design.design.grid.compositions import CompositionGrid
from hea_design.design.space import DesignSpace, checked_effort
from hea_design.reporting.text.search import search_text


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
    CompositionGrid.of(space)
    checked_effort(effort)
    out = Output(format, output, force, files_of(model, evidence))
    surrogate = load_model(model, evidence)

    from hea_design.design.search import search as searching

    with progress("Searching") as report:
        result = searching.search(
            goal,
            space,
            surrogate,
            n=n,
            seed=seed,
            effort=effort,
            extrapolate=extrapolate,
            progress=report,
        )
    note(*result.assumptions)
    out.send(result, table=search_text)
    if not result.met:
        note(*result.notes[len(result.assumptions) :])
        raise typer.Exit(UNMET)
