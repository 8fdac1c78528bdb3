"""A model to keep, and its file: a NumPy archive of arrays and JSON, which holds no pickle."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import fsrank
from fsrank._runtime.archives import read_archive, write_archive
from fsrank._runtime.stored import decode, encode, stored
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.methods.classifiers.forest import Forests
from fsrank.models.ensemble import Ensemble, Fitted
from fsrank.models.reference import Reference, fit_reference

# A change to a stored form needs a new FORMAT, a migration, and a file in tests/models/released/.
FORMAT = 2
_MOST_BYTES = 2**31


@stored(
    "SavedModel",
    features="features",
    classes="classes",
    kind="kind",
    ensemble="ensemble",
    reference="reference",
    warning="warning",
)
@dataclass(frozen=True)
class SavedModel:
    features: tuple[str, ...]
    classes: tuple[str, ...]
    kind: Kind
    ensemble: Ensemble
    reference: Reference
    warning: str = ""
    """Shown with every prediction."""

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {}
        header = {"format": FORMAT, "fsrank": fsrank.__version__, "model": encode(self, arrays)}
        archive = io.BytesIO()
        write_archive(archive, header, arrays, compress=True)
        return archive.getvalue()


def saved_model(problem: Problem, fitted: Fitted, warning: str = "") -> SavedModel:
    measured = problem.with_features(fitted.columns)
    subjects = set([] if problem.subjects is None else problem.subjects) - {None}
    reference = fit_reference(measured.X, fitted.ensemble.preprocessor, subjects)
    features, classes = tuple(measured.features), tuple(problem.classes)
    return SavedModel(features, classes, problem.kind, fitted.ensemble, reference, warning)


def load_model(path: Path) -> SavedModel:
    if not path.is_file():
        raise InputError(f"There is no model file {path}. `fsrank analyze` writes model.fsrank.")
    try:
        with zipfile.ZipFile(path) as archive:
            _require(sum(entry.file_size for entry in archive.infolist()) < _MOST_BYTES)
        header, arrays = read_archive(path)
        if header["format"] > FORMAT:
            raise InputError(f"{path} needs fsrank {header['fsrank']} or later. Upgrade fsrank.")
        if header["format"] == 1:
            _from_format_1(header["model"]["fields"])
        model = decode(header["model"], arrays)
        _try_out(model)
    except InputError:
        raise
    except Exception as error:  # whatever a file of another kind, or a damaged one, sets off
        raise InputError(
            f"{path} is not an fsrank model, or is damaged. The model comes first: "
            "fsrank predict MODEL FILE."
        ) from error
    return model


def _from_format_1(model: dict[str, Any]) -> None:
    """Its preprocessor had three fixed parts, and the kind of data stood in the first."""
    preprocessor = model["ensemble"]["fields"]["preprocessor"]
    old = preprocessor["fields"]
    transform = old["transform"]["fields"]
    model["kind"] = transform["kind"] = transform["kind"]["kind"]
    steps = [old["transform"], {"part": "Fill", "fields": {"values": old["fill"]}}, old["scaling"]]
    preprocessor["fields"] = {"n_features": len(model["features"]), "steps": steps}


def _try_out(model: SavedModel) -> None:
    """Kernels check no bounds, so whatever they index by is checked before they run."""
    preprocessor, n_classes = model.ensemble.preprocessor, len(model.classes)
    _require(preprocessor.n_features == len(model.features) and preprocessor.is_sound())
    for member in model.ensemble.members:
        width = len(member.columns)
        _require(member.scaling.fits(width))
        _require(not member.recipe.on_ranks or member.knots.shape[1:] == (width,))
        if isinstance(member.model, Forests):
            _require(len(member.model.class_weights) == n_classes)
            _require(all(forest.is_sound(width, n_classes) for forest in member.model.forests))
    _require(
        model.ensemble.probabilities(np.ones((1, len(model.features)))).shape == (1, n_classes)
    )


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the model's parts do not fit together")
