"""Apply a saved model to new samples, and validate it where they have labels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask
from fsrank.data.dataset import Dataset, names_frame
from fsrank.data.grouping import sample_groups
from fsrank.data.problem import check_values
from fsrank.errors import InputError, listing
from fsrank.model_selection.intervals import Estimate, estimate
from fsrank.model_selection.metrics import auc
from fsrank.models.model_file import SavedModel


@dataclass(frozen=True)
class Validation:
    """On labelled samples that the model was not trained on."""

    n_samples: int
    n_subjects: int
    estimate: Estimate
    recalls: dict[str, float]
    auc: float | None


@dataclass(frozen=True)
class Prediction:
    predictions: pl.DataFrame
    """A row a sample: `predicted`, a `p_` column a class, and `in_training`. A sample that is
    mostly missing, or on another scale, gets no prediction."""
    drift: pl.DataFrame
    """The features whose mean has moved, and by how many training standard deviations."""
    validation: Validation | None
    notes: list[str]


def apply_model(model: SavedModel, data: Dataset) -> Prediction:
    data = matched(model, data)
    check_values(data)
    usable, notes = _usable(model, data)
    scaled = model.ensemble.preprocessor(data.X)
    probabilities = model.ensemble.probabilities(data.X)
    seen = model.reference.was_trained_on(scaled)
    if data.subjects is not None:
        seen |= model.reference.knows_subject(data.subjects)
    calls: dict[str, Any] = {
        "predicted": [model.classes[label] for label in probabilities.argmax(axis=1)]
    }
    calls |= {f"p_{name}": probabilities[:, label] for label, name in enumerate(model.classes)}
    blanked = pl.DataFrame(calls).select(pl.when(pl.lit(usable)).then(pl.all()).name.keep())
    predictions = (
        pl.DataFrame({"sample": data.samples}).hstack(blanked).with_columns(in_training=seen)
    )

    drift = _drift(model, scaled[usable])
    if drift.height:
        moved = listing(f"{feature} ({shift:+.1f})" for feature, shift in drift.rows())
        notes.append(f"{drift.height} feature(s) have drifted, in standard deviations: {moved}.")
    if seen.any():
        notes.append(
            f"The model was trained on {_named(data, seen)}, or on their subjects. Their "
            "predictions flatter it, and are left out of any validation."
        )
    validation = None if data.y is None else _validate(model, data, probabilities, usable & ~seen)
    return Prediction(predictions, drift, validation, [*filter(None, [model.warning]), *notes])


def matched(model: SavedModel, data: Dataset) -> Dataset:
    columns = {name: column for column, name in enumerate(data.features)}
    if missing := [name for name in model.features if name not in columns]:
        raise InputError(
            f"{data.name} lacks {len(missing)} of the model's {len(model.features)} features: "
            f"{listing(missing)}. Features are matched by name. For a model that needs fewer, "
            "run `fsrank analyze --max-features N`."
        )
    X = np.ascontiguousarray(data.X[:, [columns[name] for name in model.features]])
    return replace(data, X=X, var=names_frame("feature", list(model.features)))


def _usable(model: SavedModel, data: Dataset) -> tuple[Mask, list[str]]:
    preprocessor = model.ensemble.preprocessor
    empty = model.reference.mostly_missing(data.X)
    off = model.reference.off_scale(data.X, preprocessor) & ~empty
    if off.sum() > (~empty).sum() / 2:
        shifts = np.abs(model.reference.shifts(preprocessor(data.X[off])))
        furthest = [model.features[i] for i in preprocessor.kept[np.argsort(-shifts)[:4]]]
        raise InputError(
            f"{data.name} is on a different scale from the model's training data, whose kind was "
            f"{model.kind}. Furthest off: {listing(furthest)}. Process the new "
            "samples as the training samples were: same units, normalisation and logarithm."
        )
    if empty.all():
        raise InputError(f"Most of the model's features have no values in {data.name}.")
    reasons = ((empty, "most of the values are missing"), (off, "the values are on another scale"))
    notes = [
        f"No prediction for {_named(data, mask)}: {why}." for mask, why in reasons if mask.any()
    ]
    return ~(empty | off), notes


def _drift(model: SavedModel, scaled: Floats) -> pl.DataFrame:
    """A shift counts from one standard deviation beyond what chance gives among so many."""
    shifts = model.reference.shifts(scaled)
    counts = 1 / len(scaled) + 1 / len(model.reference.signatures)
    moved = np.flatnonzero(np.abs(shifts) > 1 + np.sqrt(2 * np.log(20 * len(shifts)) * counts))
    moved = moved[np.argsort(-np.abs(shifts[moved]))]
    names = [model.features[column] for column in model.ensemble.preprocessor.kept[moved]]
    return pl.DataFrame(
        {"feature": names, "shift": shifts[moved]}, {"feature": str, "shift": float}
    )


def _validate(
    model: SavedModel, data: Dataset, probabilities: Floats, fresh: Mask
) -> Validation | None:
    assert data.y is not None
    chosen = data.options.classes
    labels = [name if not chosen or name in chosen else None for name in data.y]
    codes = {name.casefold(): code for code, name in enumerate(model.classes)}
    codes |= {name: code for code, name in enumerate(model.classes)}
    y = np.array(
        [-1 if name is None else codes.get(name, codes.get(name.casefold(), -2)) for name in labels]
    )
    if unknown := sorted(set(data.y[y == -2])):
        raise InputError(
            f"The model does not know the class {listing(unknown)}; it knows "
            f"{listing(model.classes, 50)}. Rename the labels, or pick classes with --classes."
        )
    rows = np.flatnonzero(fresh & (y >= 0))
    if not rows.size:
        return None
    y, probabilities, groups = (
        y[rows],
        probabilities[rows],
        sample_groups(data)[0][rows],
    )
    result, present = estimate(y, groups, probabilities.argmax(axis=1)[None]), np.unique(y)
    return Validation(
        n_samples=len(rows),
        n_subjects=len(np.unique(groups)),
        estimate=replace(result, chance=1 / len(model.classes)),
        recalls={
            model.classes[c]: recall for c, recall in zip(present, result.recalls, strict=True)
        },
        auc=float(auc(y, np.log(probabilities + 1e-300))) if len(present) > 1 else None,
    )


def _named(data: Dataset, mask: Mask) -> str:
    return f"{mask.sum()} sample(s) ({listing(np.array(data.samples, object)[mask], 4)})"
