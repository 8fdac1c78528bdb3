"""What the commands that run the flows share."""

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated, Any

import typer

from fsrank.cli.printing import progress_bar, remark, say
from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.errors import counted, listing
from fsrank.flows.messages import Advance, Listener, Notice

KeyFeatures = Annotated[bool, typer.Option(help="Also find each dataset's key features.")]
Analyses = Annotated[bool, typer.Option(help="Also store each dataset's analysis and model.")]
Dask = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Compute on the Dask cluster at this address.")
]


@contextmanager
def narration(*, quiet: bool = False) -> Iterator[Listener]:
    """Show what the flows report. While they run, being terminated counts as Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    bars: dict[str, Any] = {}

    def listen(message: str | Advance) -> None:
        if isinstance(message, str):
            if not quiet or isinstance(message, Notice):
                remark(message)
            return
        if message.done == 0:
            stack.close()
            if quiet:
                remark(f"{message.stage} ({message.total})")
            bars[message.stage] = stack.enter_context(progress_bar(message.stage))
        bars[message.stage](message.done, message.total)
        if message.done == message.total:
            stack.close()

    # Importing Prefect silences warnings, such as that a damaged file was rebuilt.
    logging.getLogger("fsrank").addHandler(logging.StreamHandler())
    with ExitStack() as stack:
        yield listen


def print_status(status: dict[str, Any]) -> None:
    say(f"Repository: {status['home']}", style="bold")
    say(f"Datasets: {status['datasets']}")
    for row in status["protocols"].iter_rows(named=True):
        version = row["model_version"]
        model = f"metamodels at version {version}" if version else "no metamodels of its own yet"
        scored = (
            f"Scored by {row['protocol']}: {row['scored']}, {counted(row['repeats'], 'repeat')}"
        )
        say(scored if row["protocol"] in (CONTINUOUS, SURVIVAL) else f"{scored}; {model}")
    searched, signal_found = status["searched_for_key_features"], status["with_signal"]
    say(f"Searched for key features: {searched}, of which {signal_found} have signal")
    say(f"Analysed, and ready for `fsrank export`: {status['analysed']}")
    for dataset, reason in status["cannot_tell"].iter_rows():
        say(f"  Cannot tell for {dataset}: {reason}")
    for question, datasets, pooled, is_due in status["questions"].iter_rows():
        state = "not pooled yet" if is_due else f"{len(pooled)} pooled" if pooled else "none pooled"
        say(f"Studies of {question}: {listing(datasets)}; {state}")
    if outdated := [f"{method} ({count})" for method, count in status["outdated"].items()]:
        say(f"Results that are outdated, until `fsrank sync` computes them: {', '.join(outdated)}")
    if status["waiting"]:
        say(f"Waiting in the inbox for `fsrank sync`: {listing(status['waiting'])}")
    say(f"Failures: {len(status['failures'])}")
    for row in status["failures"].iter_rows(named=True):
        subject = row["path"] or row["question"] or "metamodels"
        say(f"  {subject} ({row['step']}, {row['verdict']}): {row['cause']}")
