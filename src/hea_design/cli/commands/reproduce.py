"""`hea-design reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from hea_design.cli.output import Output, note, progress
from hea_design.cli.run_options import ForceOption, FormatOption, OutputOption, SeedOption
from hea_design.errors import InputError
from hea_design.models.storage.folder import check_destination
from hea_design.reporting.text.reproduce import reproduce_text


def reproduce(
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Train all 2,600 sizes of Figure 1, not 125 of them.")
    ] = False,
    seeds: Annotated[
        int, typer.Option(min=2, max=2000, help="Random starts for each network.")
    ] = 100,
    training_steps: Annotated[
        int, typer.Option(min=1, max=100_000, help="Steps of Adam; the paper does not say.")
    ] = 2000,
    save_model: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Instead, rebuild the model of `--model paper` here."),
    ] = None,
    seed: SeedOption = 0,
    format: FormatOption = None,
    output: OutputOption = None,
    force: ForceOption = False,
) -> None:
    """Rebuild the experiments of Metals 11, 1559 (2021), and set its figures beside ours."""
    out = Output(format, output, force)
    if save_model:
        if sweep or format or output:
            raise InputError(
                "--save-model only writes a model: leave out --sweep, --format, --output"
            )
        _save_model(save_model, seed, training_steps, force)
        return
    note(f"Training the paper's networks from {seeds} seeds each.")

    from hea_design.paper import reproduction

    with progress("Training") as report:
        result = reproduction.reproduce(sweep, seeds, seed, training_steps, report)
    out.send(result, table=reproduce_text)


def _save_model(folder: Path, seed: int, steps: int, force: bool) -> None:
    check_destination(folder, (), force)

    from hea_design.models.paper.building import fit_paper_model
    from hea_design.models.storage.saving import save_model

    with progress("Training") as report:
        model = fit_paper_model(seed, steps, report)
    save_model(model, folder, force)
    note(f"Wrote {model.identity} to {folder}")
