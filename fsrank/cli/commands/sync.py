from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import Home, Json, ProtocolName, Repeats, Threads
from fsrank.cli.printing import print_json, remark
from fsrank.cli.running import Analyses, Dask, KeyFeatures, narration, print_status
from fsrank.errors import listing


def sync(
    folder: Annotated[Path | None, typer.Argument(help="The datasets; else the inbox.")] = None,
    home: Home = None,
    protocol: ProtocolName = None,
    repeats: Repeats = None,
    key_features: KeyFeatures = True,
    analysis: Analyses = True,
    retry: Annotated[bool, typer.Option("--retry", help="Try failed files once more.")] = False,
    dask: Dask = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Run the flows once, and compute whatever the repository lacks."""
    from fsrank.flows.launch import sync_once
    from fsrank.io.folder import dataset_files
    from fsrank.repository.jobs.arrivals import passed_over
    from fsrank.repository.jobs.request import Request
    from fsrank.repository.jobs.status import repository_status
    from fsrank.repository.store.layout import Layout

    layout = Layout.at(home)
    request = Request(
        layout.home,
        folder,
        protocol,
        repeats,
        key_features,
        threads,
        dask,
        by_hand=True,
        analysis=analysis,
    )
    with narration() as listen:
        if not sync_once(request.checked(), listen, retry=retry):
            found = "Nothing new" if dataset_files(request.source) else "No dataset files directly"
            remark(f"{found} in {request.source}.")
    if skipped := passed_over(request.source):
        remark(f"Passed over, as sample sheets or not data: {listing(skipped)}.")
    (print_json if json else print_status)(repository_status(layout))
