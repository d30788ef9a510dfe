"""`hea-design train`: a model that knows a lab's own measurements."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from hea_design.cli import run_options as run
from hea_design.cli.output import note, progress, show
from hea_design.errors import InputError
from hea_design.models.storage.folder import check_destination, model_folder, read_evidence
from hea_design.reporting.text.evaluate import score_lines
from hea_design.tables.dataset import Dataset
from hea_design.tables.measured_rows import measured_rows

_rebuilding = partial(run.option, "Rebuilding the shipped model")


def train(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the model.")
    ],
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your measurements: CSV, TSV or xlsx.")
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="The model to adapt: default, paper or a folder.")
    ] = "default",
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Train new networks on --data alone.")
    ] = False,
    route: run.RouteOfRowsOption = None,
    test: run.TestOption = "tension",
    test_temp: run.TestTempOption = 25.0,
    column: run.ColumnOption = None,
    skip_bad_rows: run.SkipBadRowsOption = False,
    sheet: run.SheetOption = None,
    seed: run.SeedOption = 0,
    force: run.ForceOption = False,
    published: Annotated[
        bool, _rebuilding("--published", help="Train new networks on the published sets.")
    ] = False,
    wang: Annotated[Path | None, _rebuilding(metavar="FILE", help="Wang 2023's workbook.")] = None,
    ultera: Annotated[Path | None, _rebuilding(metavar="FOLDER", help="ULTERA's sheets.")] = None,
) -> None:
    """Adapt a model to your measurements, or train a new one."""
    if (data is None) != published:
        raise InputError("give your measurements with --data FILE, or --published, but not both")
    if (wang or ultera) and not published:
        raise InputError("--wang and --ultera go with --published")
    if model != "default" and (from_scratch or published):
        raise InputError("--model names a model to adapt, and new networks start from none")
    rows = Dataset()
    if data:
        defaults = {"route": route, "test": test, "test_temp_c": test_temp}
        rows = measured_rows(run.read_input(data, column, skip_bad_rows, sheet, **defaults))
    base = None if from_scratch or published else model
    is_in_place = base is not None and model_folder(base).resolve() == output.resolve()
    carried = rows + read_evidence(base) if base else rows
    name = check_destination(output, carried, force or is_in_place).name

    from hea_design.models import adapting as training

    with progress("Training") as report:
        if published:
            trained = training.train_published(wang, ultera, name=name, seed=seed, progress=report)
        else:
            trained = training.train(rows, base, name=name, seed=seed, progress=report)
    trained.save(output, force=force or is_in_place)
    if corrections := trained.about.get("corrections"):
        note("These rows replace what the model had learned:", *(f"  {c}" for c in corrections))
    show("Errors on rows held out in turn:\n" + "\n".join(score_lines(trained.about["held_out"])))
    note(f"Saved the model. Use it with --model {output}")
