"""The published files that are not shipped: where each comes from, and fetching it."""

import csv
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import platformdirs

from hea_design.errors import InputError

HOST = "https://raw.githubusercontent.com"
_TIMEOUT_S = 30


class PublishedFile(NamedTuple):
    """`file` is its place in the folder of data; the next four pin it in its repository."""

    file: str
    repository: str
    commit: str
    path: str
    sha256: str
    licence: str

    def state_in(self, folder: Path) -> str:
        """`missing`, `whole`, or `changed` from the original."""
        import pooch

        if not (folder / self.file).is_file():
            return "missing"
        return "whole" if pooch.file_hash(str(folder / self.file)) == self.sha256 else "changed"

    def download(self, folder: Path, host: str = HOST) -> None:
        """Fetch it, check it, and only then put it in its place."""
        import pooch
        import requests

        url = f"{host.rstrip('/')}/{self.repository}/{self.commit}/{quote(self.path)}"
        target, downloader = folder / self.file, pooch.HTTPDownloader(timeout=_TIMEOUT_S)
        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(url, self.sha256, target.name, target.parent, downloader=downloader)
        except requests.HTTPError as error:
            raise InputError(f"{self.file} could not be fetched: {error}") from None
        except requests.RequestException:
            raise InputError(
                f"{host} cannot be reached: check that you are online, and run this again"
            ) from None
        except ValueError:
            raise InputError(f"{url} does not match its checksum, and was not kept") from None


def published_files() -> list[PublishedFile]:
    """All that the default model is built from, beyond what is installed."""
    text = (files("hea_design.tables.published") / "data/files.csv").read_text(encoding="utf-8")
    return [PublishedFile(**row) for row in csv.DictReader(text.splitlines())]


def usual_folder() -> Path:
    """Where the files are kept, unless another folder is named."""
    return platformdirs.user_data_path("hea-design") / "published"
