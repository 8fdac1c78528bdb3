"""`fsrank.predict`."""

from pathlib import Path
from typing import Any

from fsrank.api.inputs import as_dataset, warn_of
from fsrank.models.model_file import SavedModel, load_model
from fsrank.models.prediction import Prediction, apply_model


def predict(
    model: Path | str | SavedModel, X: Any, y: Any = None, *, subjects: Any = None
) -> Prediction:
    """Apply a model file to a dataset or a frame; see `.predictions` and `.validation`."""
    saved = model if isinstance(model, SavedModel) else load_model(Path(model))
    prediction = apply_model(saved, as_dataset(X, y, subjects))
    warn_of(prediction.notes)
    return prediction
