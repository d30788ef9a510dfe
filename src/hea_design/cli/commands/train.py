"""`hea-design train`: a model that knows a lab's own measurements."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hea_design.cli import run_options as run
from hea_design.cli.output import note, progress, show
from hea_design.errors import InputError
from hea_design.models.storage.folder import check_destination, model_folder, read_evidence
from hea_design.models.thermodynamics.labelling import LABELS
from hea_design.reporting.text.evaluate import score_lines
from hea_design.tables.dataset import Dataset
from hea_design.tables.measured_rows import measured_rows
from hea_design.tables.published.downloading import usual_folder

if TYPE_CHECKING:
    from hea_design.tables.published.sets import PublishedSets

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
    sets: Annotated[
        Path | None, _rebuilding(metavar="FOLDER", help="What `data download` fetched.")
    ] = None,
    labels: Annotated[
        Path | None, _rebuilding(metavar="FOLDER", help="What `data label` wrote.")
    ] = None,
    wang: Annotated[Path | None, _rebuilding(metavar="FILE", help="Wang 2023's workbook.")] = None,
    ultera: Annotated[Path | None, _rebuilding(metavar="FOLDER", help="ULTERA's sheets.")] = None,
) -> None:
    """Adapt a model to your measurements, or train a new one."""
    if (data is None) != published:
        raise InputError("give your measurements with --data FILE, or --published, but not both")
    if (sets or labels or wang or ultera) and not published:
        raise InputError("--sets, --labels, --wang and --ultera go with --published")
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
            trained = training.train_published(
                *_published(sets, labels, wang, ultera), name=name, seed=seed, progress=report
            )
        else:
            trained = training.train(rows, base, name=name, seed=seed, progress=report)
    trained.save(output, force=force or is_in_place)
    if corrections := trained.about.get("corrections"):
        note("These rows replace what the model had learned:", *(f"  {c}" for c in corrections))
    show("Errors on rows held out in turn:\n" + "\n".join(score_lines(trained.about["held_out"])))
    note(f"Saved the model. Use it with --model {output}")


def _published(
    folder: Path | None, labels: Path | None, wang: Path | None, ultera: Path | None
) -> tuple[PublishedSets, Path | None]:
    """What is named, or else what the `data` commands left in their usual place."""
    from hea_design.tables.published.sets import PublishedSets

    folder = folder or (usual_folder() if usual_folder().is_dir() else None)
    if folder and not labels and (folder / LABELS).is_dir():
        labels = folder / LABELS
    if not folder:
        note("Most sets are not here, and are left out: `hea-design data download` fetches them.")
    if not labels:
        note("No thermodynamic labels are used: `hea-design data label` makes them.")
    return PublishedSets(folder, wang, ultera), labels
