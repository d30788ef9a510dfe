"""The record of all that happened in a campaign: one JSON object a line, never changed or removed.

A command's events are committed by one atomic replacement of the file, under the folder's lock.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from hea_design.errors import InputError
from hea_design.planning.store.migrations import JOURNAL_FORMAT
from hea_design.tables.tabular import Record
from hea_design.tables.writing import replacing

JOURNAL_FILE = "journal.jsonl"
LOCK_FILE = ".lock"
DRAFTS = ".*.tmp"
_MAX_BYTES = 200_000_000
_LOCK_WAIT_S = 600
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def read_text(path: Path, max_bytes: int = _MAX_BYTES) -> str:
    """One of the campaign's own files, which are UTF-8."""
    if path.stat().st_size > max_bytes:
        raise InputError(f"{path} is over {max_bytes:,} bytes: restore it from a backup")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8, or restore it") from None


def read_events(folder: Path) -> Iterator[tuple[int, Record]]:
    """Each event with the number of its line, and each line that states the format."""
    path = folder / JOURNAL_FILE
    if not path.exists():
        return
    lines = [(n, line) for n, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    version = 1
    for position, (number, line) in enumerate(lines or [(1, "")]):
        if line.startswith(_CONFLICT_MARKS):
            raise InputError(
                f"{path}, line {number} is damaged by a conflict in git: keep the lines of both "
                "sides, and delete only the marks <<<<<<<, ======= and >>>>>>>"
            )
        with reading_line(folder, number):
            event = json.loads(line)
            if position == 0 or "format" in event:
                version = JOURNAL_FORMAT.checked(event["format"])
            else:
                event = JOURNAL_FORMAT.migrated(event, version)
        yield number, event


@contextmanager
def reading_line(folder: Path, number: int) -> Iterator[None]:
    """Turns whatever a damaged line raises into an error that names the line."""
    place = f"{folder / JOURNAL_FILE}, line {number}"
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{place} is damaged ({type(error).__name__}: {error}): mend the line, or restore "
            "the file from git or a backup"
        ) from None


def commit(folder: Path, events: Sequence[Record]) -> None:
    """Add all of `events` to the journal, or none. Hold the lock."""
    if not events:
        return
    path = folder / JOURNAL_FILE
    before = [read_text(path).rstrip()] if path.exists() else []
    versions = [event["format"] for _, event in read_events(folder) if "format" in event]
    if versions[-1:] != [JOURNAL_FORMAT.version]:  # the lines under it are in this format
        before.append(json.dumps({"format": JOURNAL_FORMAT.version}))
    at = {"at": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
    lines = [json.dumps(at | event, ensure_ascii=False, allow_nan=False) for event in events]
    with replacing(path) as draft:
        # A file name that is not valid Unicode is written as a JSON escape.
        draft.write_bytes("\n".join([*before, *lines, ""]).encode(errors="backslashreplace"))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait for other commands on this folder, and clear the drafts of any that was killed."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(folder / LOCK_FILE, timeout=_LOCK_WAIT_S):
            for draft in folder.glob(DRAFTS):
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
            yield
    except Timeout:
        raise InputError(f"another command is still working on {folder}: try again later") from None
