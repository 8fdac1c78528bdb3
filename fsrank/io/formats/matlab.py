"""MATLAB's .mat: the largest matrix, and the vectors that are as long as one of its sides."""

from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.formats.registry import library_errors
from fsrank.io.limits import check_size
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import as_text
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Axis, Table


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("a MATLAB file"):
        variables = dict(_variables(path))
    matrices = {name: each for name, each in variables.items() if _is_matrix(each)}
    if not matrices:
        raise InputError(
            f"No variable is a matrix of numbers (there are: {listing(variables) or 'none'}). "
            "Save one as X, and its classes as Y."
        )
    largest = max(matrices, key=lambda name: matrices[name].size)
    values = matrices.pop(largest).astype(np.float64, copy=False)
    table = Table("MATLAB", values, Axis("row", len(values)), Axis("column", values.shape[1]))
    table.usual_samples = table.rows
    unused = [
        name for name, each in variables.items() if name != largest and not _add(table, name, each)
    ]
    if unused:
        table.notes.append(f"Read the matrix {largest}, and could not use {listing(unused)}.")
    sides = [side for side in (table, table.T) if any(map(_is_label, side.rows.fields))]
    if len(sides) == 1:
        table.samples = sides[0].rows
    for side in (table, table.T):
        if field := best_names(side.rows, among=_text_fields(side.rows, variables)):
            name_rows(side, field)
    return table


def _variables(path: Path) -> Iterator[tuple[str, Any]]:
    with path.open("rb") as file:
        if scipy.io.matlab.matfile_version(file)[0] == 2:
            yield from _hdf5_variables(path)
            return
        shapes = [shape for _, shape, _ in scipy.io.whosmat(file)]
        _check_shapes(shapes)
        file.seek(0)
        yield from _flattened(scipy.io.loadmat(file, simplify_cells=True))


def _check_shapes(shapes: list[tuple[int, ...]]) -> None:
    for shape in shapes:
        check_size(shape[0], prod(shape[1:]))


def _flattened(variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flattened(value)
        elif scipy.sparse.issparse(value):
            check_size(*value.shape)
            yield name, np.squeeze(value.toarray())
        elif not name.startswith("__"):
            yield name, np.asarray(value, dtype=object if isinstance(value, list) else None)


def _hdf5_variables(path: Path) -> Iterator[tuple[str, Any]]:
    """Version 7.3 is HDF5, with each array transposed and each string a row of code points."""
    import h5py

    def as_string(codes: Any) -> str:
        return "".join(map(chr, np.ravel(codes))).strip("\0")

    with h5py.File(path) as file:
        arrays = {name: each for name, each in file.items() if isinstance(each, h5py.Dataset)}
        _check_shapes([array.shape for array in arrays.values()])
        for name, array in arrays.items():
            value, kind = array[()].T, array.attrs.get("MATLAB_class")
            if kind == b"cell":
                cells = [file[reference] for reference in value.ravel()]
                are_strings = all(cell.attrs.get("MATLAB_class") == b"char" for cell in cells)
                value = np.array([as_string(cell[()]) for cell in cells] if are_strings else [])
            elif kind == b"char":
                value = np.array([as_string(row) for row in value])
            yield name, np.squeeze(value)


def _is_matrix(value: Any) -> bool:
    return value.ndim == 2 and value.dtype.kind in "biuf"


def _is_label(name: str) -> bool:
    return names.is_named(name, names.LABEL)


def _add(table: Table, name: str, value: Any) -> bool:
    """Make a vector a field of the side that is as long, and say whether there is one."""
    if _is_matrix(value) and _is_label(name) and np.isin(value, (0, 1)).all():
        value = next(
            (np.argmax(v, axis=1) + 1 for v in (value, value.T) if (v.sum(1) == 1).all()), value
        )
    sides = [table.rows, table.columns]
    if names.is_named(name, names.FEATURE_ID):
        sides.reverse()
    for axis in sides:
        if value.shape == axis.kept.shape:
            axis.add_field(name, [as_text(cell) if np.size(cell) == 1 else None for cell in value])
            return True
    return False


def _text_fields(axis: Axis, variables: dict[str, Any]) -> list[str]:
    return [name for name in axis.fields if variables[name].dtype.kind in "OUS"]
