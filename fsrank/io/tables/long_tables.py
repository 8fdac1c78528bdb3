"""Recognising a long table: a line for each sample and feature.

A wide table of subjects at several visits also has two columns that cross. So a table is long only
if one column holds the values, or if the names say that it is.
"""

import re
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Integers
from fsrank._runtime.numerics import is_whole
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, counted, listing
from fsrank.io.limits import MOST_LONG_COLUMNS
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.blocks import ALL_COLUMNS
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import counts_rows
from fsrank.io.tables.pivoting import Key, pivot
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import is_named

_FEATURE = re.compile(
    rf"{names.FEATURE_ID.pattern}|(variable|assay|(bio)?marker|target|detector|species|genus"
    r"|cytokine|molecule|parameter|measure|precursor|proteingroup)(ids?|names?)?|uniprot(id)?|mz"
    r"|.*(protein|gene)(accessions?|groups?|ids?|names?)"
)
_SAMPLE = re.compile(
    rf"{names.SAMPLE_ID.pattern}|{names.SUBJECT.pattern}|run|file|id|.+(file|sample)(id|name)"
)
_VALUE = re.compile(
    r"(log|raw|read|rel|relative|norm|normali[sz]ed|peak|gene|delta|d)?\d*(values?|counts?|reads"
    r"|expr|expression|abundance|intensity|conc|concentration|area|quantity|signal|level|tpm|fpkm"
    r"|rpkm|cpm|npx|ct|cq|beta|measurement|amount|result|freq)"
)
_DESIGN = (names.CLINICAL, names.BATCH, names.LABEL)
_OCCASION = re.compile(r"days?|weeks?|months?|hours?|(bio|tech)(logical|nical)?rep(licate)?")
_MOST_KEYS = 12
_MOST_QUANTITIES = 10
_LINES_SAMPLED = 2000


@dataclass(frozen=True)
class _Column:
    """A column whose texts repeat, and so may name the samples or the features."""

    at: int
    name: str
    key: Key
    names_features: bool

    @property
    def names_samples(self) -> bool:
        return is_named(self.name, _SAMPLE)

    @property
    def size(self) -> int:
        return len(self.key.names)


def pivoted(table: Table, options: InputOptions) -> Table | None:
    """A long table as samples by features, or None for any other."""
    if table.columns.kept.sum() > MOST_LONG_COLUMNS or options.layer == ALL_COLUMNS:
        return None
    keys, numeric = _keys_and_numbers(table, options)
    if not numeric or (crossing := _crossing(keys, options)) is None:
        return None
    sample, feature = crossing
    samples, features = _completed(sample, feature, keys)
    quantities = [
        at
        for at in numeric
        if at not in {column.at for column in (*samples, *features)}
        and not any(_is_constant(table, at, side) for side in (samples, features))
    ] or ([] if len(numeric) > 1 else numeric)
    value = _value_column(table, quantities, sample, feature, options)
    if value is None:
        return None
    sides = [each.at for each in samples], [each.at for each in features]
    wide = pivot(table, *sides, value, {each.at: each.key for each in keys})
    if len(samples) > 1:
        wide.subject = sample.name
    if not (sample.names_samples or feature.names_features):
        wide.samples = None
    n_absent = wide.values.size - _n_combinations([*samples, *features])
    wide.notes.append(
        f"Read a long table: a line for each {' and '.join(repr(each.name) for each in samples)} "
        f"and {' and '.join(repr(each.name) for each in features)}, with the values in "
        f"{table.columns.name(value)!r}."
        + (
            f" Took {counted(n_absent, 'pair')} with no line as missing, not zero."
            if n_absent
            else ""
        )
    )
    return wide


