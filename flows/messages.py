"""What the flows tell the command that started them."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Advance:
    """How far a stage has come. It is over when `done` reaches `total`."""

    stage: str
    done: float
    total: int


class Notice(str):
    """A line that even a terse command shows, such as why it is slow."""


Listener = Callable[[str | Advance], None]
