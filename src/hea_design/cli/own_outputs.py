"""Knowing this program's own untouched outputs from files that hold someone's work.

A CSV file has no room for a mark, so the digest of each output is kept in the user's state folder.
"""

import hashlib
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
    """Whether the file is, byte for byte, one that was written as an output."""
    try:
        return _entry(path).exists()
    except OSError:
        return False


def _entry(path: Path) -> Path:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return platformdirs.user_state_path("hea-design", appauthor=False) / "outputs" / digest
