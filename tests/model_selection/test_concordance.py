import numpy as np
import pytest
from outcome_samples import BATCH, EVENT, RISK, SUBJECT, TIME
from sklearn.metrics import roc_auc_score

from fsrank.model_selection.concordance import auc_at, harrell, uno

ONE_BATCH, ALONE = np.zeros(60, int), np.arange(60)


def followed(before):
    """The chance of not being censored before a time, one censoring time after another."""
    share = 1.0
    for time in np.unique(TIME[before > TIME]):
        censored = np.sum((time == TIME) & ~EVENT)
        share *= 1 - censored / max(censored + np.sum(time < TIME), 1)
    return share


@pytest.mark.parametrize(
    ("batches", "groups", "in_r"),
    [(BATCH, SUBJECT, [0.7454407295, 0.0013661457]), (ONE_BATCH, ALONE, [0.7233956, 0.001636685])],
)
def test_harrell_matches_r(batches, groups, in_r):
    result = harrell(TIME, EVENT, RISK, batches)
    assert [result.estimate, result.variance(groups)] == pytest.approx(in_r)


def test_uno_matches_r():
    result = uno(TIME, EVENT, RISK, ONE_BATCH, until=8)
    assert [result.estimate, result.variance(ALONE)] == pytest.approx([0.723984744, 0.002051573])


def test_auc_at_a_time_is_a_weighted_auc():
    is_case = EVENT & (TIME <= 5)
    known = is_case | (TIME > 5)
    weights = np.array([1 / followed(min(time, 5.5)) for time in TIME])
    plain = roc_auc_score(is_case[known], RISK[known], sample_weight=weights[known])
    assert auc_at(TIME, EVENT, RISK, ONE_BATCH, 5).estimate == pytest.approx(plain)


def test_a_shift_between_batches_changes_nothing():
    for measure in (harrell, lambda *given: uno(*given, 8), lambda *given: auc_at(*given, 5)):
        plain, shifted = (measure(TIME, EVENT, RISK + 9 * by * BATCH, BATCH) for by in (0, 1))
        assert shifted.estimate == pytest.approx(plain.estimate)


def test_without_an_event_there_is_no_concordance():
    assert np.isnan(harrell(TIME, EVENT & False, RISK, BATCH).estimate)
    assert np.isnan(auc_at(TIME, EVENT, RISK, BATCH, TIME.max()).estimate)
