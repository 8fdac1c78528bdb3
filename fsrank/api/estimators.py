"""What fsrank's scikit-learn estimators share: from their inputs to a `Problem`."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from fsrank._runtime.arrays import Floats
from fsrank.data.dataset import Dataset, names_frame
from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError
from fsrank.io.arrays import check_indexes, from_arrays

_CHECKS = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


def fitting_problem(
    estimator: Any, X: Any, y: Any, subjects: Any, kind: str | None = None
) -> tuple[Problem, NDArray[Any]]:
    """The problem, and the classes as the caller gave them. No class is too small to stay."""
    names, study = None, None
    if isinstance(X, Dataset):
        names, kind, study = X.features, kind or X.options.kind, X.options.study
        subjects, y = (X.subjects if subjects is None else subjects), (X.y if y is None else y)
        X = X.X
    check_indexes({"X": X, "y": y, "subjects": subjects})
    X, y = validate_data(estimator, X, y, ensure_min_samples=2, **_CHECKS)
    if y.dtype == object and any(label is None for label in y):
        raise InputError("Some samples have no label. Leave them out before fitting.")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise InputError("y holds only one class; fitting needs two or more.")
    default_names = getattr(estimator, "feature_names_in_", [f"x{i}" for i in range(X.shape[1])])
    texts = np.array([str(name) for name in classes], dtype=object)
    data = replace(
        from_arrays(X, None, subjects).with_role("label", texts[codes]),
        var=names_frame("feature", list(default_names if names is None else names)),
        options=InputOptions(kind=kind, study=study),
    )
    return prepare(data, texts.tolist()), classes


def new_samples(estimator: Any, X: Any) -> Floats:
    return validate_data(estimator, X, reset=False, **_CHECKS)


def seed_from(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