def _keys_and_numbers(table: Table, options: InputOptions) -> tuple[list[_Column], list[int]]:
    """The columns that could be keys, and those that could be the values."""
    lines = np.flatnonzero(table.rows.kept)
    some = lines[:: max(1, len(lines) // _LINES_SAMPLED)]
    words = table.cells.filter("is_word", pl.col("row").is_in(some.tolist()))
    n_words = np.bincount(words["column"].to_numpy(), minlength=table.values.shape[1])
    possible, numeric = [], []
    for at in np.flatnonzero(table.columns.kept).tolist():
        name, values = table.columns.name(at), table.values[some, at]
        values = values[~np.isnan(values)]
        is_named_key = is_named(name, _SAMPLE, _FEATURE, _OCCASION, *_DESIGN)
        # A column called y or response holds classes only if its numbers are whole.
        is_response = is_named(name, names.LABEL) and not is_whole(values)
        is_value = len(values) > n_words[at] and (is_response or not is_named_key)
        if name == options.layer or is_value:
            is_numbering = bool(np.all(values[1:] > values[:-1])) and counts_rows(
                table.numbers(at), 6
            )
            if not is_numbering and find_field(options.drop, name) is None:
                numeric.append(at)
            # Numbered samples and features, as R's melt leaves them.
            if table.columns.kept.sum() <= 4 and is_whole(values) and not is_named(name, _VALUE):
                possible.append(at)
        elif not is_named(name, names.FEATURE_ANNOTATION) or is_named(name, _FEATURE):
            possible.append(at)
    if len(possible) < 2:
        return [], []
    possible.sort(key=lambda at: not is_named(table.columns.name(at), _SAMPLE, _FEATURE))
    keys: list[_Column] = []
    for at in possible:
        if len(keys) == _MOST_KEYS:
            break
        key, name = Key.of_columns(table, [at]), table.columns.name(at)
        if 2 <= len(key.names) <= len(lines) / 1.5:
            like_features = all(map(names.LIKE_A_FEATURE.match, key.names[:5]))
            keys.append(_Column(at, name, key, is_named(name, _FEATURE) or like_features))
    return keys, numeric


def _crossing(keys: list[_Column], options: InputOptions) -> tuple[_Column, _Column] | None:
    """The columns of samples and of features: the best named, then those that tell most apart."""
    best, best_fit = None, (0, 0, 0, 0)
    for sample, feature in permutations(keys, 2):
        n_lines, n_named = len(sample.key.codes), sample.names_samples + feature.names_features
        if n_named < best_fit[0] or (n_named < 2 and sample.size * feature.size < 0.9 * n_lines):
            continue
        describes_samples = is_named(feature.name, _OCCASION, *_DESIGN) or feature.names_samples
        if find_field(options.field_names, feature.name) or (
            describes_samples and not feature.names_features
        ):
            continue
        n_pairs = _n_combinations([sample, feature])
        is_grid = n_pairs >= max(0.9 * n_lines, 0.1 * sample.size * feature.size)
        is_grid &= not is_named(sample.name, _OCCASION, *_DESIGN)
        if n_pairs >= 1.5 * max(sample.size, feature.size) and (is_grid or n_named == 2):
            fit = (n_named, n_pairs, is_named(sample.name, names.SAMPLE_ID), feature.size)
            if fit > best_fit:
                best, best_fit = (sample, feature), fit
    return best


def _completed(
    sample: _Column, feature: _Column, keys: list[_Column]
) -> tuple[list[_Column], list[_Column]]:
    """Where pairs repeat, add the columns that tell them apart, such as the visit."""
    samples, features = [sample], [feature]
    n_lines, n_pairs = len(sample.key.codes), _n_combinations([sample, feature])
    for column in sorted(keys, key=lambda each: not is_named(each.name, _OCCASION, *_DESIGN)):
        if n_pairs == n_lines:
            break
        n_finer = _n_combinations([*samples, *features, column])
        growth, side = min(
            (
                (_n_combinations([*side, column]) / _n_combinations(side), side)
                for side in (samples, features)
            ),
            key=lambda pair: pair[0],
        )
        # A column that belongs to neither side, such as a well or a flag, would leave many gaps.
        is_design = is_named(column.name, _OCCASION, *_DESIGN)
        if n_finer > n_pairs and growth <= (2 if is_design else 1.2) * n_finer / n_pairs:
            (samples if is_design else side).append(column)
            n_pairs = n_finer
    return samples, features


def _combined(columns: list[_Column]) -> Integers:
    codes = columns[0].key.codes
    for column in columns[1:]:
        codes = pl.Series(codes * column.size + column.key.codes).rank("dense").to_numpy()
        codes = codes.astype(np.int64)
    return codes


def _n_combinations(columns: list[_Column]) -> int:
    *others, last = columns
    if not others:
        return last.size
    return pl.Series(_combined(others) * last.size + last.key.codes).n_unique()


def _is_constant(table: Table, column: int, within: list[_Column]) -> bool:
    values = table.values[table.rows.kept, column]
    filled = ~np.isnan(values)
    codes, values = _combined(within)[filled], values[filled]
    found = np.empty(codes.max(initial=0) + 1)
    found[codes] = values
    return bool((found[codes] == values).all())


def _value_column(
    table: Table, quantities: list[int], sample: _Column, feature: _Column, options: InputOptions
) -> int | None:
    found = {table.columns.name(at): at for at in quantities}
    if options.layer and (chosen := find_field(found, options.layer)):
        return found[chosen]
    if len(found) == 1 and not options.layer:
        return quantities[0]
    named = [name for name in found if is_named(name, _VALUE)]
    n_signs = sample.names_samples + feature.names_features + bool(named)
    if not found or len(found) > _MOST_QUANTITIES * (n_signs - 1):
        return None
    if len(named) == 1 and feature.names_features and not options.layer:
        return found[named[0]]
    raise InputError(
        f"The table has a line for each {sample.name!r} and {feature.name!r}. Which column holds "
        f"the values: {listing(found, 20)}? Name it with --layer. If each line is a sample of its "
        f"own, give --layer {ALL_COLUMNS}."
    )
