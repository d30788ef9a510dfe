"""`hea-design predict`: the properties of one alloy, or of each row of a table."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from hea_design.alloys import Alloy, Route
from hea_design.cli import run_options as run
from hea_design.cli.design_options import goal_options, with_options
from hea_design.cli.output import Output, note, progress
from hea_design.design.goal import Goal
from hea_design.errors import InputError
from hea_design.reporting.text.predict import predict_text
from hea_design.tables.dataset import Measurement
from hea_design.tables.writing import check_sheet_length

_HELD_ROWS = 200_000  # a longer table is read a second time, and not held in memory


@with_options(goal=goal_options, omit=("maximize", "minimize"))
def predict(
    goal: Goal,
    formula: Annotated[
        str | None, typer.Argument(help="An alloy, such as Al0.3CoCrFeNi.", show_default=False)
    ] = None,
    route: Annotated[
        str | None,
        typer.Option(
            help="The process, as in 'roll 80% > anneal 800C 1h'; as-cast unless given. "
            "With --input, it is for the rows that state none."
        ),
    ] = None,
    grain_size: Annotated[
        float | None,
        typer.Option(
            metavar="µm",
            help="A measured size, in place of the predicted one. "
            "With --input, it is for the rows that give none.",
        ),
    ] = None,
    input: Annotated[
        Path | None, typer.Option("--input", "-i", metavar="FILE", help="A CSV, TSV or xlsx table.")
    ] = None,
    column: run.ColumnOption = None,
    skip_bad_rows: run.SkipBadRowsOption = False,
    sheet: run.SheetOption = None,
    model: run.ModelOption = "default",
    evidence: run.EvidenceOption = None,
    seed: run.SeedOption = 0,
    format: run.FormatOption = None,
    output: run.OutputOption = None,
    force: run.ForceOption = False,
) -> None:
    """Predict an alloy, or a table of them. With limits, also the chance of meeting them."""
    out = Output(format, output, force, [input, *run.files_of(model, evidence)])
    default_route = None if route is None else Route(route)
    rows: Callable[[], Iterator[Measurement]]
    if formula is not None and input is None:
        only = Measurement(Alloy(formula, route or ()), goal.condition)
        rows, count, carried = partial(iter, [only]), 1, set[str]()
        surrogate = run.load_model(model, evidence)
    elif input is not None and formula is None:
        from hea_design.tables.reading.reader import Table

        table = Table(input, run.column_map(column), skip_bad_rows, sheet)
        read = partial(table.measurements, goal.condition, default_route, run.row_check(model))
        held, count = _survey(read())
        if output and output.suffix.lower() == ".xlsx":
            check_sheet_length(count)
        note(*table.notes)
        surrogate = run.load_model(model, evidence)
        rows, carried = partial(iter, held) if held else read, table.fields
    else:
        raise InputError("give one formula, as in `predict CoCrNi`, or a table with --input FILE")

    from hea_design.design.predicted_rows import PredictedRows

    if surrogate.checked_grain_size(grain_size):
        rows, carried = partial(_with_grain_size, rows, grain_size), {*carried, "grain_size_um"}
    elif "grain_size_um" in carried and not surrogate.architecture.takes_grain_size:
        note(f"The {surrogate.name} model knows no grain size, so that column has no effect.")
    with progress("Predicting") as report:
        result = PredictedRows(surrogate, rows, count, carried, goal, seed, report)
        out.send(result, table=lambda rows: predict_text(rows, is_saved=out.path is not None))


def _with_grain_size(
    rows: Callable[[], Iterator[Measurement]], size_um: float | None
) -> Iterator[Measurement]:
    return (row if row.grain_size_um else replace(row, grain_size_um=size_um) for row in rows())


def _survey(rows: Iterable[Measurement]) -> tuple[list[Measurement], int]:
    """The rows, if they are few enough to hold, and how many they are."""
    rest = iter(rows)
    held = list(islice(rest, _HELD_ROWS))
    more = sum(1 for _ in rest)
    return [] if more else held, len(held) + more
