"""The files of a saved model, and what can be told of one without loading its networks."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from hea_design.errors import InputError, Option
from hea_design.formats import Format
from hea_design.tables.dataset import Dataset, Measurement
from hea_design.tables.revisions import revision

FORMAT = Format(
    migrations=(),
    first_fields=frozenset({
        "formula", "route", "test", "test_temp_c", "yield_mpa", "elongation_pct", "uts_mpa",
        "hardness_hv", "grain_size_um", "phase", "lower_bounds", "source", "collection",
    }),
)  # fmt: skip
MANIFEST, WEIGHTS, EVIDENCE = FILES = "manifest.json", "weights.npz", "evidence.json"
SHIPPED = Path(__file__).parents[1] / "shipped"
SHIPPED_NAMES = ("default", "paper")
PUBLISHED_COLLECTION = "Borg 2020"  # in every model that was trained on the published sets
_SHIPPED_COLLECTIONS = (PUBLISHED_COLLECTION, "paper")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")

Location = str | os.PathLike[str]


def model_folder(model: Location) -> Path:
    """The folder of a shipped model's name, or of a path, if it holds a model."""
    folder = SHIPPED / model if model in SHIPPED_NAMES else Path(model)
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"there is no model at {model}: give default, paper, or a folder that "
            "`hea-design train` wrote"
        )
    return folder


def model_files(model: Location) -> list[Path]:
    """The files that a model is read from."""
    return [model_folder(model) / name for name in FILES]


@contextmanager
def opening(model: Location) -> Iterator[Path]:
    """Gives a model's folder, and turns whatever a damaged file raises into a clear error."""
    folder = model_folder(model)
    try:
        yield folder
    except InputError as error:
        raise InputError(f"model {model}: ", error) from None
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"model {model} is damaged ({type(error).__name__}: {error}): restore the folder, or "
            "train it again"
        ) from None


def read_manifest(model: Location) -> dict[str, Any]:
    """A model's name, architecture, elements, checksum and account of its training."""
    with opening(model) as folder:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        manifest = FORMAT.migrated(manifest, manifest["format"])
        if lacking := {"name", "architecture", "elements", "sha256", "about"} - manifest.keys():
            raise KeyError(*lacking)
        return manifest


def read_evidence(model: Location) -> Dataset:
    """The measured alloys that a model carries."""
    fields = FORMAT.fields_in(read_manifest(model))
    with opening(model) as folder:
        records = json.loads((folder / EVIDENCE).read_bytes())
        return Dataset(Measurement.from_record(record, fields) for record in records)


def check_destination(folder: Location, rows: Iterable[Measurement], force: bool = False) -> Path:
    """Refuse a place where a model that carries `rows` cannot be saved, or would lose something."""
    path = Path(folder).resolve()
    if os.fspath(folder) in SHIPPED_NAMES:
        raise InputError(
            Option("model", str(folder)), " means the shipped model: choose another name"
        )
    if path.exists() and not path.is_dir():
        raise InputError(f"{folder} is a file: name a folder for the model")
    try:
        tempfile.TemporaryFile(dir=next(p for p in (path, *path.parents) if p.exists())).close()
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}): choose another") from None
    if not force and path.exists() and (loss := _loss(path, _lab_rows(rows))):
        raise InputError(
            f"{folder} ", loss, ": choose another name, or give ", Option("force", True)
        )
    return path


def is_shipped(row: Measurement) -> bool:
    """Whether it is of a set that the shipped models carry."""
    return row.collection in _SHIPPED_COLLECTIONS


def _lab_rows(rows: Iterable[Measurement]) -> Dataset:
    return Dataset(row for row in rows if not is_shipped(row))


def _loss(path: Path, rows: Dataset) -> str | None:
    """What speaks against saving a model of these rows in an existing folder."""
    names = [
        p.name for p in path.iterdir() if p.name[0] != "." and p.name.lower() not in _SYSTEM_FILES
    ]
    if not names:
        return None
    if MANIFEST not in names:
        return f"holds {min(names)}, and is not a model folder"
    try:
        held = _lab_rows(read_evidence(path))
    except InputError:
        return "holds a model that cannot be read"
    if lost := revision(held, rows).untouched:
        return (
            f"holds a model with {len(lost):,} other rows (to add to them, train from that model)"
        )
    return "holds a model of the published alloys" if rows and not held else None
