"""AnnData's .h5ad, dense or sparse: X, with obs and var."""

import warnings
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.formats.registry import library_errors
from fsrank.io.limits import check_size
from fsrank.io.tables.cells import as_text
from fsrank.io.tables.table import Axis, Table


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("AnnData"), warnings.catch_warnings():
        # AnnData warns of old encodings and of repeated names, and both are dealt with here.
        warnings.simplefilter("ignore")
        X, obs, var = _parts(path)
        if X.shape != (len(obs), len(var)):
            raise InputError(f"X is {X.shape}, but obs has {len(obs)} rows and var {len(var)}.")
        values = X.astype(np.float64, copy=False)
        values = values.toarray() if hasattr(values, "toarray") else values
    table = Table("AnnData", values, _axis("row", obs), _axis("column", var))
    table.usual_samples = table.rows
    return table


def _parts(path: Path) -> tuple[Any, Any, Any]:
    with h5py.File(path) as file:
        if any(part not in file for part in ("X", "obs", "var")):
            raise InputError(
                "This HDF5 file lacks AnnData's X, obs or var. Put the matrix in X, and save it "
                "with write_h5ad."
            )
        X = file["X"]
        shape = X.attrs.get("shape", X.attrs.get("h5sparse_shape", getattr(X, "shape", None)))
        check_size(int(shape[0]), int(shape[1]))
        if "encoding-type" in file.attrs:
            # The layers, the raw counts and the graphs can be many times the size of X.
            X, obs, var = (anndata.io.read_elem(file[part]) for part in ("X", "obs", "var"))
            return X, obs, var
    data = anndata.read_h5ad(path)
    return data.X, data.obs, data.var


def _axis(word: str, frame: Any) -> Axis:
    axis = Axis(word, len(frame), [as_text(name) or "" for name in frame.index])
    for name, column in frame.items():
        axis.add_field(str(name), [as_text(value) for value in column.tolist()])
    return axis
