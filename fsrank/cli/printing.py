"""Results go to stdout and progress to stderr. Users' text is never read as markup."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table

if TYPE_CHECKING:
    import polars as pl

    from fsrank._runtime.threads import Progress

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", style: str | None = None) -> None:
    """Print a line of the result."""
    out.print(_plain(text), style=style, soft_wrap=True)


def remark(text: str) -> None:
    """Print a line that is no part of the result."""
    err.print(_plain(text), soft_wrap=True)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        remark(f"Note: {note}")


def print_json(result: Any) -> None:
    print(json.dumps(_jsonable(result), indent=2, default=str, allow_nan=False))


def print_table(frame: pl.DataFrame, title: str | None = None) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, dtype in frame.schema.items():
        justify: Any = "right" if dtype.is_numeric() else "left"
        table.add_column(_plain(name), justify=justify, overflow="fold")
    for row in frame.iter_rows():
        table.add_row(*map(_cell, row))
    if title:
        say(title, style="bold")
    # A pipe has no width to fold at.
    (out if out.is_terminal else Console(markup=False, emoji=False, width=10_000)).print(table)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar with the time left, on a terminal."""
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    bar = progress.Progress(*columns, console=err, transient=True, disable=not err.is_terminal)
    with bar:
        task = bar.add_task(_plain(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _plain(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return _CONTROL.sub("?", text)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or abs(value) >= 0.001 else f"{value:.1e}"
    return "" if value is None else _plain(str(value))


def _jsonable(value: Any) -> Any:
    if hasattr(value, "to_dicts"):
        return _jsonable(value.to_dicts())
    if hasattr(value, "tolist"):
        return _jsonable(value.tolist())
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
