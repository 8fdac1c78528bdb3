"""The model file: a NumPy archive of arrays and JSON, which holds no pickle."""

import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import fsrank
from fsrank._runtime.archives import read_archive, write_archive
from fsrank._runtime.stored import decode, encode
from fsrank.data.outcomes import control_likeness
from fsrank.errors import InputError
from fsrank.models.ensemble import Ensemble
from fsrank.models.fitted import joint_prediction
from fsrank.models.saved import Predictor, SavedModel
from fsrank.models.signature_score import LinearScore

# A change to a stored form needs a new FORMAT, a migration, and a file in tests/models/released/.
FORMAT = 2
_MOST_BYTES = 2**31


def model_bytes(model: SavedModel) -> bytes:
    arrays: dict[str, Any] = {}
    header = {"format": FORMAT, "fsrank": fsrank.__version__, "model": encode(model, arrays)}
    archive = io.BytesIO()
    write_archive(archive, header, arrays, compress=True)
    return archive.getvalue()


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
        _require(0 <= model.positive < model.n_scores)
        for predictor in filter(None, (model.predictor(), model.signature)):
            _try_out(predictor, model.n_scores)
            if model.numeric:
                model.numeric.table(model.numeric.rows(predictor.scale, np.zeros(1)))
    except InputError:
        raise
    except Exception as error:  # whatever a file of another kind, or a damaged one, sets off
        raise InputError(
            f"{path} is not an fsrank model, or is damaged. The model comes first: "
            "fsrank predict MODEL FILE."
        ) from error
    return model


def _from_format_1(model: dict[str, Any]) -> None:
    """It held one ensemble, whose preprocessor had three fixed parts, and no positive class."""
    ensemble, features, reference = (
        model.pop(key) for key in ("ensemble", "features", "reference")
    )
    preprocessor = ensemble["fields"]["preprocessor"]
    old = preprocessor["fields"]
    transform = old["transform"]["fields"]
    model["kind"] = transform["kind"] = transform["kind"]["kind"]
    steps = [old["transform"], {"part": "Fill", "fields": {"values": old["fill"]}}, old["scaling"]]
    preprocessor["fields"] = {"n_features": len(features), "steps": steps}
    reference["fields"]["preprocessor"] = preprocessor
    fields = {"features": features, "omics": ensemble, "reference": reference}
    model["ensemble"] = {"part": "Predictor", "fields": fields}
    model["positive"] = int(np.argmin(control_likeness(model["classes"])))


def _try_out(predictor: Predictor, n_classes: int) -> None:
    """Kernels check no bounds, so whatever they index by is checked before they run."""
    width, omics, checks = (
        len(predictor.features),
        predictor.omics,
        predictor.reference.preprocessor,
    )
    _require(isinstance(omics, Ensemble | LinearScore) and omics.is_sound(width, n_classes))
    _require(checks.n_features == width and checks.is_sound())
    X, blank = np.ones((1, width)), pl.DataFrame({name: [None] for name in predictor.covariates})
    _require(joint_prediction(omics, predictor.clinical, X, blank).shape == (1, n_classes))
    predictor.reference.was_trained_on(checks(X), None)
    predictor.reference.off_scale(X, checks(X))
    predictor.reference.mostly_missing(X)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the model's parts do not fit together")
