"""Gene symbols for `var`: from a column of the file itself, or from an annotation table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import polars as pl

from fsrank.data.dataset import Dataset
from fsrank.data.matching import excel_date, match_features
from fsrank.errors import InputError, counted, listing
from fsrank.io.formats.registry import BINARY_FORMATS, format_of
from fsrank.io.limits import check_size
from fsrank.io.sheets.sheet_files import sheet_tables
from fsrank.io.tables.vocabulary import is_named, name_key, names_an_id
from fsrank.io.text import lines as text
from fsrank.io.text.header import aligned_header, find_header, find_separator
from fsrank.io.text.tokens import Dialect, split_rows

# The plainest first. The last kind counts only if its cells are written like symbols.
_HEADINGS = (
    re.compile(r"[a-z]{0,12}symbols?"),
    re.compile(r"(external|associated|ucscref|pg|t)?genenames?(primary)?|pggenes|geneassignment"),
    re.compile(r"genes?|ilmngene|featurename|name|description"),
)
_LIKE_A_SYMBOL = r"^[A-Za-z][\w.@-]{1,14}( ?(;|///) ?\S+)*$"
_MOST_ID_COLUMNS = 8
_LINES_AT_ONCE = 5000


def with_own_symbols(var: pl.DataFrame) -> pl.DataFrame:
    """Fill `symbol` from the column that holds the symbols, if there is one."""
    column = _symbol_column(var[:, 1:]) if var.width > 1 else None
    return var if column is None else var.with_columns(symbol=_symbols(var[column]))


def with_annotation(data: Dataset, path: Path) -> Dataset:
    table = _id_and_symbol_columns(path)
    # Of two columns, the one that is not the ids needs no telling name.
    column = _symbol_column(table)
    if column is None and table.width != 2:
        raise InputError("It has no column of gene symbols. Call that column 'symbol'.")
    best = pl.Series("symbol", [None] * len(data.features), dtype=pl.String)
    for ids in table.columns:
        if ids != column and best.count() < len(best):
            symbols = table[column] if column else table.drop(ids).to_series()
            found = _looked_up(data.features, table[ids], _symbols(symbols))
            best = max(best, found, key=pl.Series.count)
    if not best.count():
        raise InputError(
            f"It has a symbol for none of the features, which are {listing(data.features, 3)}. "
            "Give the table of the platform or the ids that the matrix uses."
        )
    note = f"{path.name} gave symbols for {best.count():,} of {len(best):,} features."
    own = data.var.get_column("symbol", default=None)
    var = data.var.with_columns(symbol=best if own is None else best.fill_null(own))
    source = replace(data.source, notes=(*data.source.notes, note))
    return replace(data, var=var, notes=(*data.notes, note), source=source)


def dates_note(features: list[str]) -> str | None:
    names = pl.Series(features, dtype=pl.String)
    likely = names.filter(names.str.contains(r"^X?\d{1,4}[-./ ]|^\w{3,4}[-./ ]\d\d( |$)"))
    dates = [name for name in likely if excel_date(name)]
    # The serial number of a day since 2000, among names that are otherwise no numbers.
    serials = names.filter(names.str.contains(r"^(3[6-9]|4\d)\d{3}( \(\d\))?$"))
    if 0 < 20 * names.str.contains(r"^\d+( \(\d\))?$").sum() < len(names) and len(serials) <= 30:
        dates += serials.to_list()
    if not dates or len(dates) == len(features):
        return None
    return (
        f"Excel seems to have turned {counted(len(dates), 'gene name')} into dates: "
        f"{listing(dates)}. SEPT2 becomes 2-Sep, and MARCH1 and MARC1 both become 1-Mar. Restore "
        "them from the original file, or they may not match other files."
    )


def _symbol_column(frame: pl.DataFrame) -> str | None:
    for heading in _HEADINGS:
        for column in frame.iter_columns():
            if column.dtype == pl.String and is_named(column.name, heading):
                cells = _symbols(column).drop_nulls()
                n_alike = cells.str.contains(_LIKE_A_SYMBOL).sum()
                is_plain = heading is _HEADINGS[0] or 2 * n_alike > len(cells)
                if (
                    len(cells)
                    and is_plain
                    and (heading is not _HEADINGS[-1] or _are_symbols(cells))
                ):
                    return column.name
    return None


def _are_symbols(cells: pl.Series) -> bool:
    """Most symbols hold a digit, or are in capitals; words and accessions are otherwise."""
    is_symbol = cells.str.contains(r"\d|^[A-Z]+$") & ~cells.str.contains(r"\d{6}|_at$")
    return 2 * is_symbol.sum() > len(cells) and 2 * cells.n_unique() > len(cells)


def _symbols(cells: pl.Series) -> pl.Series:
    if name_key(cells.name) == "geneassignment":  # Affymetrix: transcript // symbol // title
        cells = cells.str.extract(r"^[^/]*// *([^/ ]+)")
    return cells.set(cells.str.contains(r"(?i)^(-*|n/?a|nan|null)$").fill_null(True), None)


def _looked_up(features: list[str], ids: pl.Series, symbols: pl.Series) -> pl.Series:
    """An id may have several rows, as in a BioMart export; symbols that differ are all given."""
    pairs = pl.DataFrame({"id": ids, "symbol": symbols}).drop_nulls().unique(maintain_order=True)
    by_id = pairs.group_by("id", maintain_order=True).agg(pl.col("symbol").str.join(" /// "))
    stems = [re.sub(r" \(\d+\)$", "", name) for name in features]
    distinct = list(dict.fromkeys(stems))
    place = dict(
        zip(distinct, match_features(distinct, by_id["id"].to_list()).tolist(), strict=True)
    )
    return (
        by_id["symbol"]
        .append(pl.Series([None], dtype=pl.String))
        .gather([place[stem] for stem in stems])
    )


def _id_and_symbol_columns(path: Path) -> pl.DataFrame:
    """A platform table can be hundreds of megabytes, so its other columns are not kept."""
    rows = _rows(path)
    header = next(rows, [])
    ids = [
        at for at, name in enumerate(header) if at < 3 or names_an_id(name) or "id" in name.lower()
    ]
    symbols = [at for at, name in enumerate(header) if is_named(name, *_HEADINGS)]
    places = {header[at] or "ids": at for at in sorted({*ids[:_MOST_ID_COLUMNS], *symbols})}
    kept = []
    for row in rows:
        kept.append([row[at][:200] if at < len(row) else "" for at in places.values()])
        check_size(len(kept), len(places))
    return pl.DataFrame(kept, schema=dict.fromkeys(places, pl.String), orient="row")


def _rows(path: Path) -> Iterator[list[str]]:
    """The header, and then the rows."""
    with text.open_bytes(path) as file:
        is_soft = file.read(1) in (b"^", b"!", b"#")
    if not is_soft and format_of(path) in BINARY_FORMATS:
        yield from max(sheet_tables(path), key=len, default=[])
        return
    lines = (line for line in text.lines(path) if line.strip() and not re.match(r'"?[#!^]', line))
    start = list(islice(lines, 200))
    if not start:
        return
    dialect = Dialect(find_separator([line for line in start if line.count('"') % 2 == 0] or start))
    rows = split_rows(start, dialect)
    at = find_header(rows)
    header, body = rows[at], rows[at + 1 :]
    yield aligned_header(header, body) if any(len(row) > len(header) for row in body) else header
    blocks = iter(lambda: list(islice(lines, _LINES_AT_ONCE)), [])
    yield from chain(body, chain.from_iterable(split_rows(block, dialect) for block in blocks))
