import numpy as np
import pytest
from samples import labelled, problem_of

from fsrank.errors import InputError


def test_what_cannot_be_cross_validated_is_left_out_and_named():
    X, _ = labelled(30)
    y = ["a"] * 10 + ["b"] * 10 + ["tiny"] * 3 + ["solo"] * 5 + [None] * 2
    problem = problem_of(X, y, [*range(23), *["one"] * 5, None, None])
    assert problem.classes == ["a", "b"]
    assert np.array_equal(problem.X, X[:20])
    notes = " ".join(problem.notes)
    assert all(text in notes for text in ("2 unlabelled", "tiny (3", "solo (5"))


def test_subjects_and_identical_samples_share_a_group_and_blanks_do_not():
    X, y = labelled(20)
    X[5] = X[1]
    groups = problem_of(X, y, ["s", "s", None, None, *range(16)]).groups
    assert groups[0] == groups[1] == groups[5]
    assert len(set(groups)) == 18


def test_coarse_data_has_equal_samples_by_chance():
    X = np.random.default_rng(0).integers(0, 2, (60, 2))
    assert problem_of(X, np.arange(60) % 2).n_subjects == 60


def test_the_fingerprint_follows_values_and_labels_but_not_class_names():
    X, y = labelled()
    fingerprint = problem_of(X, y).fingerprint
    assert problem_of(X, np.array(["z", "a"])[y]).fingerprint == fingerprint
    assert problem_of(X, np.roll(y, 1)).fingerprint != fingerprint
    assert problem_of(X + 1, y).fingerprint != fingerprint


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.ones((12, 3)), [0] * 9 + [1] * 3, "two or more classes"),
        (np.full((12, 3), np.inf), [0, 1] * 6, "infinite"),
        (np.ones((12, 0)), [0, 1] * 6, "no features"),
        (np.full((12, 3), np.nan), [0, 1] * 6, "every cell is missing"),
        (np.ones((12, 3)), None, "no labels"),
    ],
)
def test_unusable_input_is_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        problem_of(X, y)
