"""A table whose format says nothing of its layout: what is evident is done, and the rest asked."""

from collections.abc import Sequence

import numpy as np

from fsrank._runtime.arrays import Mask
from fsrank._runtime.numerics import is_whole
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.blocks import (
    ALL_COLUMNS,
    Blocks,
    are_quantities,
    block_question,
    find_blocks,
    names_a_quantity,
    take_block,
)
from fsrank.io.tables.labels import find_field, label_candidates, tidied
from fsrank.io.tables.layout import drop_empty, mark_undetected_cycles, separate_text
from fsrank.io.tables.long_tables import pivoted
from fsrank.io.tables.orientation import likely_samples
from fsrank.io.tables.scales import differ_in_scale, off_scale
from fsrank.io.tables.table import Table

_MOST_CODES = 3


def interpret(
    table: Table, options: InputOptions, *, header_is_certain: bool = False, n_ids: int = 0
) -> Table:
    """From a header and cells to a matrix with names. `n_ids` columns are known to be ids."""
    drop_empty(table)
    mark_undetected_cycles(table)
    if (wide := pivoted(table, options)) is not None:
        return wide
    separate_text(table, options, header_is_certain=header_is_certain, n_ids=n_ids)
    if options.layer not in (None, "", ALL_COLUMNS):
        take_block(table, str(options.layer))
    table.is_guessed = not options.layer
    if table.is_guessed and options.sheet and not options.drop:
        # Joining the sheet would fail first, and say less.
        samples, by_evidence = likely_samples(table)
        if samples is table.columns and (by_evidence or len(table.values) >= 1000):
            blocks = find_blocks(samples)
            if are_quantities(blocks):
                raise block_question(samples, blocks)
    return table


def check_samples(table: Table, options: InputOptions, known: Sequence[str] = ()) -> None:
    """Ask about rows that may be no samples, once all that evidently is none is set aside."""
    if not table.is_guessed or not table.columns.kept.any():
        return
    rows = table.rows
    is_described = _described(table, options)
    blocks = find_blocks(rows)
    if blocks and _are_measurements(table, blocks, is_described):
        raise block_question(rows, blocks)
    if known:
        return  # a model scores each row by itself, so a stray one harms no other
    confirmed = {row for name in options.keep for row in rows.called(name)}
    # A first row of codes may be the classes of the columns, which the help on labels suggests.
    first = int(rows.kept.argmax())
    codes = np.unique(table.T.numbers(first))
    if rows.word == "row" and len(codes) <= _MOST_CODES and is_whole(codes):
        confirmed.add(first)
    odd = [row for row in off_scale(table) if not is_described[row] and row not in confirmed]
    if not odd:
        return
    found = listing(map(rows.name, odd), 20)
    if not is_described[rows.kept].any():
        given = ",".join(f'"{name}"' if "," in name else name for name in map(rows.name, odd[:20]))
        raise InputError(
            f"Are these {rows.word}s samples: {found}? Their values are on a wholly different "
            f"scale from the others'. If they are not, give --drop '{given}'; if they are, name "
            f"them with --keep. If the {rows.word}s are features, --label or --sheet settles that."
        )
    for row in odd:
        table.T.set_aside(row, "unlabelled, and on another scale")
    table.notes.append(
        f"Left out {found}: unlabelled, and on a wholly different scale from the samples. "
        "--keep makes them samples."
    )


def _described(table: Table, options: InputOptions) -> Mask:
    """The rows that are samples by the user's word: they are in the sheet, or have a class."""
    rows = table.rows
    found = np.full(len(rows.kept), bool(table.sheet_fields))
    found[table.not_in_sheet] = False
    fields = {name: texts[rows.kept] for name, texts in rows.fields.items()}
    named = [find_field(fields, name) for name in options.field_names]
    called_so = [name for name in fields if names.is_named(name, names.LABEL)]
    for name in list(filter(None, named)) or called_so or label_candidates(fields):
        found |= tidied(rows.fields[name])[0].astype(bool)
    return found


def _are_measurements(table: Table, blocks: Blocks, is_described: Mask) -> bool:
    """Groups, visits and cohorts give names in blocks too: `P1_before` and `P1_after`."""
    if are_quantities(blocks):
        return True
    groups = [list(block.values()) for block in blocks.values()]
    are_numbered = all(sample.isdecimal() for block in blocks.values() for sample in block)
    # Cohorts may number their samples alike, but they share no subjects.
    are_cohorts = all(is_described[group].all() for group in groups) and not any(
        set(texts[groups[0]]) & set(texts[groups[1]]) - {None}
        for name, texts in table.rows.fields.items()
        if names.is_named(name, names.SUBJECT)
    )
    is_suspect = not (are_numbered or are_cohorts) or any(map(names_a_quantity, blocks))
    return is_suspect and differ_in_scale(table, groups)
