"""Writing a model's folder: `weights.npz`, `evidence.json` and a versioned `manifest.json`."""

import hashlib
import json
import os
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from flax.traverse_util import flatten_dict

from hea_design.alloys.properties import RANGES
from hea_design.models.arrays import Weights
from hea_design.models.model import Model, weights_digest
from hea_design.models.storage.folder import (
    EVIDENCE,
    FILES,
    FORMAT,
    MANIFEST,
    WEIGHTS,
    check_destination,
)
from hea_design.tables.dataset import NAMED, Measurement


def checksum(elements: Sequence[str], weights: Weights) -> str:
    """What a manifest holds, to show that its weights are whole."""
    return hashlib.sha256(" ".join([*elements, weights_digest(weights)]).encode()).hexdigest()


def save_model(model: Model, folder: str | os.PathLike[str], force: bool = False) -> None:
    """Write the files whole, then move them in. Nothing else in the folder is touched."""
    path = check_destination(folder, model.evidence, force)
    evidence = "[\n" + ",\n".join(map(_evidence_line, model.evidence)) + "\n]\n"
    manifest = {
        "format": FORMAT.version,
        **FORMAT.declaration([*RANGES, NAMED]),
        "name": model.name,
        "architecture": model.architecture.name,
        "elements": list(model.elements),
        "sha256": checksum(model.elements, model.weights),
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
