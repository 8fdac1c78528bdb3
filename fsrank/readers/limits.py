"""The largest input that fsrank takes."""

from fsrank.errors import InputError

MOST_SAMPLES = 20_000
MOST_FEATURES = 2_000_000
MOST_CELLS = 250_000_000
MOST_CLASSES = 100


def check_shape(n_samples: int, n_features: int) -> None:
    if n_samples > MOST_SAMPLES:
        raise InputError(
            f"There are {n_samples:,} samples, and the limit is {MOST_SAMPLES:,}. Use a subset, "
            "or sum single cells to one sample for each subject."
        )
    if n_features > MOST_FEATURES:
        raise InputError(
            f"There are {n_features:,} features, and the limit is {MOST_FEATURES:,}. "
            "Filter them without looking at the labels, such as by variance."
        )
    check_size(n_samples, n_features)


def check_size(n_rows: int, n_columns: int) -> None:
    """Refuse a table that is too large whichever way round it stands."""
    # A table holds a few lines of names and annotation besides its matrix.
    if max(n_rows, n_columns) > MOST_FEATURES + 1000 or n_rows * n_columns > MOST_CELLS:
        raise InputError(
            f"The table has at least {n_rows:,} by {n_columns:,} cells, and the limit is "
            f"{MOST_SAMPLES:,} samples, {MOST_FEATURES:,} features and {MOST_CELLS:,} cells. "
            "Use fewer samples, or filter the features without looking at the labels."
        )


def check_classes(n_classes: int) -> None:
    if n_classes > MOST_CLASSES:
        raise InputError(
            f"The labels take {n_classes:,} different values, and the limit is {MOST_CLASSES} "
            "classes. If they are ids or measurements, give the classes as labels instead."
        )
