import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import Home, Json, with_input_options
from fsrank.cli.printing import print_json, print_notes, remark, say
from fsrank.data.options import InputOptions
from fsrank.errors import InputError


@with_input_options
def add(
    files: Annotated[list[Path], typer.Argument(help="Matrices, in any supported format.")],
    options: InputOptions,
    name: Annotated[
        str | None, typer.Option(help="The dataset's name; else the file's, less its extensions.")
    ] = None,
    question: Annotated[
        str | None, typer.Option(help="The question that these are studies of, to pool them.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace whatever has this name, with its results.")
    ] = False,
    home: Home = None,
    json: Json = False,
) -> None:
    """Check files, and put them in the repository's inbox with their sheets and options."""
    from fsrank.repository.jobs import inbox
    from fsrank.repository.store.repository import Repository

    repository, added, refused = Repository.at(home), [], 0
    options = dataclasses.replace(options, question=(question or "").strip() or None)
    files = inbox.datasets_among(files, options)
    if name is not None and len(files) > 1:
        raise InputError("--name names one dataset. Add the files one at a time.")
    for file in files:
        try:
            problem, outcome = inbox.add(repository, file, options, name, replacing=replace)
        except InputError as error:  # the other files go on
            remark(f"Error: {file}: {error}")
            refused += 1
            continue
        print_notes(problem.notes)
        added.append({"dataset": problem.name, "outcome": outcome})
        if not json:
            say(f"{problem.name}: {outcome}.")
    if json:
        print_json(added)
    elif added:
        say("Next: `fsrank sync`, unless `fsrank serve` is running.")
    raise typer.Exit(1 if refused else 0)
