"""Creating a campaign's folder, and changing it safely."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hea_design.errors import InputError
from hea_design.models.storage.folder import SHIPPED_NAMES
from hea_design.planning.settings import Settings
from hea_design.planning.store import journal, round_sheets
from hea_design.planning.store.ledger import Ledger
from hea_design.planning.store.migrations import JOURNAL_FORMAT
from hea_design.planning.store.settings_file import SETTINGS_FILE, settings_text
from hea_design.tables.writing import replacing


def create_folder(folder: Path, settings: Settings, model_sha256: str) -> None:
    """Write the settings into a folder that holds no campaign yet."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: name a folder for the campaign")
    folder.mkdir(parents=True, exist_ok=True)
    with journal.locked(folder):
        if (folder / SETTINGS_FILE).exists():
            raise InputError(
                f"{folder} already holds a campaign: edit its {SETTINGS_FILE}, or name another"
            )
        texts = {
            ".gitignore": f"{journal.LOCK_FILE}\n{journal.DRAFTS}\n",
            ".gitattributes": f"{journal.JOURNAL_FILE} merge=union\n",
        }
        if settings.model not in SHIPPED_NAMES:  # it may be trained again before the first round
            first_line = {"format": JOURNAL_FORMAT.version, "model_sha256": model_sha256}
            texts[journal.JOURNAL_FILE] = f"{json.dumps(first_line)}\n"
        for name, text in (texts | {SETTINGS_FILE: settings_text(settings)}).items():
            if not (folder / name).exists():
                with replacing(folder / name) as draft:
                    draft.write_text(text, encoding="utf-8")


def relative_to(folder: Path, path: str | os.PathLike[str]) -> str:
    """A path as `campaign.toml` holds it, so that it still holds when both are moved."""
    try:
        text = Path(os.path.relpath(Path(path).resolve(), folder.resolve())).as_posix()
    except ValueError:  # no relative path leads to another Windows drive
        text = Path(path).resolve().as_posix()
    return f"./{text}" if text in SHIPPED_NAMES else text


@contextmanager
def changing(folder: Path) -> Iterator[Ledger]:
    """Gives the ledger under the lock, and saves all that was applied to it, or else nothing."""
    with journal.locked(folder):
        ledger = Ledger.read(folder)
        round_sheets.check_rounds(folder, ledger)
        yield ledger
        round_sheets.save(folder, ledger)


def reading(folder: Path) -> Ledger:
    """The ledger. This needs no lock and no right to write, unless sheets have to be rebuilt."""
    has_rounds = round_sheets.round_folder(folder, 1).exists()
    ledger = Ledger.read(folder)
    is_whole = not round_sheets.missing_rounds(folder, ledger) and (ledger.rounds or not has_rounds)
    if is_whole or not os.access(folder, os.W_OK):
        return ledger
    with changing(folder) as ledger:
        return ledger
