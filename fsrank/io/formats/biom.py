"""BIOM, as JSON (version 1) or HDF5 (version 2), and a QIIME 2 artifact that holds one.

Its rows are the features and its columns the samples, each with an id and any metadata. A cell
that is not listed is zero.
"""

import json
import zipfile
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.formats.registry import library_errors
from fsrank.io.limits import check_shape, check_text_cells, check_text_size
from fsrank.io.tables.cells import as_text
from fsrank.io.tables.table import Axis, Table
from fsrank.io.text import lines as text


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("BIOM"):
        if h5py.is_hdf5(path):
            return _from_hdf5(path, "BIOM")
        if _is_zip(path):
            return _from_hdf5(_in_artifact(path), "QIIME 2 artifact")
        return _from_json(json.loads("".join(text.lines(path))))


def is_biom(path: Path) -> bool:
    """Whether an HDF5 file is BIOM."""
    with library_errors("AnnData or BIOM"), h5py.File(path) as file:
        return "observation" in file and "sample" in file


def _is_zip(path: Path) -> bool:
    """By its start, since one that is cut short has lost the list at its end."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _in_artifact(path: Path) -> BytesIO:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.filename.split("/")[1:] == ["data", "feature-table.biom"]:
                check_text_size(member.file_size, n_cells=0)
                return BytesIO(archive.read(member))
    raise InputError("This QIIME 2 file holds no feature table. Give the table's .qza file.")


def _from_json(biom: dict[str, Any]) -> Table:
    if lacking := [key for key in ("rows", "columns", "data") if key not in biom]:
        raise InputError(f"This JSON file is not a BIOM table: it has no {lacking[0]!r}.")
    shape = len(biom["rows"]), len(biom["columns"])
    check_shape(shape[1], shape[0])
    if list(biom.get("shape", shape)) != list(shape):
        raise _damaged()
    data: Floats = np.array(biom["data"], dtype=np.float64)
    if biom.get("matrix_type") == "dense":
        if data.shape != shape:
            raise _damaged()
        values = data
    else:
        rows, columns, listed = data.reshape(len(data), 3).T
        values = _dense(shape, rows, columns, listed)
    return _table(
        "BIOM", values, _json_axis("row", biom["rows"]), _json_axis("column", biom["columns"])
    )


def _json_axis(word: str, entries: list[dict[str, Any]]) -> Axis:
    axis = _axis(word, [entry["id"] for entry in entries])
    described = [entry.get("metadata") or {} for entry in entries]
    described = [each if isinstance(each, dict) else {"metadata": each} for each in described]
    keys = dict.fromkeys(key for each in described for key in each)
    check_text_cells(len(keys) * len(entries))
    for key in keys:
        axis.add_field(key, [_cell(each.get(key)) for each in described])
    return axis


def _from_hdf5(source: Path | BytesIO, format: str) -> Table:
    with h5py.File(source) as file:
        features, samples = file["observation"], file["sample"]
        shape = len(features["ids"]), len(samples["ids"])
        check_shape(shape[1], shape[0])
        parts = [features["matrix"][name] for name in ("indptr", "indices", "data")]
        if parts[0].size != shape[0] + 1 or max(part.size for part in parts[1:]) > np.prod(shape):
            raise _damaged()
        starts, columns, listed = (part[:] for part in parts)
        counts = np.diff(starts.astype(np.int64))
        if counts.sum() != len(listed) or np.any(counts < 0):
            raise _damaged()
        values = _dense(shape, np.repeat(np.arange(shape[0]), counts), columns, listed)
        return _table(format, values, _hdf5_axis("row", features), _hdf5_axis("column", samples))


def _hdf5_axis(word: str, group: Any) -> Axis:
    parts = {"": group["ids"], **group.get("metadata", {})}
    check_text_cells(sum(part.size for part in parts.values()))
    check_text_size(sum(part.nbytes for part in parts.values()), n_cells=0)
    axis = _axis(word, parts.pop("")[:].tolist())
    for key, part in parts.items():
        if len(part) == len(axis.kept):
            axis.add_field(key, [_cell(value) for value in part[:].tolist()])
    return axis


def _dense(shape: tuple[int, int], rows: Any, columns: Any, listed: Floats) -> Floats:
    for places, size in zip((rows, columns), shape, strict=True):
        if len(places) != len(listed) or not np.all((places >= 0) & (places < size)):
            raise _damaged()
    values = np.zeros(shape, order="F")
    values[rows.astype(np.intp), columns.astype(np.intp)] = listed
    return values


def _damaged() -> InputError:
    return InputError("This BIOM table's values do not fit its ids: it is damaged. Get it again.")


def _axis(word: str, ids: Sequence[object]) -> Axis:
    return Axis(word, len(ids), [as_text(name) or "" for name in ids])


def _cell(value: object) -> str | None:
    """A list, such as a lineage, is one text."""
    parts: Iterable[object] = value if isinstance(value, list) else [value]
    return "; ".join(filter(None, map(as_text, parts))) or None


def _table(format: str, values: Floats, features: Axis, samples: Axis) -> Table:
    return Table(format, values, features, samples, samples=samples)
