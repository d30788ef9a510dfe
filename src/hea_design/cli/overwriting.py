"""Knowing this program's own untouched outputs from files that hold someone's work.

A CSV file has no room for a mark, so the user's state folder keeps a digest of each output's place
and bytes. A copy under another name is the user's own.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def remember(path: Path) -> None:
    """Note that these bytes are an output. Where that cannot be noted, a rerun needs `--force`."""
    with suppress(OSError):
        entry = _entry(path)
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.touch()


def is_untouched(path: Path) -> bool:
    """Whether the file is, byte for byte, an output that was written at this place."""
    try:
        return _entry(path).exists()
    except OSError:
        return False


def _entry(path: Path) -> Path:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(os.fsencode(os.path.normcase(path.resolve())))
    return (
        platformdirs.user_state_path("hea-design", appauthor=False) / "outputs" / digest.hexdigest()
    )
