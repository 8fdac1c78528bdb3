"""Users' names as a figure shows them."""

import re
from collections.abc import Iterable

_LONGEST = 26
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def short(name: str) -> str:
    """The middle of a long name goes, since names often differ only at one end."""
    name = _CONTROL.sub("?", name)
    half = _LONGEST // 2
    return (
        name if len(name) <= _LONGEST else f"{name[:half]}\N{HORIZONTAL ELLIPSIS}{name[1 - half :]}"
    )


def shorts(names: Iterable[str]) -> list[str]:
    return [short(name) for name in names]
