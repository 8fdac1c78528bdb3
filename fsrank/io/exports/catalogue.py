"""The exports, and how a file is recognised as one. A new one is a module and a line here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from string import ascii_letters

from fsrank.data.options import InputOptions
from fsrank.io.exports import (
    biocrates,
    diann,
    fragpipe,
    geo_soft,
    illumina,
    maxquant,
    metaphlan,
    mothur,
    msdial,
    mzmine,
    nanostring,
    olink,
    openarray,
    perseus,
    proteome_discoverer,
    qiime,
    rnaseq,
    somascan,
    spectronaut,
)
from fsrank.io.exports.declarations import Export
from fsrank.io.exports.pages import Page
from fsrank.io.tables.table import Table

# The first that fits reads the file. A Perseus matrix keeps the headings of the tool before it.
EXPORTS: tuple[Export, ...] = (
    perseus.MATRIX,
    perseus.GENERIC,
    geo_soft.DATASET,
    somascan.ADAT,
    somascan.FRAME,
    maxquant.EVIDENCE,
    diann.REPORT,
    spectronaut.REPORT,
    spectronaut.PIVOT,
    fragpipe.TMT,
    fragpipe.COMBINED,
    maxquant.TABLE,
    diann.MATRIX,
    proteome_discoverer.TABLE,
    olink.LONG,
    olink.WIDE,
    msdial.ALIGNMENT,
    mzmine.LEGACY,
    mzmine.FULL,
    biocrates.EXPORT,
    mothur.SHARED,
    mothur.TAXA,
    metaphlan.PROFILE,
    rnaseq.ONE_SAMPLE,
    rnaseq.RSEM_GENES,
    nanostring.TABLE,
    openarray.THROUGH_HOLES,
    openarray.WELLS,
    illumina.TABLE,
    illumina.WITH_P_VALUES,
)
# These tools write plain tables, which are read as any other and then known by their names.
REFINEMENTS = (metaphlan.refine, qiime.refine, rnaseq.refine)

_FIRST_LINES = 100
_FIRST_CHARACTERS = 1_000_000
_SEPARATORS = b"\t,;|"
_TO_TABS = bytes.maketrans(_SEPARATORS, b"\t" * len(_SEPARATORS))
_NEITHER = bytes(set(range(256)) - set(_SEPARATORS + ascii_letters.encode()))


def read_export(page: Page, options: InputOptions) -> Table | None:
    """The table of the export that a page is, or None if it is no export."""
    lines = list(_cells_by_line(page))
    everywhere = "".join(lines)
    for export in EXPORTS:
        if _has_signs(everywhere, export):
            at = next((at for at, line in enumerate(lines) if _has_signs(line, export)), None)
            if at is not None and (table := export.read(headed := page.headed_by(at), options)):
                headed.check_end(table)
                return table
    return None


def read_refined(
    read: Callable[[InputOptions], Table], page: Page | None, options: InputOptions
) -> Table:
    """Read a file by its format. If that gives a plain table, see whether its names say more."""
    names_a_rank = (options.layer or "").lower() in metaphlan.RANKS.values()
    table = read(replace(options, layer=None) if names_a_rank else options)
    plain = table.format
    for refine in REFINEMENTS:
        if table.is_guessed:
            refine(table, options)
    if names_a_rank and table.format != "MetaPhlAn":
        return read(options)
    if page and table.format != plain:
        page.check_end(table)
    return table


def _has_signs(cells: str, export: Export) -> bool:
    return all(re.search(f"\n(?:{sign})\n", cells) for sign in export.signs)


def _cells_by_line(page: Page) -> Iterator[str]:
    """For each of the first lines, the letters of its distinct cells, each between line ends.

    Numbers vanish, so a matrix costs next to nothing, and the separator need not be known.
    """
    room = _FIRST_CHARACTERS
    for line in islice(page.lines(), _FIRST_LINES):
        data = line[:room].lower().encode()
        if not any(mark in data for mark in _SEPARATORS):
            # Cells that spaces separate. The whole line stays too, as it may be one cell.
            data += b"\t" + data.replace(b'" "' if b'" "' in data else b" ", b"\t")
        cells = {cell[:200] for cell in data.translate(_TO_TABS, _NEITHER).split()}
        yield b"\n".join([b"", *cells, b""]).decode()
        if (room := room - len(line)) <= 0:
            return
