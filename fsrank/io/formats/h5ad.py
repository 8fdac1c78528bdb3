"""AnnData, in an .h5ad file or in memory: X, a layer or raw, with obs and var."""

import warnings
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np

from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.formats.registry import library_errors
from fsrank.io.limits import check_size
from fsrank.io.tables.cells import as_text
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.table import Axis, Table


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("AnnData"), warnings.catch_warnings(), h5py.File(path) as file:
        # AnnData warns of old encodings and of repeated names, and both are dealt with here.
        warnings.simplefilter("ignore")
        if "obs" not in file or "var" not in file:
            raise InputError(
                "This HDF5 file lacks AnnData's X, obs or var. Put the matrix in X, and save it "
                "with write_h5ad."
            )
        places = {name: f"layers/{name}" for name in file.get("layers", ())}
        places = {"X": "X"} | places | ({} if "raw" in places else {"raw": "raw/X"})
        places = {name: place for name, place in places.items() if place in file}
        if "encoding-type" not in file.attrs:
            for place in places.values():
                _check_size(file[place])
            return anndata_table(anndata.read_h5ad(path), options)
        # The other matrices and the graphs can be many times the size of the one that is wanted.
        layer = _chosen(list(places), options)
        _check_size(file[places[layer]])
        parts = (places[layer], "obs", "raw/var" if places[layer] == "raw/X" else "var")
        X, obs, var = (anndata.io.read_elem(file[part]) for part in parts)
        return _table(X, obs, var, layer, list(places))


def anndata_table(data: Any, options: InputOptions) -> Table:
    """The table of an AnnData in memory, which is left as it is."""
    holders = {"X": data} if data.X is not None else {}
    holders |= {name: None for name in data.layers if name is not None}
    if data.raw is not None:
        holders.setdefault("raw", data.raw)
    layer = _chosen(list(holders), options)
    holder = holders[layer]
    X, var = (data.layers[layer], data.var) if holder is None else (holder.X, holder.var)
    check_size(*X.shape)
    X = X.to_memory() if hasattr(X, "to_memory") else X
    return _table(X, data.obs, var, layer, list(holders))


def _check_size(X: Any) -> None:
    shape = X.attrs.get("shape", X.attrs.get("h5sparse_shape", getattr(X, "shape", None)))
    check_size(int(shape[0]), int(shape[1]))


def _chosen(layers: list[str], options: InputOptions) -> str:
    if not layers:
        raise InputError("This AnnData has no matrix. Put it in X.")
    layer = find_field(layers, options.layer or "X")
    if layer is None:
        lacking = f"no layer {options.layer!r}" if options.layer else "no X"
        raise InputError(f"This AnnData has {lacking}. Choose with --layer: {listing(layers, 20)}.")
    return layer


def _table(X: Any, obs: Any, var: Any, layer: str, layers: list[str]) -> Table:
    if X.shape != (len(obs), len(var)):
        raise InputError(f"{layer} is {X.shape}, but obs has {len(obs)} rows and var {len(var)}.")
    values = np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=np.float64)
    table = Table("AnnData", values, _axis("row", obs), _axis("column", var))
    table.usual_samples = table.rows
    if layer == "X" and (others := listing(map(repr, layers[1:]), 20)):
        table.notes.append(
            "X has negative values, so it may have been scaled over all samples, which hides what "
            f"was measured. The file also holds {others}: read one with --layer."
            if (values < 0).any()
            else f"Read X. The file also holds {others}: read one with --layer."
        )
    return table


def _axis(word: str, frame: Any) -> Axis:
    axis = Axis(word, len(frame), [as_text(name) or "" for name in frame.index])
    for name, column in frame.items():
        axis.add_field(str(name), [as_text(value) for value in column.tolist()])
    return axis
