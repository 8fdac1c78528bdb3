from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from fsrank.cli.parameters import Home, ProtocolName, Repeats, Threads
from fsrank.cli.printing import say
from fsrank.cli.running import Analyses, Dask, KeyFeatures, narration

if TYPE_CHECKING:
    from fsrank.flows.server import Server


def serve(
    home: Home = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The UI's port.")] = 4200,
    interval: Annotated[
        float, typer.Option(min=1, metavar="SECONDS", help="How often to look in the inbox.")
    ] = 30,
    protocol: ProtocolName = None,
    repeats: Repeats = None,
    key_features: KeyFeatures = True,
    analysis: Analyses = True,
    dask: Dask = None,
    threads: Threads = None,
) -> None:
    """Start the Prefect server and its UI, and sync the inbox on a schedule."""
    from fsrank.flows.service import serve_forever
    from fsrank.repository.jobs.request import Request
    from fsrank.repository.store.layout import Layout

    layout = Layout.at(home)
    request = Request(
        layout.home, None, protocol, repeats, key_features, threads, dask, analysis=analysis
    ).checked()

    def announce(server: Server) -> None:
        say(f"Prefect {'UI' if server.password_file else 'server'}: {server.address}", style="bold")
        if server.password_file:
            say(f"Log in with the whole line in {server.password_file}")
        say(f"Drop datasets in {layout.inbox}; it is checked every {interval:g} s. Ctrl-C stops.")

    with narration() as listen, suppress(KeyboardInterrupt):
        serve_forever(request, port, interval, listen, announce)
