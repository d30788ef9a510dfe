"""`hea-design evaluate`: how well a model predicts a table of measurements."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hea_design.cli import run_options as run
from hea_design.cli.output import Output, note
from hea_design.reporting.text.evaluate import evaluation_text, score_lines
from hea_design.tables.measured_rows import measured_rows


def evaluate(
    data: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Measured alloys; the model's own unless given."),
    ] = None,
    route: run.RouteOfRowsOption = None,
    test: run.TestOption = "tension",
    test_temp: run.TestTempOption = 25.0,
    column: run.ColumnOption = None,
    skip_bad_rows: run.SkipBadRowsOption = False,
    sheet: run.SheetOption = None,
    model: run.ModelOption = "default",
    format: run.FormatOption = None,
    output: run.OutputOption = None,
    force: run.ForceOption = False,
) -> None:
    """Score a model on measured alloys: error, coverage, phase confusion and the worst rows."""
    out = Output(format, output, force, [data, *run.files_of(model)])
    rows = None
    if data:
        defaults: dict[str, Any] = {"route": route, "test": test, "test_temp_c": test_temp}
        check = run.row_check(model)
        rows = measured_rows(
            run.read_input(data, column, skip_bad_rows, sheet, check=check, **defaults)
        )
    surrogate = run.load_model(model)

    from hea_design.models.evaluation import evaluate as evaluated

    evaluation = evaluated(rows, surrogate)
    out.send(evaluation, table=evaluation_text)
    if evaluation.seen_rows:
        note(
            f"The model has seen {evaluation.seen_rows} of these {len(evaluation.dataset)} rows, "
            "so these scores flatter it."
        )
        if scores := surrogate.about.get("held_out", {}).get("after"):
            note("On rows held out while it was trained:", *score_lines({"": scores}))
