"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank.errors import InputError
from fsrank.io.tables.cells import beyond_range
from fsrank.io.tables.vocabulary import NUMBER

_OTHER_MARK = {".": ",", ",": "."}
_SPACES = "[ '\u00a0\u2009\u202f\u2019]"
_GROUP_SPACE = re.compile(rf"(?<=\d){_SPACES}(?=\d{{3}})")
# A measurement that is not a plain number: <0.5, 12%, $3, or one with the other decimal mark.
_ALMOST_A_NUMBER = re.compile(
    r"[<>≤≥~$€£(]\s*-?[\d.,]+\)?|-?[\d.,]+\s*[%€*]|[-+]?\d*([.,]\d{3})*[.,]\d+"
)
_ONE_MARK_IN_DOUBT = re.compile(r"\D?[1-9]\d?\d?[.,]\d{3}")


@dataclass(frozen=True)
class NumberStyle:
    """`grouped` says that the other mark separates thousands, as in 1,234.5 or 1.234,5."""

    decimal: str = "."
    grouped: bool = False

    def parse(self, texts: pl.Series) -> Floats:
        """The number in each text, or NaN. One beyond the range of the assay is infinite."""
        values = np.full(len(texts), np.nan)
        # Most texts are ids such as ENSG01, or a few words many times over.
        distinct = texts.unique()
        distinct = distinct.filter(~distinct.str.contains("^[A-Za-z][^0-9]*[0-9]"))
        if len(distinct):
            numbers = self._numbers(distinct)
            is_number = ~np.isnan(numbers)
            distinct, numbers = distinct.filter(is_number), numbers[is_number]
            at = texts.is_in(distinct.implode()).arg_true()
            codes = texts.gather(at).cast(pl.Enum(distinct)).to_physical()
            values[at.to_numpy()] = numbers[codes.to_numpy()]
        return values

    def _numbers(self, texts: pl.Series) -> Floats:
        other = re.escape(_OTHER_MARK[self.decimal])
        gap = f"(?:{_SPACES}|{other})" if self.grouped else _SPACES
        text = pl.first().str.replace("\u2212", "-", literal=True)
        in_groups = text.str.contains(rf"^[-+]?[1-9][0-9]{{0,2}}({gap}[0-9]{{3}})+([.,][0-9]*)?$")
        text = pl.when(in_groups).then(text.str.replace_all(gap, "")).otherwise(text)
        if self.decimal == ",":
            text = text.str.replace_many([",", "."], [".", ","])
        numbers = texts.to_frame().select(text.cast(pl.Float64, strict=False)).to_series()
        values = numbers.fill_null(np.nan).to_numpy(writable=True)
        unread = np.flatnonzero(np.isnan(values))
        values[unread] = beyond_range(texts.gather(unread))
        return values


def number_style(cells: Iterable[str], separator: str | None = None) -> NumberStyle:
    """The style that a sample of cells shows. One that could be read two ways is refused."""
    decimals = {".": 0, ",": 0}
    grouping: set[str] = set()
    unclear: dict[str, list[str]] = {".": [], ",": []}
    n_hundreds = 0
    for cell in filter(NUMBER.fullmatch, (_GROUP_SPACE.sub("", cell) for cell in cells)):
        marks = [character for character in cell if character in ".,"]
        if not marks:
            n_hundreds += len(cell) in (2, 3)
        elif len(marks) > 1:
            if re.fullmatch(rf"\D?[1-9]\d?\d?([{marks[0]}]\d{{3}})+([.,]\d+)?", cell):
                grouping.add(marks[0])
                decimals[_OTHER_MARK[marks[0]]] += 1
        elif _ONE_MARK_IN_DOUBT.fullmatch(cell):
            unclear[marks[0]].append(cell)
        else:
            decimals[marks[0]] += 1
    if unclear[","] or unclear["."]:
        mark = max(unclear, key=lambda mark: len(unclear[mark]))
        # Whole numbers under 1,000 among them are what counts with thousands marks look like.
        like_counts = 20 * n_hundreds > len(unclear[mark])
        in_doubt = (
            (like_counts or separator != ";") if mark == "," else like_counts and separator == ";"
        )
        if not any(decimals.values()):
            if in_doubt:
                raise _two_readings(unclear[mark][0], mark)
            return NumberStyle(mark)
        if (
            not decimals[mark]
            and mark not in grouping
            and len(unclear[mark]) > sum(decimals.values())
        ):
            raise _two_readings(unclear[mark][0], mark)
    decimal = max(decimals, key=decimals.__getitem__)
    return NumberStyle(decimal, _OTHER_MARK[decimal] in grouping)


def _two_readings(cell: str, mark: str) -> InputError:
    return InputError(
        f"The value {cell} could have a decimal mark or a thousands separator ({mark!r}). Save the "
        "file with commas between cells, a point for decimals, and no thousands separators."
    )


def are_almost_numbers(words: list[str]) -> bool:
    first = words[:200]
    # Two or three bounds, such as <50 and >50, are groups.
    pattern = _ALMOST_A_NUMBER if len(set(first)) > 3 else NUMBER
    return 2 * sum(bool(pattern.fullmatch(word[:50])) for word in first) > len(first)
