"""Options that mean the same in every command, and the loading that they ask for."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from hea_design.alloys.alloy import element_refusal
from hea_design.cli.output import note
from hea_design.errors import MAX_SEED, InputError
from hea_design.models.storage.folder import model_files, model_folder, read_manifest
from hea_design.tables.dataset import Dataset, Measurement

if TYPE_CHECKING:
    from hea_design.models.surrogate import Surrogate


UNMET = 3  # the exit status when nothing meets the goal


def option(panel: str, *names: str, **settings: Any) -> Any:
    """An option that `--help` lists under the heading `panel`."""
    return typer.Option(*names, rich_help_panel=panel, **settings)


TestOption = Annotated[
    Literal["tension", "compression"],
    option("Test", "--test", case_sensitive=False, help="How strength and strain are measured."),
]
TestTempOption = Annotated[
    float, option("Test", "--test-temp", metavar="°C", help="Test temperature.")
]
ModelOption = Annotated[
    str, option("Run", "--model", metavar="NAME", help="default, paper, or a model's folder.")
]
EvidenceOption = Annotated[
    list[Path] | None,
    option("Run", "--evidence", metavar="FILE", help="More measured alloys to compare with."),
]
SeedOption = Annotated[
    int, option("Run", "--seed", min=0, max=MAX_SEED, help="The same seed gives the same result.")
]
Effort = Annotated[float, option("Run", metavar="TIMES", help="Search this many times as long.")]
Extrapolate = Annotated[
    bool, option("Run", "--extrapolate", help="Also propose what the data do not support.")
]
CountOption = Annotated[int, option("Run", "-n", min=1, max=1000, help="How many alloys to give.")]
FormatOption = Annotated[
    Literal["table", "json", "csv"] | None,
    option("Run", "--format", case_sensitive=False, help="What to print; a table unless given."),
]
OutputOption = Annotated[
    Path | None,
    option("Run", "--output", "-o", metavar="FILE", help="Write a .csv, .xlsx, .json or .html."),
]
ForceOption = Annotated[
    bool, option("Run", "--force", help="Replace what is at --output, even if it holds other work.")
]
ColumnOption = Annotated[
    list[str] | None,
    option(
        "Input table",
        "--column",
        metavar="HEADER=FIELD",
        help='Say what a column holds, as in "Stress=yield_mpa" or "Oven=ignore". Repeatable.',
    ),
]
SkipBadRowsOption = Annotated[
    bool, option("Input table", "--skip-bad-rows", help="Go on without rows that cannot be used.")
]
SheetOption = Annotated[
    str | None,
    option("Input table", "--sheet", metavar="NAME", help="Which sheet of a workbook to read."),
]
RouteOfRowsOption = Annotated[
    str | None,
    typer.Option("--route", help="The process of rows that state none; unknown unless given."),
]


def column_map(column: Iterable[str] | None) -> dict[str, str]:
    """The `--column` options, as a map from header to field."""
    pairs = {text: text.rpartition("=") for text in column or ()}
    for text, (header, _, field) in pairs.items():
        if not header.strip() or not field.strip():
            raise InputError(f'--column is {text!r}: give HEADER=FIELD, as in "Stress=yield_mpa"')
    return {header.strip(): field.strip() for header, _, field in pairs.values()}


def read_input(
    path: Path,
    column: Iterable[str] | None = None,
    skip_bad_rows: bool = False,
    sheet: str | None = None,
    **settings: Any,
) -> Dataset:
    """Read a table with `read_table`, and say how it was understood."""
    from hea_design.tables.reading.reader import read_table

    dataset = read_table(
        path, columns=column_map(column), skip_bad_rows=skip_bad_rows, sheet=sheet, **settings
    )
    note(*dataset.notes)
    return dataset


def files_of(model: str, evidence: Iterable[Path] | None = None) -> list[Path]:
    """The files that `--model` and `--evidence` name."""
    return [*model_files(model), *(evidence or ())]


def row_check(model: str) -> Callable[[Measurement], None]:
    """Refuses a row that the model cannot predict. For most models this needs no JAX."""
    manifest = read_manifest(model)
    loaded = load_model(model) if manifest["architecture"] == "paper" else None

    def check(row: Measurement) -> None:
        reason = element_refusal(row.alloy, manifest["elements"])
        if reason := loaded.refusal(row.alloy, row.condition) if loaded else reason:
            raise InputError(reason)

    return check


def load_model(model: str, evidence: Iterable[Path] | None = None) -> Surrogate:
    """The model of `--model` and `--evidence`. This loads JAX, so check other input first."""
    model_folder(model)
    measured = sum((read_input(path) for path in evidence or ()), Dataset())

    from hea_design.models.surrogate import Surrogate

    surrogate = Surrogate.load(model)
    return surrogate.with_evidence(measured) if measured else surrogate
