"""The largest input that fsrank takes."""

from fsrank.errors import InputError

MOST_SAMPLES = 20_000
MOST_FEATURES = 2_000_000
MOST_CELLS = 250_000_000
MOST_CLASSES = 100
MOST_LONG_LINES = 10_000_000
MOST_LONG_COLUMNS = 300
MOST_LINE_BYTES = 100_000_000
MOST_TEXT_CELLS = 20_000_000
MOST_SHEET_CELLS = 5_000_000
MOST_WORKBOOK_CELLS = 12_000_000
MOST_WORKBOOK_BYTES = 600_000_000

# Text may take this much, and so much more for each cell of its matrix.
_FREE_TEXT_BYTES = 250_000_000
_BYTES_A_CELL = 24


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


def check_size(n_rows: int, n_columns: int, *, may_be_long: bool = False) -> None:
    """Refuse a table that is too large whichever way round it stands."""
    if may_be_long and n_columns <= MOST_LONG_COLUMNS and n_rows * n_columns <= MOST_CELLS:
        if n_rows <= MOST_LONG_LINES + 1000:
            return
        raise InputError(
            f"The table is past the limit of {MOST_LONG_LINES:,} lines for a long table. "
            "Save it with a row for each feature and a column for each sample."
        )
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


def check_line(n_bytes: int) -> None:
    if n_bytes > MOST_LINE_BYTES:
        raise InputError(
            f"A line is longer than the limit of {MOST_LINE_BYTES // 10**6} MB. "
            "Check that the file is a table, with a line for each row."
        )


def check_text_size(n_bytes: int, n_cells: int) -> None:
    if n_bytes > _FREE_TEXT_BYTES + _BYTES_A_CELL * n_cells:
        raise InputError(
            f"The text runs past the limit of {_FREE_TEXT_BYTES // 10**6} MB plus {_BYTES_A_CELL} "
            "bytes a cell. Check that the file is a table of numbers, and remove long annotation."
        )


def check_sheet_size(n_cells: int) -> None:
    if n_cells > MOST_SHEET_CELLS:
        raise InputError(
            f"It is past the limit of {MOST_SHEET_CELLS:,} cells for a sample sheet. "
            "Check that the matrix and the sheet were not swapped."
        )


def check_text_cells(n_cells: int) -> None:
    if n_cells > MOST_TEXT_CELLS:
        raise InputError(
            f"The table has more than the limit of {MOST_TEXT_CELLS:,} cells of text. "
            "The values must be numbers: code genotypes and categories as such."
        )


def check_workbook_size(n_cells: int = 0, n_bytes: int = 0) -> None:
    if n_cells > MOST_WORKBOOK_CELLS or n_bytes > MOST_WORKBOOK_BYTES:
        raise InputError(
            f"The workbook is past the limit of {MOST_WORKBOOK_CELLS:,} cells, or "
            f"{MOST_WORKBOOK_BYTES // 10**6} MB unpacked. Delete any stray value far outside the "
            "table, or save the matrix as CSV."
        )
