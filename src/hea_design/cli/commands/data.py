"""`hea-design data`: the published sets, as evidence and to rebuild the default model from."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from hea_design.cli.output import note, progress, show
from hea_design.errors import InputError, checked_count
from hea_design.models.thermodynamics.labelling import JOBS, LABELS, make_labels
from hea_design.reporting.text.alloys import aligned
from hea_design.tables.published.downloading import HOST, published_files, usual_folder

data = typer.Typer(
    no_args_is_help=True, help="Fetch published measurements, as evidence and for rebuilding."
)

FolderOption = Annotated[
    Path | None,
    typer.Option(
        "--sets", metavar="FOLDER", help="Where the files lie. Your data folder if not given."
    ),
]


@data.command("list")
def list_files(sets: FolderOption = None) -> None:
    """Show each published file, whether it is here, and its licence."""
    folder = sets or usual_folder()
    rows = [[each.file, each.state_in(folder), each.licence] for each in published_files()]
    show("\n".join(aligned([["file", "state", "licence"], *rows])))
    note(f"In {folder}")


@data.command()
def download(
    sets: FolderOption = None,
    mirror: Annotated[
        str, typer.Option(metavar="URL", help="A server that holds the same paths.")
    ] = HOST,
) -> None:
    """Fetch the missing files from their authors' repositories, and use them as evidence."""
    from hea_design.tables.published.evidence import keep_as_evidence
    from hea_design.tables.published.sets import PublishedSets

    if sets and sets.is_file():
        raise InputError(f"--sets is the file {sets}: name a folder")
    if (address := urlsplit(mirror)).scheme not in ("https", "http") or not address.netloc:
        raise InputError(f"--mirror is {mirror!r}: give an address that starts with https://")
    folder = sets or usual_folder()
    states = {each: each.state_in(folder) for each in published_files()}
    sources = {(each.file.split("/")[0], each.repository, each.licence): None for each in states}
    show("\n".join(aligned([("set", "from", "licence"), *sources])))
    missing = [each for each, state in states.items() if state == "missing"]
    with progress("Downloading") as report:
        for done, each in enumerate(missing, start=1):
            each.download(folder, mirror)
            report(done, len(missing))
    if changed := [each.file for each, state in states.items() if state == "changed"]:
        note(f"These differ from the originals, and were left as they are: {', '.join(changed)}")
    note(f"Fetched {len(missing)} files. All {len(states)} are in {folder}")
    count = keep_as_evidence(PublishedSets(folder).dataset())
    note(f"{count:,} published measurements now serve as the nearest alloys.")


@data.command()
def label(
    sets: FolderOption = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where to write; else beside the files.")
    ] = None,
    systems: Annotated[int, typer.Option(help="How many alloy systems to label.")] = JOBS,
) -> None:
    """Work out equilibria with pycalphad. Run it again to go on after a stop."""
    folder = sets or usual_folder()
    labels = labels or folder / LABELS
    if labels.is_file():
        raise InputError(f"{labels} is a file: name a folder for the labels")
    with progress("Labelling") as report:
        count = checked_count("--systems", systems, 1, 99_999)
        make_labels(folder / "calphad", labels, count, progress=report)
    note(f"The labels of {systems} systems are in {labels}")
