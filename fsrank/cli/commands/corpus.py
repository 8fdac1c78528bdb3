"""`fsrank corpus`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli import parameters
from fsrank.cli.printing import print_json, progress_bar, say


def corpus(
    folder: Annotated[
        Path | None, typer.Argument(help="Where to put the files; else the repository's inbox.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="The URL of a mirror; else the authors' GitHub repository.")
    ] = None,
    home: parameters.Home = None,
    json: parameters.Json = False,
) -> None:
    """Download the 59 microarray datasets of Aduviri et al. (77 MB), and verify their checksums."""
    from fsrank.repository.jobs.corpus import SOURCE, corpus_checksums, download
    from fsrank.repository.store.layout import Layout

    target, checksums = folder or Layout.at(home).inbox, corpus_checksums()
    with progress_bar("Downloading") as progress:
        fetched = download(checksums, source or SOURCE, target, progress)
    if json:
        print_json({"folder": target, "files": len(checksums), "downloaded": fetched})
        return
    arguments = ([str(folder)] if folder else []) + (["--home", str(home)] if home else [])
    say(f"{target} holds the {len(checksums)} datasets; {len(fetched)} were downloaded now.")
    say(f"Score them with: {shlex.join(['fsrank', 'sync', *arguments, '--protocol', 'paper'])}")
