"""The entry point: it gathers the commands and turns errors into exit statuses."""

import gc
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import typer

from hea_design import __version__
from hea_design.cli.compile_cache import use_private_cache
from hea_design.cli.output import note
from hea_design.cli.wording import with_flags
from hea_design.errors import InputError, Notice

BAD_INPUT, INTERRUPTED = 2, 130
# Each is a module of `commands` with a function, or a Typer app, of the same name.
COMMANDS = (
    "search", "predict", "tune", "explain", "weigh", "campaign", "train", "evaluate", "reproduce",
    "data",
)  # fmt: skip


def _print_version(asked: bool) -> None:
    if asked:
        print(f"hea-design {__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Design high-entropy alloys: composition and process route, with honest odds."""


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    """The command line with these commands."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_top)
    for name in names:
        command = getattr(import_module(f"hea_design.cli.commands.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def main() -> None:
    """The `hea-design` command."""
    gc.set_threshold(50_000, 20, 100)  # importing and tracing make many objects that never die
    use_private_cache()
    os.environ.setdefault("JAX_PLATFORMS", "cpu")  # a GPU is slower for jobs this small
    sys.unraisablehook = _stop_if_interrupted
    try:
        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _stop_if_interrupted(unraisable: sys.UnraisableHookArgs) -> None:
    """Ctrl-C inside JAX's garbage-collection callback would be printed, and then ignored."""
    if unraisable.exc_type is KeyboardInterrupt:
        os._exit(INTERRUPTED)
    sys.__unraisablehook__(unraisable)


def _show_warning(usual: Callable, shown: set[str], message: Warning | str, *where: Any) -> None:
    """A notice is an ordinary note, given once."""
    if not isinstance(message, Notice):
        usual(message, *where)
    elif str(message) not in shown:
        shown.add(str(message))
        note(str(message))


def run(arguments: list[str]) -> None:
    """Run one command, and exit with its status."""
    asked = tuple(name for name in COMMANDS if arguments[:1] == [name])
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", Notice)
            warnings.showwarning = partial(_show_warning, warnings.showwarning, set())
            build_app(asked or COMMANDS)(arguments, prog_name="hea-design")
    except (InputError, OSError) as error:
        print(f"Error: {with_flags(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
