import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from samples import labelled, problem_of

from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.splitters import StratifiedFolds, splits


@given(st.lists(st.integers(5, 40), min_size=2, max_size=6), st.integers(0, 99))
def test_folds_are_stratified(sizes, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    folds = splits(y, np.arange(len(y)), 5, (seed,))
    counts = np.array([np.bincount(y[split.test], minlength=len(sizes)) for split in folds])
    assert counts.shape[0] == 5
    assert np.ptp(counts, axis=0).max() <= 1


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 14)), min_size=8), st.integers(0, 99))
def test_no_subject_is_on_both_sides(samples, seed):
    y, groups = np.array([*samples, (0, 20), (1, 21)]).T
    folds = splits(y, groups, 5, (seed,))
    assert sorted(np.concatenate([split.test for split in folds])) == list(range(len(y)))
    for split in folds:
        assert len(split.test)
        assert not set(groups[split.train]) & set(groups[split.test])


def test_a_class_with_few_subjects_means_fewer_folds():
    y, groups = np.repeat([0, 1], 12), np.r_[np.arange(12) // 4, np.arange(3, 15)]
    folds = splits(y, groups, 5, (0,))
    assert [set(y[split.test]) for split in folds] == [{0, 1}] * 3


def test_pooling_restores_the_order_of_the_samples():
    samples = problem_of(*labelled(23))
    splitter = StratifiedFolds(range(3), (0,))
    result = cross_validate(samples, splitter, lambda s: (s.test, len(s.train)), refit=(0,))
    assert result.predictions.tolist() == [list(range(23))] * 3
    assert (sum(result.fits), result.refitted) == (3 * 4 * 23, 23)
