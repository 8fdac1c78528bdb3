"""mothur's shared file, and its summary of taxa.

A shared file has a line for each sample: label (the distance cutoff), Group (the sample), numOtus
and the counts. Lines for further cutoffs, with fewer OTUs, may follow. A summary has a line for
each taxon of every level, so each read is counted at each level.
"""

import numpy as np

from fsrank.data.kinds import Kind
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports import marking
from fsrank.io.exports.declarations import Custom, Layer, chosen_layer
from fsrank.io.exports.pages import Page
from fsrank.io.exports.wide import Wide
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import names_an_id


def _read_shared(page: Page, options: InputOptions) -> Table | None:
    columns = marking.id_columns(page, ["label & Group & numOtus", "label & Group & numASVs"])
    if not columns:
        return None
    label, group, n_otus = columns
    table = page.table("mothur", pad=True)
    table.samples = table.rows
    table.leave_out(group, "ids")
    name_rows(table, table.rows.add_field("sample", table.texts(group)))
    cutoffs = table.series(label).fill_null("")
    table.rows.kept &= ~np.isnan(table.values[:, n_otus])  # each cutoff may repeat the header
    found = cutoffs.filter(table.rows.kept).unique(maintain_order=True).to_list() or [""]
    chosen = chosen_layer(found, options, table.notes)
    marking.leave_out(table.rows, (cutoffs != chosen).to_numpy(), "another distance cutoff")
    if label == 1 and names_an_id(page.header[0]):
        table.leave_out(0, "row numbers")
    table.leave_out(label, "the distance cutoff")
    table.leave_out(n_otus, "the number of OTUs")
    marking.set_aside_text(table, "describes the samples")
    _check_counts(table, n_otus)
    marking.declare_kind(table, Kind.COUNTS)
    return table


def _check_counts(table: Table, n_otus: int) -> None:
    """mothur leaves no cell empty, except beyond the OTUs of a coarser cutoff."""
    is_gap = np.isnan(table.values)[table.rows.kept]
    is_beyond = np.arange(is_gap.shape[1]) > n_otus + table.numbers(n_otus).max(initial=0)
    table.columns.kept &= ~(is_beyond & is_gap.all(axis=0))
    if (short := np.flatnonzero((is_gap & table.columns.kept).any(axis=1))).size:
        sample = table.rows.kept_names("sample_")[short[0]]
        raise InputError(
            f"The line of {sample} lacks some counts. If the file was cut short, get it again."
        )


def _keep_deepest_level(table: Table, page: Page) -> None:
    levels = table.values[:, page.find("taxlevel") or 0]
    marking.leave_out(table.rows, levels < np.nanmax(levels, initial=0), "a higher rank")


SHARED = Custom(("label", "group", "num(otus|asvs)"), _read_shared)
TAXA = Wide(
    name="mothur summary of taxa",
    signs=("taxlevel", "rankid", "daughterlevels"),
    ids=("taxon",),
    layers=(Layer("counts", kind=Kind.COUNTS),),
    annotation="taxlevel|rankID|daughterlevels|total",
    finish=_keep_deepest_level,
)
