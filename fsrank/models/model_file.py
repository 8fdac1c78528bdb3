"""A model to keep, and its file: a NumPy archive of arrays and JSON, which holds no pickle."""

import io
import zipfile
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

import fsrank
from fsrank._runtime.archives import read_archive, write_archive
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.methods.classifiers.forest import Forests
from fsrank.methods.classifiers.model import LinearModel
from fsrank.methods.forest.voting import Forest
from fsrank.models.blending import Blend
from fsrank.models.ensemble import Ensemble, Fitted
from fsrank.models.members import Member, Recipe
from fsrank.models.reference import Reference, fit_reference
from fsrank.preprocessing.pipeline import Preprocessor
from fsrank.preprocessing.scaling import Scaling
from fsrank.preprocessing.transforming import Transform

# The file names the classes in _PARTS and their fields. Renaming one, or changing what it means,
# needs a new FORMAT and a migration; tests/analysis/released/ has a file of each format.
FORMAT = 1
_MOST_BYTES = 2**31


@dataclass(frozen=True)
class SavedModel:
    features: tuple[str, ...]
    classes: tuple[str, ...]
    ensemble: Ensemble
    reference: Reference
    warning: str = ""
    """Shown with every prediction."""

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {}
        header = {"format": FORMAT, "fsrank": fsrank.__version__, "model": _encode(self, arrays)}
        archive = io.BytesIO()
        write_archive(archive, header, arrays, compress=True)
        return archive.getvalue()


_PARTS = {
    part.__name__: part
    for part in (
        *(SavedModel, Reference, Ensemble, Blend, Member, Recipe),
        *(Preprocessor, Transform, Scaling, LinearModel, Forests, Forest),
    )
}


def saved_model(problem: Problem, fitted: Fitted, warning: str = "") -> SavedModel:
    measured = problem.with_features(fitted.columns)
    subjects = set([] if problem.subjects is None else problem.subjects) - {None}
    reference = fit_reference(measured.X, fitted.ensemble.preprocessor, subjects)
    features, classes = tuple(measured.features), tuple(problem.classes)
    return SavedModel(features, classes, fitted.ensemble, reference, warning)


def load_model(path: Path) -> SavedModel:
    if not path.is_file():
        raise InputError(f"There is no model file {path}. `fsrank analyze` writes model.fsrank.")
    try:
        with zipfile.ZipFile(path) as archive:
            _require(sum(entry.file_size for entry in archive.infolist()) < _MOST_BYTES)
        header, arrays = read_archive(path)
        if header["format"] > FORMAT:
            raise InputError(f"{path} needs fsrank {header['fsrank']} or later. Upgrade fsrank.")
        model = _decode(header["model"], arrays)
        _try_out(model)
    except InputError:
        raise
    except Exception as error:  # whatever a file of another kind, or a damaged one, sets off
        raise InputError(
            f"{path} is not an fsrank model, or is damaged. The model comes first: "
            "fsrank predict MODEL FILE."
        ) from error
    return model


def _encode(value: Any, arrays: dict[str, Any]) -> Any:
    if isinstance(value, np.ndarray):
        arrays[name := str(len(arrays))] = value
        return {"array": name}
    if isinstance(value, Kind):
        return {"kind": value.value}
    if is_dataclass(value):
        content = {each.name: _encode(getattr(value, each.name), arrays) for each in fields(value)}
        return {"part": type(value).__name__, "fields": content}
    return [_encode(item, arrays) for item in value] if isinstance(value, tuple) else value


def _decode(value: Any, arrays: Any) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"kind": kind}:
            return Kind(kind)
        case {"part": part, "fields": content}:
            return _PARTS[part](**{name: _decode(item, arrays) for name, item in content.items()})
        case list():
            return tuple(_decode(item, arrays) for item in value)
    return value


def _try_out(model: SavedModel) -> None:
    """Kernels check no bounds, so whatever they index by is checked before they run."""
    preprocessor, n_classes = model.ensemble.preprocessor, len(model.classes)
    scaled = [(preprocessor.scaling, len(preprocessor.transform.kept))]
    for member in model.ensemble.members:
        width = len(member.columns)
        scaled.append((member.scaling, width))
        _require(not member.recipe.on_ranks or member.knots.shape[1:] == (width,))
        if isinstance(member.model, Forests):
            _require(len(member.model.class_weights) == n_classes)
            _require(all(forest.is_sound(width, n_classes) for forest in member.model.forests))
    _require(all(each.origin.shape == each.unit.shape == (width,) for each, width in scaled))
    _require(preprocessor.fill.shape == preprocessor.transform.kept.shape)
    _require(
        model.ensemble.probabilities(np.ones((1, len(model.features)))).shape == (1, n_classes)
    )


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the model's parts do not fit together")
