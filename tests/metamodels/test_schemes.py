import numpy as np
import pytest

from fsrank.metamodels.schemes import held_out_rounds


@pytest.mark.parametrize(
    ("count", "single_folds", "rounds"), [(5, 5, 0), (30, 30, 10), (500, 20, 10)]
)
def test_each_round_holds_out_each_whole_study_once(count, single_folds, rounds):
    # Each study has two evaluated datasets and a starter one; ten more are the starter's alone.
    studies = np.concatenate([np.arange(count).repeat(2), np.arange(count + 10)])
    held_out, schemes = held_out_rounds(studies, 2 * count)
    assert len(np.unique(schemes["leave_one_out"])) == single_folds
    assert len(schemes.get("ten_fold", ())) == rounds
    assert len(held_out) == single_folds + 10 * rounds
    for folds in np.concatenate(list(schemes.values())):
        assert all(held_out[fold][studies == studies[row]].all() for row, fold in enumerate(folds))
        assert sum(held_out[fold] for fold in set(folds)).tolist() == (studies < count).tolist()
