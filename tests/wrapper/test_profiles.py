import numpy as np

from fsrank.api.inputs import as_problem
from fsrank.model_selection.folds import prepare_all
from fsrank.wrapper.profiles import by_class, stand_ins


def test_the_levels_of_batches_make_no_correlates_and_dilute_no_effect():
    rng = np.random.default_rng(0)
    X, y, batches = rng.normal(size=(120, 30)), np.arange(120) % 2, np.arange(120) // 30
    X[:, 0] += 3 * y
    X[:, 1] = X[:, 0] + 0.1 * rng.normal(size=120)
    problem = as_problem(X + 20 * batches[:, None], y, batches=batches.astype(str), kind="log")
    fold, marker = prepare_all(problem, (0,)), np.array([0])
    found = stand_ins(problem, fold, marker).row(0, named=True)
    assert (found["n_correlates"], found["n_about_as_good"]) == (1, 1)
    assert found["correlates"].startswith(problem.features[1])
    assert by_class(problem, fold, marker)["effect"][1] > 0.75
