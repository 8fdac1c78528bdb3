"""Outcomes that are numbers: telling them from class codes, and reading their cells."""

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Texts
from fsrank.data.dataset import text_column
from fsrank.data.options import CONTINUOUS
from fsrank.errors import InputError, listing
from fsrank.io.limits import MOST_CLASSES
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.columns import as_numbers, filled

_RARE = 5
_FEW_VALUES = 10
_MOST_CODES = 30


def is_continuous(texts: Texts) -> bool:
    """Whether these are numbers, many of which are too rare to be classes."""
    cells = text_column("", texts)
    numbers = as_numbers(cells).drop_nulls().to_numpy()
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= _FEW_VALUES or len(numbers) < 0.8 * filled(cells).count():
        return False
    rare = counts[counts < _RARE]
    if len(values) > _MOST_CODES:
        return len(rare) >= _RARE or len(values) > MOST_CLASSES
    # Classes are numbered from 0 or 1, and a study of many classes has some small ones.
    are_codes = values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))
    return bool(rare.sum() >= len(numbers) * (0.5 if are_codes else 0.1))


def are_numbers(texts: Texts) -> bool:
    cells = text_column("", texts)
    return as_numbers(cells).count() == filled(cells).count()


def either_note(texts: Texts, field: str) -> str | None:
    """For a few numbers that are not plainly codes, such as doses."""
    values = as_numbers(text_column(field, texts)).drop_nulls().unique().sort().to_numpy()
    if len(values) < 3 or not are_numbers(texts):
        return None
    are_codes = values[0] in (-1, 0, 1) and np.all(np.diff(values) == 1)
    if are_codes and (len(values) < 5 or names.is_named(field, names.CLASS)):
        return None
    return (
        f"Took the {len(values)} values of {field!r} as classes. If they are amounts, give "
        f"--outcome {CONTINUOUS}."
    )


def measurements(texts: pl.Series) -> pl.Series:
    """A column in which every cell is a finite number, or missing."""
    numbers = as_numbers(texts)
    is_odd = (numbers.is_null() | ~numbers.is_finite()) & filled(texts).is_not_null()
    if len(words := texts.filter(is_odd).unique(maintain_order=True)):
        raise InputError(
            f"The outcome {texts.name!r} must hold numbers, but it has {listing(words, 3)}. "
            "Write plain numbers, and leave a cell empty where the outcome is not known."
        )
    return numbers
