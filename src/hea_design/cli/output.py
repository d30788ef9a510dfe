"""Where results, notes and progress go."""

import codecs
import io
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from hea_design.cli import overwriting
from hea_design.cli.wording import flag, with_flags
from hea_design.errors import InputError
from hea_design.reporting.text.alloys import alloy_table, wrapped
from hea_design.tables import writing
from hea_design.tables.tabular import Tabular

SUFFIXES = (".csv", ".xlsx", ".json", ".html")
_IN_ASCII = {"≥": ">=", "≤": "<=", "±": "+/-", "°": "", "³": "3", "×": "x", "→": "->", "µ": "u"}


def _in_ascii(error: Any) -> tuple[str, int]:
    return _IN_ASCII.get(error.object[error.start], "?"), error.start + 1


codecs.register_error("hea-design", _in_ascii)


class Output:
    """The choice of `--format` and `--output`. Make it before long work: it checks the path."""

    def __init__(
        self,
        format: str | None = None,
        path: Path | None = None,
        force: bool = False,
        inputs: Iterable[Path | None] = (),
        suffixes: tuple[str, ...] = SUFFIXES,
    ) -> None:
        self.format, self.path, self._force = format, path, force
        if path is None:
            return
        if path.suffix.lower() not in suffixes:
            raise InputError(f"--output {path}: the name must end in {' or '.join(suffixes)}")
        if path.is_dir():
            raise InputError(f"--output {path} is a folder: name a file")
        if not path.parent.is_dir():
            raise InputError(f"--output {path}: there is no folder {path.parent}")
        if path.exists() and any(p and p.exists() and p.samefile(path) for p in inputs):
            raise InputError(f"--output {path} is an input of this command: choose another name")
        with _writing(path):
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
            if path.exists():
                path.open("rb+").close()
        self._check_nothing_is_lost(path)

    def send(self, result: Tabular, table: Callable[[Any], str] | None = None) -> None:
        """Write the file if one was named, and print the result even if that fails.

        `table(result)` gives the text of `--format table`; unless given, it is the alloy table.
        """
        result, failure = result.worded(flag), None
        try:
            if self.path:
                self._write(result, self.path)
        except InputError as error:
            failure, self.path = error, None
        if self.format in ("json", "csv"):
            with _harmless(sys.stdout, encoding="utf-8") as stream:
                (writing.dump_json if self.format == "json" else writing.dump_csv)(result, stream)
        else:
            show(table(result) if table else alloy_table(result.records()))
        if failure:
            raise failure
        if self.path:
            note(f"Wrote {self.path}")

    def _write(self, result: Tabular, path: Path) -> None:
        self._check_nothing_is_lost(path)  # it may have been saved while the command worked
        with _writing(path):
            if path.suffix.lower() == ".html":
                from hea_design import reporting

                reporting.write_page(result, path)
            else:
                writing.write_table(result, path)
        overwriting.remember(path)

    def _check_nothing_is_lost(self, path: Path) -> None:
        is_filled = path.exists() and path.stat().st_size > 0
        if is_filled and not self._force and not overwriting.is_untouched(path):
            raise InputError(
                f"{path} exists, and is not an untouched output of hea-design: choose another "
                "name with --output, or replace it with --force"
            )


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror or error}): close it if another program "
            "has it open, or choose another place with --output"
        ) from None


def show(text: str) -> None:
    """Print a result on standard output."""
    with _harmless(sys.stdout) as stream:
        print(text, file=stream)


def note(*notes: str) -> None:
    """Print remarks on standard error, each wrapped to the width of the tables."""
    with _harmless(sys.stderr) as stream:
        for line in (line for text in notes for line in with_flags(text).splitlines()):
            words = line.lstrip()
            print("\n".join(wrapped(words, line.removesuffix(words))), file=stream)


@contextmanager
def progress(description: str) -> Iterator[Callable[[float, float], None]]:
    """Gives `report(done, total)`, which draws a bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _harmless(stream: TextIO, encoding: str | None = None) -> Iterator[TextIO]:
    """A character that the terminal lacks, or a reader that has gone, stops nothing."""
    try:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="hea-design")
        yield stream
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
