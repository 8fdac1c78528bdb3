"""Errors whose message names the cause and the fix, and so needs no traceback."""

from collections.abc import Iterable, Mapping


class FsrankError(Exception):
    """The root of every error that fsrank raises on purpose.

    Examples
    --------
    >>> import fsrank
    >>> try:
    ...     fsrank.read("no_such_file.csv")
    ... except fsrank.FsrankError as error:
    ...     print(type(error).__name__)
    InputError
    """


class InputError(FsrankError, ValueError):
    """A file, array or option that cannot be used as given. It is also a `ValueError`.

    Examples
    --------
    >>> import fsrank
    >>> fsrank.evaluate([[0], [1]], ["a", "b"])
    Traceback (most recent call last):
    fsrank.errors.InputError: fsrank needs two or more classes, each with at least 5 samples ...
    """


class RepositoryError(FsrankError):
    """A repository that is missing, unwritable or from a newer release.

    Examples
    --------
    >>> import fsrank
    >>> issubclass(fsrank.RepositoryError, fsrank.FsrankError)
    True
    """


class DataWarning(UserWarning):
    """Something about the data that a Python caller should know, such as a class left out.

    Examples
    --------
    >>> import fsrank, warnings
    >>> warnings.simplefilter("error", fsrank.DataWarning)  # stop where fsrank would go on
    """


def listing(names: Iterable[object], most: int = 8) -> str:
    """The first few names, for a message."""
    shown = list(names)
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(_clipped(str(name)) for name in shown[:most]) + rest


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 sample" or "1,200 samples"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _clipped(name: str) -> str:
    return name if len(name) <= 120 else f"{name[:117]}..."


def look_up[Entry](registry: Mapping[str, Entry], name: str, what: str) -> Entry:
    """The entry that a user named, in any letter case."""
    key = str(name).strip().lower()
    if key not in registry:
        raise InputError(f"There is no {what} {name!r}. Choose from: {', '.join(registry)}.")
    return registry[key]
