import numpy as np
import pytest
from samples import labelled, problem_of

from fsrank.analysis.signal import signal_test
from fsrank.data.problem import prepare
from fsrank.io.arrays import as_dataset


def verdicts(make, count=12):
    studies = (make(np.random.default_rng(seed)) for seed in range(count))
    return [signal_test(prepare(data)).verdict for data in studies]


def in_batches(rng, n, share):
    y, X = np.arange(n) < n // 2, rng.normal(7, 1, (n, 200))
    in_second = np.arange(n) % (n // 2) < np.where(y, share, 1 - share) * (n // 2)
    X[in_second, 100:] += rng.normal(0, 1, 100)
    return X, y, in_second


def batch_only(rng):
    X, y, batches = in_batches(rng, 100, 0.8)
    return as_dataset(X, y, batches=batches)


def replicates(rng):
    subjects = np.repeat(np.arange(16), 3)
    X = rng.normal(size=(16, 100))[subjects] + 0.1 * rng.normal(size=(48, 100))
    return as_dataset(X, subjects % 4 == 0, subjects=subjects)


def replicated_pairs(rng):
    """Each tissue of each subject is measured three times."""
    tissues = np.repeat(np.arange(16), 3)
    X = rng.normal(size=(16, 100))[tissues] + 0.1 * rng.normal(size=(48, 100))
    return as_dataset(X, tissues % 2, subjects=tissues // 2)


def subjects_across_plates(rng):
    subjects, plates = np.repeat(np.arange(24), 3), rng.integers(0, 4, 72)
    X = rng.normal(size=(24, 100))[subjects] + 2 * rng.normal(size=(4, 100))[plates]
    return as_dataset(X + rng.normal(size=X.shape), subjects % 2, subjects=subjects, batches=plates)


def age_in_disguise(rng):
    age, X = rng.normal(size=150), rng.normal(size=(150, 200))
    X[:, :50] += age[:, None]
    recorded = np.where(rng.random(150) < 0.15, np.nan, age)
    return as_dataset(X, age + rng.normal(0, 0.7, 150) > 0, covariates={"age": recorded})


def depth_only(rng):
    y = np.arange(60) % 2
    means = (1.7**y * rng.lognormal(0, 0.35, 60))[:, None] * rng.lognormal(1.5, 2, 500)
    return as_dataset(rng.negative_binomial(10, 10 / (10 + means)), y)


@pytest.mark.parametrize(
    "null",
    [batch_only, replicates, replicated_pairs, subjects_across_plates, age_in_disguise, depth_only],
)
def test_what_only_goes_with_the_class_is_no_signal(null):
    assert verdicts(null).count("no signal") >= 10


def test_signal_is_found_beside_a_batch_and_beside_a_covariate():
    def beside(null):
        def make(rng):
            data = null(rng)
            data.X[data.y == data.y[0], 60:70] += 1.3
            return data

        return make

    assert verdicts(beside(batch_only), 3) == verdicts(beside(age_in_disguise), 3) == ["signal"] * 3
    assert signal_test(problem_of(*labelled(40, 200, 3))).p_value < 0.01


def test_one_marker_among_thousands_is_found():
    def lone_marker(rng):
        X, y = rng.normal(size=(40, 2000)), np.arange(40) % 2
        X[:, 0] += 4 * y
        return as_dataset(X, y)

    assert verdicts(lone_marker, 6) == ["signal"] * 6


def test_a_batch_that_is_the_class_cannot_tell():
    X, y, batches = in_batches(np.random.default_rng(0), 40, 1.0)
    test = signal_test(prepare(as_dataset(X, y, batches=batches)))
    assert (test.verdict, test.signal, test.is_confounded) == ("cannot tell", False, True)
    assert "class and batch coincide" in test.headline


def test_one_class_in_a_batch_of_its_own_cannot_tell():
    X, y = labelled(60, 50, 3, shift=3)
    test = signal_test(prepare(as_dataset(X, y, batches=y == 2)))
    assert "no batch holds both 0, 1 and 2" in test.reason


def test_a_depth_that_is_the_class_cannot_tell():
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    X = rng.poisson((2.0**y * rng.lognormal(0, 0.1, 40))[:, None] * rng.lognormal(4, 2, 400))
    assert "class and depth coincide" in signal_test(problem_of(X, y)).reason


@pytest.mark.parametrize(("n_pairs", "verdict"), [(5, "cannot tell"), (7, "signal")])
def test_five_pairs_are_too_few_for_any_p_value(n_pairs, verdict):
    y, X = np.arange(2 * n_pairs) % 2, np.random.default_rng(0).normal(size=(2 * n_pairs, 300))
    X[:, :60] += 4 * y[:, None]
    test = signal_test(problem_of(X, y, np.arange(2 * n_pairs) // 2))
    assert (test.verdict, test.is_confounded) == (verdict, False)
    assert ("below 0.06" in test.headline) == (n_pairs == 5)


def test_threads_change_nothing():
    problem = problem_of(*labelled(30, 3000, shift=0.5))
    assert signal_test(problem, threads=1) == signal_test(problem, threads=2)
