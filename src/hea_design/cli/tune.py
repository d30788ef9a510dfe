"""`hea-design tune`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from hea_design.alloys import Alloy
from hea_design.cli import run_options as run
from hea_design.cli.alloy_table import alloy_table, wrapped
from hea_design.cli.design_options import goal_options, space_options, with_options
from hea_design.cli.output import Output, note
from hea_design.design.goal import QUANTITIES, Goal
from hea_design.design.space import DesignSpace
from hea_design.design.tuning.scope import Scope
from hea_design.tables.phrases import figure, per_cent
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.tuning.result import TuneResult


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

    from hea_design.design.scoring import Guards
    from hea_design.design.tuning.tune import tune as tune_alloy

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
        guards=Guards(min_support=None) if extrapolate else Guards(),
    )
    note(*(result.notes if format in ("json", "csv") else result.assumptions))
    out.send(result, table=_text)
    if not result.met:
        raise typer.Exit(run.UNMET)


def _text(result: "TuneResult") -> str:
    start, (best, *others) = result.start.record, result.records()
    lines = wrapped(result.verdict, hanging=0)
    if best["change_size"] == 0:
        return "\n".join([*lines, "", alloy_table([start | {"id": "start"}])])
    gain = ", ".join(
        f"{q.name} {start[q.column]:g} to {best[q.column]:g} {q.unit}"
        for q in QUANTITIES
        if q.name in result.objectives
    )
    chance = f"; the chance of a real gain is {per_cent(best['gain_probability'])}"
    lines += ["", *wrapped(best["change"], "Change: ", hanging=0)]
    lines += wrapped(gain + chance * (best["gain_pct"] > 0), "Effect: ", hanging=0)
    after = best | {"id": "after" if result.met else "miss"}
    lines += ["", alloy_table([start | {"id": "before"}, after])]
    if others:
        lines += ["", "The best change of each size (1 is 1 at% swapped, 20 °C or 5 points rolled)"]
        lines.append(" size   gain  chance   yield  elong.  change")
        for record in sorted([best, *others], key=lambda record: record["change_size"]):
            lines += wrapped(record["change"], _figures(record), hanging=0)
    return "\n".join(lines)


def _figures(record: Record) -> str:
    return (
        f"{record['change_size']:5.1f}  {record['gain_pct']:+4.0f}%  "
        f"{per_cent(record['gain_probability']):>6}  {figure(record['yield_mpa']):>6}  "
        f"{figure(record['elongation_pct']):>6}  "
    )
