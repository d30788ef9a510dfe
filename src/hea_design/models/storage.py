"""A model on disk: `weights.npz`, `evidence.json` and a versioned `manifest.json`."""

import hashlib
import io
import json
import os
import shutil
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from hea_design.errors import InputError
from hea_design.models.folder import EVIDENCE, MANIFEST, WEIGHTS, check_destination, model_folder
from hea_design.models.surrogate import Surrogate, Weights
from hea_design.tables.dataset import Dataset, Measurement

FORMAT = 1
# The module whose ARCHITECTURE reads each kind of weights.
ARCHITECTURES = {"physics": "ensemble", "paper": "paper.model"}


def weights_digest(weights: Weights) -> str:
    """SHA-256 of the names, shapes and values of the weights."""
    digest = hashlib.sha256()
    for name, array in sorted(flatten_dict(weights, sep="/").items()):
        digest.update(f"{name}{np.shape(array)}".encode() + np.asarray(array).tobytes())
    return digest.hexdigest()


def _checksum(elements: Sequence[str], weights: Weights) -> str:
    return hashlib.sha256(" ".join([*elements, weights_digest(weights)]).encode()).hexdigest()


def save_model(model: Surrogate, folder: str | os.PathLike[str]) -> None:
    """Write the folder whole beside its place, then move it in."""
    path = check_destination(folder)
    evidence = "[\n" + ",\n".join(map(_evidence_line, model.evidence)) + "\n]\n"
    manifest = {
        "format": FORMAT,
        "name": model.name,
        "architecture": model.architecture.name,
        "elements": list(model.elements),
        "sha256": _checksum(model.elements, model.weights),
        "about": model.about,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=path.parent, prefix=f".{path.name}-"))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        np.savez(new / WEIGHTS, **flatten_dict(model.weights, sep="/"))
        (new / EVIDENCE).write_text(evidence, encoding="utf-8")
        (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        if path.exists():
            path.rename(old)
        new.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(scratch)


def _evidence_line(row: Measurement) -> str:
    given = {name: value for name, value in row.record().items() if value not in (None, "", [])}
    return json.dumps(given, default=str)


def load_model(model: str | os.PathLike[str]) -> Surrogate:
    """Read a shipped model by its name, or any model by its folder, and check it."""
    folder = model_folder(model)
    try:
        return _read(folder)
    except InputError as error:
        raise InputError(f"model {model}: {error}") from None
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"model {model} is damaged ({type(error).__name__}: {error}): restore the folder, or "
            "train it again"
        ) from None


def _read(folder: Path) -> Surrogate:
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != FORMAT:
        raise InputError(
            f"it has format {manifest['format']!r}, and this version reads format {FORMAT}: "
            "upgrade hea-design"
        )
    with np.load(io.BytesIO((folder / WEIGHTS).read_bytes()), allow_pickle=False) as arrays:
        weights = unflatten_dict(dict(arrays), sep="/")
    if _checksum(manifest["elements"], weights) != manifest["sha256"]:
        raise ValueError(f"{WEIGHTS} does not match the checksum in {MANIFEST}")
    module = import_module(f"hea_design.models.{ARCHITECTURES[manifest['architecture']]}")
    architecture = module.ARCHITECTURE
    if "posterior" in weights:
        from hea_design.models.posterior import with_posterior

        architecture = with_posterior(architecture)
    records = json.loads((folder / EVIDENCE).read_bytes())
    return Surrogate(
        name=manifest["name"],
        architecture=architecture,
        elements=tuple(manifest["elements"]),
        weights=weights,
        evidence=Dataset(map(Measurement.from_record, records)),
        about=manifest["about"],
    )
