"""What a module says about its tool's files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.exports.pages import Page
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import name_key

NOTHING = "(?!)"


class Export(Protocol):
    @property
    def signs(self) -> tuple[str, ...]:
        """Patterns that each match a cell of one line, less all but its letters in lower case."""

    def read(self, page: Page, options: InputOptions) -> Table | None:
        """Read a page that is headed by that line. None means that the signs misled."""


@dataclass(frozen=True)
class Custom:
    """An export with a layout of its own."""

    signs: tuple[str, ...]
    reader: Callable[[Page, InputOptions], Table | None]

    def read(self, page: Page, options: InputOptions) -> Table | None:
        return self.reader(page, options)


@dataclass(frozen=True)
class Refused:
    """A file of a tool that holds no matrix, and could pass for one."""

    signs: tuple[str, ...]
    advice: str

    def read(self, page: Page, options: InputOptions) -> Table | None:
        raise InputError(self.advice)


@dataclass(frozen=True)
class Layer:
    """One of the quantities in an export. `name` is what `--layer` takes.

    `heading` matches its columns in a wide export, as for `heading_pattern`. In a long one, `name`
    is its column, and `features` the columns that may name what it measures.
    """

    name: str
    heading: str = "{}"
    kind: Kind | None = Kind.INTENSITIES
    features: tuple[str, ...] = ()


@dataclass(frozen=True)
class Flag:
    """A row is dropped if, in the first of `columns` that is there, its cell matches `cells`."""

    reason: str
    columns: tuple[str, ...]
    cells: str

    @property
    def pattern(self) -> str:
        return f"(?i)^(?:{self.cells})$"


@cache
def heading_pattern(template: str) -> re.Pattern[str]:
    """A regular expression in which `{}` is a sample's name and a space is any punctuation.

    So "LFQ intensity {}" also matches `LFQ.intensity.S1`, as R saves it.
    """
    pattern = template.replace(" {}", r"[\s._:)]+{}").replace("{} ", r"{}(?:[\s._:]+|-)")
    return re.compile(pattern.replace(" ", r"[\W_]*").replace("{}", "(?P<sample>.+?)"), re.I)


def matches(template: str, heading: str) -> re.Match[str] | None:
    return heading_pattern(template).fullmatch(heading[:1000])


def chosen_layer(names: Sequence[str], options: InputOptions, notes: list[str]) -> str:
    """The quantity that the user named, or else the first."""
    if options.layer is None:
        if len(names) > 1:
            notes.append(f"Took {names[0]!r}; --layer chooses another: {listing(names[1:], 12)}.")
        return names[0]
    found = [name for name in names if name_key(name) == name_key(options.layer)]
    if not found:
        raise InputError(f"There is no layer {options.layer!r}. Choose from: {listing(names, 20)}.")
    return found[0]
