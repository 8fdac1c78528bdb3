import numpy as np
from samples import labelled, problem_of

from fsrank.analysis.signal import permuted_labels, signal_test


def test_whole_subjects_swap_labels_and_mixed_ones_shuffle_within():
    groups = np.repeat(np.arange(12), 2)
    y = np.r_[np.repeat([0, 1, 0, 1, 1, 1], 2), np.tile([0, 1], 6)]
    draws = np.array([permuted_labels(y, groups, np.random.default_rng(s)) for s in range(50)])
    by_subject = draws.reshape(50, 12, 2)
    assert (by_subject[:, :6, 0] == by_subject[:, :6, 1]).all()
    assert (by_subject[:, 6:].sum(axis=2) == 1).all()
    assert (draws.sum(axis=1) == y.sum()).all()
    assert (draws.std(axis=0) > 0).all()


def test_signal_is_found_and_replicated_noise_is_not():
    assert signal_test(problem_of(*labelled(40, 200, 3))).p_value < 0.01
    subjects, rng = np.repeat(np.arange(16), 3), np.random.default_rng(0)
    p_values = []
    for _ in range(8):
        X = rng.normal(size=(16, 100))[subjects] + 0.1 * rng.normal(size=(48, 100))
        p_values.append(signal_test(problem_of(X, subjects % 4 == 0, subjects)).p_value)
    assert np.median(p_values) > 0.15
