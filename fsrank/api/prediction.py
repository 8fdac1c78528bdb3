"""`fsrank.predict`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fsrank.api.inputs import warn_of
from fsrank.io.arrays import as_dataset
from fsrank.models.model_file import load_model
from fsrank.models.prediction import Prediction, apply_model
from fsrank.models.saved import SavedModel


def predict(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    signature: bool = False,
    adapt: bool = False,
    prevalence: float | None = None,
    report: Path | str | None = None,
    force: bool = False,
    times: Sequence[float] = (),
) -> Prediction:
    """Apply a model to new samples and, where they have labels, validate it on them.

    Parameters
    ----------
    model : path, estimator or the `model` of an analysis
        What to apply.
    X, y, subjects, batches
        As for `analyze`. Features are matched by name, and labels are optional.
    covariates : frame or names of columns, optional
        Those that the model was trained with, unless `X` has them under their names.
    signature : bool
        Whether to apply the signature, and not the ensemble.
    adapt : bool
        Whether to align a whole cohort to the training data first. That assumes that its classes
        are mixed as they were in training.
    prevalence : float, optional
        The positive class's share of the population. Otherwise all classes count as equally common.
    report : path, optional
        An HTML file for the validation: discrimination, calibration, each marker's direction, and
        drift. `force` replaces an existing file.
    times : list of numbers, optional
        For survival, the times to give probabilities at; else a few round ones.

    Returns
    -------
    Prediction

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(60, 50, shift=3)
    >>> model = fsrank.Signature(random_state=0).fit(data.X[:40], data.y[:40])
    >>> fsrank.predict(model, data.X[40:], prevalence=0.1).predictions.height
    20
    """
    if report is not None:
        from fsrank.report.files import check_file

        check_file(Path(report), force)
    design = {"subjects": subjects, "batches": batches, "covariates": covariates}
    if isinstance(model, str | os.PathLike):
        model = load_model(Path(model))
    if isinstance(model, SavedModel):
        data = as_dataset(X, y, known_features=list(model.features), **design)
    else:
        data, signature = model.new_samples(X, y, **design), signature or hasattr(model, "formula_")
        model = model.model_
    prediction = apply_model(model, data, signature, adapt, prevalence, times)
    warn_of(prediction.notes)
    if report is not None:
        from fsrank.report.validation import validation_page

        Path(report).write_bytes(validation_page(model, prediction).encode(errors="replace"))
    return prediction
