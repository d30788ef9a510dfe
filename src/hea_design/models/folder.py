"""The files of a saved model."""

import os
from pathlib import Path

from hea_design.errors import InputError

MANIFEST, WEIGHTS, EVIDENCE = FILES = "manifest.json", "weights.npz", "evidence.json"
SHIPPED = Path(__file__).with_name("shipped")
SHIPPED_NAMES = ("default", "paper")


def model_folder(model: str | os.PathLike[str]) -> Path:
    """The folder of a shipped model's name, or of a path, if it holds a model."""
    folder = SHIPPED / model if model in SHIPPED_NAMES else Path(model)
    if not (folder / MANIFEST).is_file():
        raise InputError(
            f"there is no model at {model}: give default, paper, or a folder that "
            "`hea-design train` wrote"
        )
    return folder


def check_destination(folder: str | os.PathLike[str]) -> Path:
    """Refuse a place where saving a model would replace anything but another model."""
    path = Path(folder).resolve()
    if os.fspath(folder) in SHIPPED_NAMES:
        raise InputError(f"--model {folder} means the shipped model: choose another name")
    if path.exists() and (not path.is_dir() or any(p.name not in FILES for p in path.iterdir())):
        raise InputError(f"{folder} exists and is not a model folder: choose another name")
    return path
