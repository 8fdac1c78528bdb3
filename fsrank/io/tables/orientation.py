"""Whether a table's samples are its rows or its columns."""

from collections.abc import Sequence

from fsrank.data.options import InputOptions
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.labels import could_be_classes, find_field
from fsrank.io.tables.table import Axis, Table
from fsrank.io.tables.vocabulary import is_named

# The weight of each kind of evidence. Names outweigh a column called "class", since a table of
# lipids or genes can have one too.
_CUSTOM, _NAMES, _LABELS, _HINT, _SLIGHT = 9, 5, 4, 2, 1


def settle_by_features(table: Table, known_features: Sequence[str]) -> None:
    """The features are on the axis that has more of the known ones."""
    if known_features and table.samples is None:
        known = set(known_features)
        in_rows, in_columns = (len(known.intersection(axis.names or ())) for axis in _axes(table))
        if in_rows != in_columns:
            table.samples = table.columns if in_rows > in_columns else table.rows


def with_samples_in_rows(table: Table, options: InputOptions) -> Table:
    """Go by what is already settled, else by the options, else by the table's own evidence."""
    named = (_axis_with_field(table, name) for name in options.field_names)
    samples = table.samples or next(filter(None, named), None)
    if samples is None:
        samples, by_evidence = likely_samples(table)
        n_samples = int(samples.kept.sum())
        n_features = int(table.rows.kept.sum() + table.columns.kept.sum()) - n_samples
        # Samples in rows, with names that say so, go without saying unless there are oddly many.
        if not by_evidence or samples is table.columns or n_samples > max(10 * n_features, 200):
            table.notes.append(
                f"Took the table's {samples.word}s ({n_samples:,}) as the samples, by its "
                f"{'names' if by_evidence else 'shape alone'}. --label or --sheet settles this."
            )
    return table if samples is table.rows else table.T


def _axis_with_field(table: Table, name: str) -> Axis | None:
    """The one axis that the named row or column describes."""
    for has_it in (_has_field, _has_line):
        found = [side.rows for side in (table, table.T) if has_it(side, name)]
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _has_field(table: Table, name: str) -> bool:
    return name != table.rows.title and find_field(table.rows.fields, name) is not None


def _has_line(table: Table, name: str) -> bool:
    return any(table.columns.kept[column] for column in table.columns.called(name))


def likely_samples(table: Table) -> tuple[Axis, bool]:
    """The axis that looks more like samples, and whether anything but its length says so."""
    lead = _evidence(table) - _evidence(table.T)
    n_rows, n_columns = (int(axis.kept.sum()) for axis in _axes(table))
    longer = max(n_rows, n_columns)
    by_shape = 1 if n_rows <= n_columns else -1
    is_lopsided = longer >= 1000 and longer >= 10 * min(n_rows, n_columns)
    total = lead + by_shape * (_HINT + 0.5 if is_lopsided else 0.5)
    return table.rows if total > 0 else table.columns, lead * total > 0


def _evidence(table: Table) -> int:
    """How much says that the rows are samples, less how much says that they are features."""
    rows, columns = table.rows, table.columns
    has_feature_ids = any(
        is_named(name, names.FEATURE_ID) for name in rows.fields if rows.word == "row"
    )
    described = [*rows.fields, *(columns.name(column) for column in _numeric_fields(table))]
    classes = [name for name, texts in rows.fields.items() if could_be_classes(texts[rows.kept])]
    labels = [name for name in described if is_named(name, names.LABEL) and name != rows.title]
    signs = [
        (_CUSTOM, table.usual_samples is rows),
        (_LABELS, bool(labels)),
        (_HINT if rows.word == "column" else _SLIGHT, bool(classes)),
        (_HINT, any(is_named(name, names.SUBJECT, names.BATCH) for name in described)),
        (_SLIGHT, any(is_named(name, names.SAMPLE_ID, names.CLINICAL) for name in described)),
        (_NAMES, rows.mostly_match(names.LIKE_A_SAMPLE)),
        (-_NAMES, rows.mostly_match(names.LIKE_A_FEATURE)),
        (-_NAMES - _HINT, has_feature_ids),
        (-_LABELS, any(is_named(name, names.FEATURE_ANNOTATION) for name in described)),
    ]
    return sum(weight for weight, is_there in signs if is_there)


def _numeric_fields(table: Table) -> list[int]:
    named = (names.LABEL, names.SUBJECT, names.BATCH, names.FEATURE_ANNOTATION)
    return [column for column in table.columns.named(*named) if table.columns.kept[column]]


def _axes(table: Table) -> tuple[Axis, Axis]:
    return table.rows, table.columns
