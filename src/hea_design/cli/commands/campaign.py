"""`hea-design campaign`."""

import json
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from hea_design.alloys import weighing
from hea_design.cli.commands.weigh import ExcessOption, MassOption, ResolutionOption, parse_excess
from hea_design.cli.design_options import FixedRoute, goal_options, space_options, with_options
from hea_design.cli.output import Output, note, progress, show
from hea_design.cli.run_options import (
    UNMET,
    ColumnOption,
    Effort,
    EvidenceOption,
    Extrapolate,
    ForceOption,
    FormatOption,
    ModelOption,
    OutputOption,
    SeedOption,
    SheetOption,
    SkipBadRowsOption,
    column_map,
    read_input,
)
from hea_design.design.goal import Goal
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError
from hea_design.planning.campaign import Campaign
from hea_design.planning.settings import Lab
from hea_design.planning.store.round_sheets import round_folder
from hea_design.planning.store.settings_file import SETTINGS_FILE
from hea_design.planning.suggestions import NothingToSuggest
from hea_design.reporting.text import campaign as text

campaign = typer.Typer(no_args_is_help=True, help="Plan rounds of melts, and learn from each.")

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The campaign's folder.")]
CandidatesOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Pick from this table, and do not search.")
]
OutlookOption = Annotated[
    bool, typer.Option(help="Plan one more round, without issuing it, to see if it would pay.")
]


def _option(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


@campaign.command()
@with_options(goal=goal_options, space=space_options)
def init(
    folder: Folder,
    goal: Goal,
    space: DesignSpace,
    route: FixedRoute = None,
    mass: MassOption = weighing.MASS_G,
    resolution: ResolutionOption = weighing.RESOLUTION_G,
    excess: ExcessOption = None,
    furnace_runs: Annotated[
        int | None, _option("--furnace-runs", "N", "Most furnace runs a round.")
    ] = None,
    n: Annotated[int, _option("-n", "N", "Alloys a round.")] = 8,
    model: ModelOption = "default",
    evidence: EvidenceOption = None,
    effort: Effort = 1.0,
    extrapolate: Extrapolate = False,
    seed: SeedOption = 0,
) -> None:
    """Start a campaign: write its goal, space and lab to DIR/campaign.toml."""
    lab = Lab(mass, resolution, parse_excess(excess), furnace_runs)
    space = replace(space, route=route)
    Campaign.init(
        folder,
        goal,
        space,
        lab,
        model=model,
        evidence=evidence or (),
        seed=seed,
        batch_size=n,
        effort=effort,
        extrapolate=extrapolate,
    )
    note(
        f"Wrote {folder / SETTINGS_FILE}, which you may edit. {text.goal_in_words(goal)}",
    )
    _next("Next", "suggest", folder)


@campaign.command()
def suggest(
    folder: Folder,
    n: Annotated[int | None, _option("-n", "N", "How many; else as in campaign.toml.")] = None,
    candidates: CandidatesOption = None,
    seed: Annotated[int | None, _option("--seed", "N", "Else as in campaign.toml.")] = None,
    column: ColumnOption = None,
    skip_bad_rows: SkipBadRowsOption = False,
    sheet: SheetOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Issue the next round, with a weigh sheet, a furnace schedule and a results sheet."""
    opened, out = _opened(folder, format, output, force, candidates)
    listed = read_input(candidates, column, skip_bad_rows, sheet) if candidates else None
    try:
        with progress("Planning the round") as report:
            result = opened.suggest(n, listed, seed=seed, progress=report)
    except NothingToSuggest as error:
        if format == "json":
            show(json.dumps({"status": "unmet", "alloys": [], "notes": [str(error)]}))
        note(f"No round was issued. {error}")
        raise typer.Exit(UNMET) from None
    sheets = round_folder(folder, result.round)
    note(f"Round {result.round} is issued. Its sheets are in {sheets}.")
    out.send(result, text.suggestions)
    note(*result.notes)
    _next("Fill in the results sheet, then run", "record", folder, sheets / "results.csv")
    if result.status == "unmet":
        raise typer.Exit(UNMET)


@campaign.command()
def record(
    folder: Folder,
    results: Annotated[Path, typer.Argument(metavar="FILE", help="A table of results.")],
    column: ColumnOption = None,
    skip_bad_rows: SkipBadRowsOption = False,
    sheet: SheetOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Take in results: all of the file or none of it. Recording it again changes nothing."""
    opened, out = _opened(
        folder, format, output, force, results, suffixes=(".csv", ".xlsx", ".json")
    )
    result = opened.record(
        results, columns=column_map(column), skip_bad_rows=skip_bad_rows, sheet=sheet
    )
    note(*result.notes)
    out.send(result, text.recorded)


@campaign.command()
def status(
    folder: Folder,
    candidates: CandidatesOption = None,
    outlook: OutlookOption = True,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Show the measured front, progress, what is pending and whether another round would pay."""
    opened, out = _opened(folder, format, output, force, candidates)
    listed = read_input(candidates) if candidates else None
    with progress("Looking ahead") as report:
        result = opened.status(listed, outlook=outlook, progress=report)
    note(*result.notes)
    out.send(result, text.status)


@campaign.command()
def amend(
    folder: Folder,
    id: Annotated[str, typer.Argument(metavar="ID", help="The alloy, as in R1-03.")],
    changes: Annotated[
        list[str] | None,
        _option(
            "--set", "FIELD=VALUE", "As in yield_mpa=620; no value clears it. Repeat for more."
        ),
    ] = None,
    specimen: Annotated[str | None, _option("--specimen", "NAME", "If it has several.")] = None,
    withdraw: Annotated[bool, _option("--withdraw", None, "Stop using the result.")] = False,
    restore: Annotated[bool, _option("--restore", None, "Use a withdrawn result again.")] = False,
    reason: Annotated[str | None, _option("--reason", "TEXT", "Kept in the history.")] = None,
) -> None:
    """Correct or withdraw a result, and show the alloy's history."""
    values = {}
    for change in changes or ():
        name, equals, value = change.partition("=")
        if not equals or name.strip() in values:
            raise InputError(f"--set has {change!r}: give each field once, as in yield_mpa=620")
        values[name.strip()] = value.strip()
    history = Campaign(folder).amend(
        id, values, specimen=specimen, withdraw=withdraw, restore=restore, reason=reason
    )
    show(text.history(history))


@campaign.command()
def report(
    folder: Folder,
    candidates: CandidatesOption = None,
    outlook: OutlookOption = True,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Write the status and the latest round's sheets as one page: DIR/report.html unless named."""
    status(folder, candidates, outlook, format, output or folder / "report.html", force)


def _next(words: str, command: str, *paths: Path) -> None:
    """Name the next command on one line, ready to paste."""
    line = shlex.join(["hea-design", "campaign", command, *map(str, paths)])
    print(f"{words}:\n  {line}", file=sys.stderr)


def _opened(
    folder: Path,
    format: str | None,
    output: Path | None,
    force: bool,
    source: Path | None,
    **settings: Any,
) -> tuple[Campaign, Output]:
    """The campaign, and an output that is none of the files that it reads."""
    opened = Campaign(folder)
    return opened, Output(format, output, force, [source, *opened.input_files], **settings)
