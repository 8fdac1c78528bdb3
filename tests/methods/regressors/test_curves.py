import numpy as np
import pytest
from outcome_samples import EVENT, RISK, TIME

from fsrank.methods.regressors.curves import breslow, kaplan_meier

TIMES = np.array([1, 4, 9.5])


def test_kaplan_meier_matches_r():
    curve = kaplan_meier(TIME, EVENT)
    in_r = [
        [0.90000000, 0.65714286, 0.34835752],
        [0.79088193, 0.51524430, 0.21989885],
        [0.95378517, 0.76656755, 0.47988454],
    ]
    assert curve.at(TIMES) == pytest.approx(np.array(in_r))
    assert curve.at_risk_at(TIMES).tolist() == [60, 36, 15]


def test_breslow_matches_r():
    survival = breslow(TIME, EVENT, RISK).survival(np.array([0.5]), TIMES)
    assert survival[0] == pytest.approx([0.88882578, 0.55466247, 0.14344826])


def test_nothing_is_claimed_past_the_end_of_follow_up():
    time, event, times = np.array([2.0, 3, 5]), np.array([True, True, False]), np.array([1, 5, 6])
    assert kaplan_meier(time, event).at(times)[0] == pytest.approx([1, 1 / 3, np.nan], nan_ok=True)
    survival = breslow(time, event, np.zeros(3)).survival(np.zeros(1), times)[0]
    assert survival == pytest.approx([1, np.exp(-1 / 3 - 1 / 2), np.nan], nan_ok=True)
