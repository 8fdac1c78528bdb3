"""The `fsrank` command: its subcommands, and how a mistake ends."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from fsrank._runtime.garbage import collect_seldom
from fsrank.errors import FsrankError

# A command is the function of its name in the module of its name.
COMMANDS = {
    "Start here": ("demo", "analyze"),
    "One file": ("inspect", "recommend", "evaluate", "keygenes", "predict"),
    "A repository": (
        "add",
        "sync",
        "serve",
        "sql",
        "status",
        "export",
        "report",
        "remove",
        "corpus",
    ),
}
_INTERRUPTED = 130


app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for panel, names in COMMANDS.items():
    for name in names:
        command = getattr(import_module(f"fsrank.cli.commands.{name}"), name)
        app.command(rich_help_panel=panel)(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(import_module("fsrank").__version__)
        raise typer.Exit


@app.callback()
def fsrank(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Which feature selector and classifier to use, which genes matter, and how well they do."""


def main() -> None:
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fsrank")
    except (FsrankError, OSError) as error:
        sys.exit(f"Error: {error}")
    except SystemExit as ending:
        if ending.code == _INTERRUPTED:  # a normal exit would wait for the kernels still running
            sys.stdout.flush()
            os._exit(_INTERRUPTED)
        raise
    except MemoryError:
        sys.exit("Error: out of memory. Use fewer --threads, fewer features, or a larger machine.")
