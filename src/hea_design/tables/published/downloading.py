"""The published files that are not shipped: where each comes from, and fetching it."""

import csv
import hashlib
import urllib.request
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import platformdirs

from hea_design.errors import InputError

HOST = "https://raw.githubusercontent.com"
_MOST_BYTES = 50 * 10**6
_TIMEOUT_S = 60


class PublishedFile(NamedTuple):
    """`file` is its place in the folder of data; the rest pins it in its authors' repository."""

    file: str
    repository: str
    commit: str
    path: str
    sha256: str

    def state_in(self, folder: Path) -> str:
        """`missing`, `whole`, or `changed` from the original."""
        if not (folder / self.file).is_file():
            return "missing"
        return "whole" if self._is((folder / self.file).read_bytes()) else "changed"

    def download(self, folder: Path) -> None:
        """Fetch it, check it, and only then put it in its place."""
        url = f"{HOST}/{self.repository}/{self.commit}/{quote(self.path)}"
        try:
            with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response:
                data = response.read(_MOST_BYTES)
        except OSError as error:
            raise InputError(f"{url} could not be fetched ({error}): try again later") from None
        if not self._is(data):
            raise InputError(f"{url} does not match its checksum, and was not kept")
        target = folder / self.file
        target.parent.mkdir(parents=True, exist_ok=True)
        (unfinished := target.with_suffix(".part")).write_bytes(data)
        unfinished.replace(target)

    def _is(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


def published_files() -> list[PublishedFile]:
    """All that the default model is built from, beyond what is installed."""
    text = (files("hea_design.tables.published") / "data/files.csv").read_text(encoding="utf-8")
    return [PublishedFile(**row) for row in csv.DictReader(text.splitlines())]


def usual_folder() -> Path:
    """Where the files are kept, unless another folder is named."""
    return platformdirs.user_data_path("hea-design") / "published"
