"""Matrices and curves as files beside the database, which stays small and quick to publish.

A file is named by its content and never changes, so its name also proves that it is whole.
"""

import hashlib
import io
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime import durable
from fsrank._runtime.archives import read_archive, write_archive
from fsrank.data.dataset import Dataset, Roles, names_frame
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.model_selection.protocols import Pair, Protocol
from fsrank.model_selection.result import Evaluation
from fsrank.repository.store.forms import as_fields, options_form, roles_form
from fsrank.repository.store.layout import Layout

FORMAT = 2


class DamagedFile(InputError):
    """A stored file that a run can make again from what it came from."""


def save_dataset(layout: Layout, data: Dataset) -> str:
    """With every sample, so that `prepare` makes the same problem of it again."""
    options, roles = options_form(data.options), roles_form(data.roles)
    arrays = {"X": data.X, "obs": frame_bytes(data.obs), "var": frame_bytes(data.var)}
    if data.censored is not None:
        arrays["censored"] = data.censored
    return save_archive(layout, {"roles": roles, "options": options, "notes": data.notes}, arrays)


def load_dataset(layout: Layout, file: str, name: str) -> Dataset:
    header, arrays = load_archive(layout, file)
    if "obs" not in arrays:
        return _dataset_of_format_1(header, arrays, name)
    return Dataset(
        X=arrays["X"],
        obs=pl.read_parquet(arrays["obs"].tobytes()),
        var=pl.read_parquet(arrays["var"].tobytes()),
        roles=Roles(**as_fields(header["roles"])),
        name=name,
        notes=tuple(header["notes"]),
        censored=arrays.get("censored"),
        options=InputOptions(**as_fields(header["options"])),
    )


def save_evaluation(layout: Layout, evaluation: Evaluation) -> str:
    header = {"seed": evaluation.seed, "pairs": evaluation.pairs, "metrics": [*evaluation.curves]}
    return save_archive(layout, header, {"sizes": evaluation.sizes, **evaluation.curves})


def load_evaluation(layout: Layout, file: str, protocol: Protocol) -> Evaluation:
    header, arrays = load_archive(layout, file)
    return Evaluation(
        protocol=protocol,
        seed=header["seed"],
        pairs=tuple(Pair(*pair) for pair in header["pairs"]),
        sizes=arrays["sizes"],
        curves={metric: arrays[metric] for metric in header["metrics"]},
    )


def save_bytes(layout: Layout, content: bytes, ending: str) -> str:
    """A file of another kind than an archive, such as a model or a Parquet table."""
    file = hashlib.sha256(content).hexdigest()[:32] + ending
    with durable.replacing(layout.arrays / file) as partial:
        partial.write_bytes(content)
    return file


def load_bytes(layout: Layout, file: str) -> bytes:
    with suppress(FileNotFoundError):
        content = (layout.arrays / file).read_bytes()
        if file.startswith(hashlib.sha256(content).hexdigest()[:32]):
            return content
    raise DamagedFile(f"{layout.arrays / file} is missing or damaged. Run `fsrank sync`.")


def is_whole(layout: Layout, file: str) -> bool:
    with suppress(DamagedFile):
        return bool((load_archive if file.endswith(".npz") else load_bytes)(layout, file))
    return False


def _dataset_of_format_1(header: dict[str, Any], arrays: dict[str, Any], name: str) -> Dataset:
    obs, var = names_frame("sample", header["samples"]), names_frame("feature", header["features"])
    options = InputOptions(kind=header["kind"], study=header["study"])
    data = Dataset(arrays["X"], obs, var, name=name, options=options)
    data = data.with_role("label", np.array(header["classes"], dtype=object)[arrays["y"]])
    if len(set(groups := arrays["groups"])) < len(groups):
        data = data.with_role("subject", groups.astype(str).astype(object))
    if header["batches"]:
        data = data.with_role("batch", np.array(header["batches"], dtype=object))
    return data


def frame_bytes(frame: pl.DataFrame) -> Any:
    frame.write_parquet(content := io.BytesIO())
    return np.frombuffer(content.getvalue(), np.uint8)


def content_name(header: Mapping[str, Any], arrays: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for array in arrays.values():
        digest.update(np.ascontiguousarray(array).data)
    return f"{digest.hexdigest()[:32]}.npz"


def save_archive(layout: Layout, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> str:
    file = content_name(header, arrays)
    with durable.replacing(layout.arrays / file) as partial, partial.open("wb") as archive:
        write_archive(archive, {"format": FORMAT, **header}, arrays, compress=False)
    return file


def load_archive(layout: Layout, file: str) -> tuple[dict[str, Any], dict[str, Any]]:
    path = layout.arrays / file
    try:
        header, arrays = read_archive(path)
        del header["format"]
        if content_name(header, arrays) == file:
            return header, arrays
    except MemoryError, PermissionError:
        raise
    except Exception:  # damage in an archive's own headers raises errors of every sort
        pass
    with suppress(OSError):
        os.utime(path)  # so that `discard_damaged` looks at it
    raise DamagedFile(
        f"{path} is missing or damaged. fsrank makes it again if it still finds the dataset's "
        "file. Otherwise restore it from a backup, or add the dataset again."
    )
