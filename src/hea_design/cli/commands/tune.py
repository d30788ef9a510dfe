"""`hea-design tune`."""

from typing import Annotated, Any

import typer

from hea_design.alloys import Alloy
from hea_design.cli import run_options as run
from hea_design.cli.design_options import goal_options, space_options, with_options
from hea_design.cli.output import Output, note
from hea_design.design.goal import Goal
from hea_design.design.space import DesignSpace
from hea_design.design.tune.scope import Scope
from hea_design.reporting.text.tune import tune_text


def _option(name: str, text: str, metavar: str | None = None) -> Any:
    return run.option("Tuning", name, metavar=metavar, help=text, show_default=False)


@with_options(goal=goal_options, space=space_options)
def tune(
    formula: Annotated[str, typer.Argument(help="The alloy that you make.", show_default=False)],
    goal: Goal,
    space: DesignSpace,
    route: Annotated[
        str, _option("--route", "How you make it; as-cast unless given.", "ROUTE")
    ] = "as-cast",
    max_change: Annotated[
        float | None, _option("--max-change", "Most that any element moves; 5 unless given.", "at%")
    ] = None,
    lock: Annotated[
        list[str] | None, _option("--lock", "Elements that stay as they are.", "Cr")
    ] = None,
    add: Annotated[list[str] | None, _option("--add", "Elements that may enter.", "V,Mo")] = None,
    lock_route: Annotated[bool, _option("--lock-route", "Keep every process setting.")] = False,
    route_reach: Annotated[
        float | None,
        _option(
            "--route-reach",
            "Scales how far settings move. At 1: 100 °C, a factor of 4 in time, 20 points of "
            "reduction and 50 MPa.",
            "TIMES",
        ),
    ] = None,
    model: run.ModelOption = "default",
    evidence: run.EvidenceOption = None,
    extrapolate: run.Extrapolate = False,
    seed: run.SeedOption = 0,
    n: run.CountOption = 6,
    format: run.FormatOption = None,
    output: run.OutputOption = None,
    force: run.ForceOption = False,
) -> None:
    """Find the smallest useful change to an alloy that you already make.

    Raises yield, unless told what to optimise. Exits with 3 if nothing near meets the limits.
    """
    out = Output(format, output, force, run.files_of(model, evidence))
    alloy = Alloy(formula, route)
    scope = Scope(alloy, space, max_change, lock or (), add or (), lock_route, route_reach)
    surrogate = run.load_model(model, evidence)

    from hea_design.design.tune.tune import tune as tune_alloy

    result = tune_alloy(
        alloy,
        goal,
        space,
        surrogate,
        max_change_at_pct=max_change,
        lock=scope.lock,
        add=scope.add,
        lock_route=lock_route,
        route_reach=route_reach,
        n=n,
        seed=seed,
        extrapolate=extrapolate,
    )
    note(*(result.notes if format in ("json", "csv") else result.assumptions))
    out.send(result, table=tune_text)
    if not result.met:
        raise typer.Exit(run.UNMET)
