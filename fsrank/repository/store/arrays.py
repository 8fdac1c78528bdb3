"""Matrices and curves as files beside the database, which stays small and quick to publish.

A file is named by its content and never changes.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from fsrank._runtime import durable
from fsrank._runtime.archives import DAMAGED, read_archive, write_archive
from fsrank.data.dataset import Dataset, names_frame
from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError
from fsrank.model_selection.protocols import Pair, Protocol
from fsrank.model_selection.result import Evaluation
from fsrank.repository.store.layout import Layout

FORMAT = 1


def problem_file(problem: Problem) -> str:
    """The name of a problem's file, and so its identity."""
    return _name(*_problem_parts(problem))


def save_problem(layout: Layout, problem: Problem) -> str:
    return _save(layout, *_problem_parts(problem))


def load_problem(layout: Layout, file: str, name: str) -> Problem:
    header, arrays = _load(layout, file)
    data = Dataset(
        arrays["X"],
        names_frame("sample", header["samples"]),
        names_frame("feature", header["features"]),
        name=name,
        options=InputOptions(kind=header["kind"], study=header["study"]),
    )
    data = data.with_role("label", np.array(header["classes"], dtype=object)[arrays["y"]])
    data = data.with_role("subject", arrays["groups"].astype(str).astype(object))
    if header["batches"]:
        data = data.with_role("batch", np.array(header["batches"], dtype=object))
    return prepare(data, header["classes"])


def save_evaluation(layout: Layout, evaluation: Evaluation) -> str:
    header = {"seed": evaluation.seed, "pairs": evaluation.pairs, "metrics": [*evaluation.curves]}
    return _save(layout, header, {"sizes": evaluation.sizes, **evaluation.curves})


def load_evaluation(layout: Layout, file: str, protocol: Protocol) -> Evaluation:
    header, arrays = _load(layout, file)
    return Evaluation(
        protocol=protocol,
        seed=header["seed"],
        pairs=tuple(Pair(*pair) for pair in header["pairs"]),
        sizes=arrays["sizes"],
        curves={metric: arrays[metric] for metric in header["metrics"]},
    )


def save_model(layout: Layout, model: bytes) -> str:
    file = f"{hashlib.sha256(model).hexdigest()[:32]}.model"
    with durable.replacing(layout.arrays / file) as partial:
        partial.write_bytes(model)
    return file


def _problem_parts(problem: Problem) -> tuple[dict[str, Any], dict[str, Any]]:
    header = {
        "classes": problem.classes,
        "samples": problem.samples,
        "features": problem.features,
        "kind": problem.kind,
        "batches": None if problem.batches is None else problem.batches.tolist(),
        "study": problem.study,
    }
    return header, {"X": problem.X, "y": problem.y, "groups": problem.groups}


def _name(header: Mapping[str, Any], arrays: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for array in arrays.values():
        digest.update(np.ascontiguousarray(array).data)
    return f"{digest.hexdigest()[:32]}.npz"


def _save(layout: Layout, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> str:
    file = _name(header, arrays)
    with durable.replacing(layout.arrays / file) as partial, partial.open("wb") as archive:
        write_archive(archive, {"format": FORMAT, **header}, arrays, compress=False)
    return file


def _load(layout: Layout, file: str) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        return read_archive(layout.arrays / file)
    except (FileNotFoundError, *DAMAGED) as fault:
        raise InputError(
            f"{layout.arrays / file} is missing or damaged. Restore it from a backup and run "
            "`fsrank sync --retry`, or remove the dataset and add it again."
        ) from fault
