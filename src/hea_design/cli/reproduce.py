"""`hea-design reproduce`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.cli.alloy_table import aligned, wrapped
from hea_design.cli.output import Output, note, progress
from hea_design.cli.run_options import ForceOption, FormatOption, OutputOption, SeedOption
from hea_design.errors import InputError
from hea_design.models.folder import check_destination
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.paper.reproduction import Reproduction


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
    out.send(result, table=_text)


def _save_model(folder: Path, seed: int, steps: int, force: bool) -> None:
    check_destination(folder, (), force)

    from hea_design.models.paper.fitting import fit_paper_model

    with progress("Training") as report:
        model = fit_paper_model(seed, steps, report)
    model.save(folder, force=force)
    note(f"Wrote {model.identity} to {folder}")


def _text(result: "Reproduction") -> str:
    """The figures by section, and the verdicts last, where a terminal leaves them in view."""
    records = result.records()
    table = [["", "paper", "ours", "range", "rank"]]
    for section, figures in groupby(records, key=lambda record: record["section"]):
        if not section.startswith("Table 6"):
            table += [[f"\n{section}", "", "", "", ""], *map(_cells, figures)]
    lines = [
        f"Ours: the median of {result.settings['seeds']} seeds. Rank: those at or under the paper.",
        *aligned(table),
        "\nTable 6: per cent of rows in which an element strengthens, and of seeds that",
        "give the paper's sign. --format json has the process columns and every cell.",
        *aligned(_table_6({record["name"]: record for record in records})),
        "\nClaims",
    ]
    for claim in result.claims:
        lines.append(f"  {claim.verdict.upper():<9}{claim.claim}")
        lines += wrapped(claim.evidence, " " * 11, hanging=0)
    return "\n".join(lines)


def _cells(figure: Record) -> list[str]:
    rank = figure["published_percentile"]
    return [
        f"  {figure['label']}" + (f", {figure['unit']}" if figure["unit"] else ""),
        _number(figure["published"]),
        _number(figure["reproduced"]),
        _range(figure),
        "" if rank is None else f"{rank:.0f}%",
    ]


def _table_6(figures: dict[str, Record]) -> list[list[str]]:
    table = [["", "paper", "as computed", "seeds", "true sensitivity", "seeds"]]
    for symbol in PAPER_ELEMENTS:
        cells = []
        for section in ("Table 6, as computed", "Table 6, true sensitivity"):
            rows = figures[f"{section}: rows where {symbol} strengthens"]
            seeds = figures[f"{section}: seeds with the published sign of {symbol}"]
            cells += [
                f"{rows['reproduced']:.0f} ({rows['low']:.0f} to {rows['high']:.0f})",
                f"{seeds['reproduced']:.0f}",
            ]
        table.append([f"  {symbol}", _number(rows["published"]), *cells])
    return table


def _range(figure: Record) -> str:
    return f"{_number(figure['low'])} to {_number(figure['high'])}" if figure["runs"] > 1 else ""


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    if abs(value) >= 10_000:
        return f"{value / 1000:.0f}k"
    return f"{value:.0f}" if abs(value) >= 100 else f"{round(value, 2):.3g}"
