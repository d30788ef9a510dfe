"""A model on disk: `weights.npz`, `evidence.json` and a versioned `manifest.json`."""

import hashlib
import io
import json
import os
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import numpy as np
from flax.traverse_util import flatten_dict, unflatten_dict

from hea_design.models.folder import (
    EVIDENCE,
    FILES,
    FORMAT,
    MANIFEST,
    WEIGHTS,
    check_destination,
    opening,
    read_evidence,
    read_manifest,
)
from hea_design.models.surrogate import Surrogate, Weights
from hea_design.tables.dataset import Dataset, Measurement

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


def save_model(model: Surrogate, folder: str | os.PathLike[str], force: bool = False) -> None:
    """Write the files whole, then move them in. Nothing else in the folder is touched."""
    path = check_destination(folder, model.evidence, force)
    evidence = "[\n" + ",\n".join(map(_evidence_line, model.evidence)) + "\n]\n"
    manifest = {
        "format": FORMAT,
        "name": model.name,
        "architecture": model.architecture.name,
        "elements": list(model.elements),
        "sha256": _checksum(model.elements, model.weights),
        "about": model.about,
    }
    path.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path, prefix=".saving-") as scratch:
        new = Path(scratch)
        np.savez(new / WEIGHTS, **flatten_dict(model.weights, sep="/"))
        (new / EVIDENCE).write_text(evidence, encoding="utf-8")
        (new / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        moves = [(path / name, new / f"old-{name}") for name in FILES if (path / name).exists()]
        moves += [(new / name, path / name) for name in reversed(FILES)]
        with ExitStack() as undo:
            for source, target in moves:
                source.rename(target)
                undo.callback(target.rename, source)
            undo.pop_all()


def _evidence_line(row: Measurement) -> str:
    given = {name: value for name, value in row.record().items() if value not in (None, "", [])}
    return json.dumps(given, default=str)


def load_model(model: str | os.PathLike[str]) -> Surrogate:
    """Read a shipped model by its name, or any model by its folder, and check it."""
    manifest, evidence = read_manifest(model), read_evidence(model)
    with opening(model) as folder:
        return _read(folder, manifest, evidence)


def _read(folder: Path, manifest: dict, evidence: Dataset) -> Surrogate:
    with np.load(io.BytesIO((folder / WEIGHTS).read_bytes()), allow_pickle=False) as arrays:
        weights = unflatten_dict(dict(arrays), sep="/")
    if _checksum(manifest["elements"], weights) != manifest["sha256"]:
        raise ValueError(f"{WEIGHTS} does not match the checksum in {MANIFEST}")
    module = import_module(f"hea_design.models.{ARCHITECTURES[manifest['architecture']]}")
    architecture = module.ARCHITECTURE
    if "posterior" in weights:
        from hea_design.models.posterior import with_posterior

        architecture = with_posterior(architecture)
    return Surrogate(
        name=manifest["name"],
        architecture=architecture,
        elements=tuple(manifest["elements"]),
        weights=weights,
        evidence=evidence,
        about=manifest["about"],
    )
