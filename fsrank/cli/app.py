"""The `fsrank` command: its subcommands, and how a mistake ends."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from fsrank.errors import FsrankError

# A command is the function of its name in the module of its name.
COMMANDS = {
    "Start here": ("demo", "analyze"),
    "One file": ("inspect", "recommend", "evaluate", "keygenes", "predict"),
    "A repository of datasets": (
        "add",
        "sync",
        "serve",
        "sql",
        "status",
        "report",
        "remove",
        "corpus",
    ),
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for panel, names in COMMANDS.items():
    for name in names:
        if find_spec(f"fsrank.cli.commands.{name}"):
            command = getattr(import_module(f"fsrank.cli.commands.{name}"), name)
            app.command(rich_help_panel=panel)(command)


@app.callback()
def fsrank() -> None:
    """Which feature selector and classifier to use, which genes matter, and how well they do."""


def main() -> None:
    try:
        app(prog_name="fsrank")
    except (FsrankError, OSError) as error:
        sys.exit(f"Error: {error}")
