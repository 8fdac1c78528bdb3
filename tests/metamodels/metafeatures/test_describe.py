from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fsrank.data.dataset import names_frame
from fsrank.data.kinds import Kind
from fsrank.data.problem import prepare
from fsrank.io.arrays import as_dataset
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.metafeatures.landmarks import BALANCED, PLAIN
from fsrank.metamodels.metafeatures.paper import PAPER_NAMES
from fsrank.metamodels.metafeatures.signal import SIGNAL_NAMES
from fsrank.synthetic import planted

EVERY_NAME = [*PAPER_NAMES, *SIGNAL_NAMES, *PLAIN.names, *BALANCED.names]


def with_empty_row_and_column(X):
    X = X.copy()
    X[0], X[:, 0] = np.nan, np.nan
    return X


AWKWARD = {
    "all constant": lambda X: np.full_like(X, 0.1),
    "all zero": np.zeros_like,
    "one feature": lambda X: X[:, :1],
    "one that varies": lambda X: np.hstack([X[:, :1], np.ones_like(X)]),
    "copied features": lambda X: np.repeat(X[:, :2], 40, axis=1),
    "mean of zero": lambda X: np.hstack([X.round(), -X.round()]),
    "mostly missing": lambda X: np.where(X > 8.5, X, np.nan),
    "empty row and column": with_empty_row_and_column,
    "binary": lambda X: (X > 9).astype(float),
    "huge": lambda X: X * 1e200,
    "tiny": lambda X: X * 1e-200,
}


@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_every_metafeature_is_finite(change):
    data = planted(30, 40)
    X = change(data.X)
    described = describe(
        prepare(replace(data, X=X, var=names_frame("feature", list(map(str, range(X.shape[1]))))))
    )
    assert list(described) == EVERY_NAME
    assert np.isfinite(list(described.values())).all()


@pytest.mark.parametrize("rows", [[0, 1], [0, 1, 2], list(range(12))])
def test_an_inner_fold_with_few_samples_and_a_lost_class_is_described(rows):
    problem = prepare(planted(30, 20, n_classes=3))
    ends = np.stack([np.flatnonzero(problem.y == label) for label in (0, 2)], axis=1).ravel()
    assert np.isfinite(list(describe(problem.subset(ends[rows])).values())).all()


def test_only_the_wanted_families_are_computed_and_they_do_not_change():
    problem = prepare(planted(30, 40, kind="counts"))
    some, whole = describe(problem, [PLAIN.names[0]]), describe(problem)
    assert some == {name: whole[name] for name in PLAIN.names}


def test_the_names_of_the_classes_change_nothing():
    data = planted(41, 40, n_classes=3, shift=1)
    renamed = data.with_role("label", np.where(data.y == "class_0", "z", data.y))
    assert describe(prepare(renamed)) == pytest.approx(describe(prepare(data)), rel=1e-4)


def test_the_signal_metafeatures_follow_what_was_planted():
    def signal(**settings):
        return describe(prepare(planted(60, 100, n_planted=30, **settings)), SIGNAL_NAMES)

    usual = signal(shift=1)
    assert signal(shift=3)["top_strength"] > usual["top_strength"] + 0.3
    assert signal(shift=1, correlation=0.8)["top_redundancy"] > usual["top_redundancy"] + 0.05
    assert signal(imbalance=3)["log_imbalance"] == pytest.approx(np.log(3))


@given(
    arrays(float, (12, 5), elements=st.sampled_from([np.nan, 0, 0.1, 1, -3, 7.3, 1e9])),
    st.sampled_from(Kind),
    st.integers(2, 12),
)
def test_any_matrix_of_any_kind_and_grouping_is_described(X, kind, subjects):
    rows = np.arange(12)
    problem = prepare(as_dataset(np.ones_like(X), rows % 3), list("012"))
    problem = replace(problem, X=X, groups=rows % subjects, kind=kind)
    assert np.isfinite(list(describe(problem).values())).all()
