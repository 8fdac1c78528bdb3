from typing import Annotated

import typer

from fsrank.cli.parameters import Home
from fsrank.cli.printing import say


def remove(
    names: Annotated[list[str], typer.Argument(help="The datasets' names.")], home: Home = None
) -> None:
    """Take datasets and their results out of the repository. No file of yours is deleted."""
    from fsrank.repository.jobs import inbox
    from fsrank.repository.store.repository import Repository

    for name in names:
        removal = inbox.remove(Repository.at(home), name)
        say(f"Removed {name}.")
        if removal.moved_to:
            say(f"Its files from the inbox are now in {removal.moved_to}.")
        for file in removal.left:
            say(f"{file} was left in place; syncing its folder adds it again.")
    say("The next sync retrains the metamodels on the datasets that remain.")
