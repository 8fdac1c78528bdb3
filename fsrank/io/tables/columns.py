"""The type of a column of `obs` or `var`: numbers as numbers, and ids as text."""

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Texts
from fsrank.data.dataset import text_column
from fsrank.errors import InputError, listing
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import NO_VALUE, as_text
from fsrank.io.tables.labels import tidied
from fsrank.io.text.numbers import number_style

# Clinical tables write ">89", "90+" and "45 years".
_QUANTITY = r"^(?:[<>≤≥]=? ?)?(-?\d+(?:[.,]\d+)?)\+? ?([^\d\s.,+-][^\d]*)?$"
_MOST_CODES = 10


def typed(texts: pl.Series) -> pl.Series:
    """Numbers, if every cell is a number or missing. Ids, and codes such as 007, stay text."""
    if names.names_an_id(texts.name) or texts.str.contains(r"^0\d+$|^\d{16,}$").any():
        return texts
    if filled(texts.head(20)).str.contains("^[A-Za-z]{4}").any():  # spares a million symbols
        return texts
    numbers = as_numbers(texts)
    return numbers if numbers.null_count() == filled(texts).null_count() < len(texts) else texts


def as_numbers(texts: pl.Series) -> pl.Series:
    """With null for every cell that is no number."""
    cells = filled(texts)
    # 1,234 alone could be a thousand.
    if cells.str.contains(r",(\d{1,2}|\d{4,})$|^-?0,").any():
        cells = cells.str.replace(",", ".", literal=True)
    whole, numbers = (cells.cast(kind, strict=False) for kind in (pl.Int64, pl.Float64))
    return whole if whole.null_count() == numbers.null_count() else numbers


def plainly_written(name: str, texts: Texts) -> Texts:
    """A sheet's column of amounts, less any marks between thousands, as a matrix's is read."""
    cells = text_column(name, texts)
    written = cells.drop_nulls()
    if written.n_unique() <= _MOST_CODES:
        return texts
    try:
        # Only a file with semicolons has points between thousands, and any sheet may be one.
        style = number_style(written, ";" if written.str.contains(".", literal=True).any() else ",")
    except InputError as error:
        raise InputError(f"In the sheet's column {name!r}: {error}") from None
    numbers = style.parse(cells.fill_null(""))
    is_grouped = cells.str.contains(r"\d\D\d{3}").fill_null(False).to_numpy() & np.isfinite(numbers)
    return np.where(is_grouped, np.array([as_text(each) for each in numbers], dtype=object), texts)


def filled(texts: pl.Series) -> pl.Series:
    lower = texts.str.to_lowercase()
    is_gap = lower.is_in(list(NO_VALUE)) | lower.str.contains(f"^(?:{names.PLACEHOLDER.pattern})$")
    return texts.set(is_gap.fill_null(True), None)


def covariate(texts: pl.Series) -> pl.Series:
    """Numbers, or categories in one spelling each, with null for a gap."""
    cells = filled(texts)
    is_one_unit = cells.str.extract(_QUANTITY, 2).drop_nulls().str.strip_suffix("s").n_unique() <= 1
    numbers = as_numbers(texts)
    has_many = cells.drop_nulls().n_unique() > _MOST_CODES
    if has_many and is_one_unit and numbers.null_count() > cells.null_count():
        numbers = as_numbers(cells.str.extract(_QUANTITY, 1).fill_null(cells))
    if cells.null_count() == len(cells):
        raise InputError(f"The covariate {texts.name!r} is empty. Fill it in, or leave it out.")
    words = cells.filter(numbers.is_null() | numbers.is_infinite()).drop_nulls()
    if words.is_empty():
        return numbers
    if has_many and len(words) < numbers.count():
        raise InputError(
            f"The covariate {texts.name!r} has text among its numbers: "
            f"{listing(words.unique(maintain_order=True), 3)}. Write numbers or blanks."
        )
    return pl.Series(texts.name, tidied(texts.to_numpy())[0].tolist(), dtype=pl.String)
