import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binomtest
from sklearn import metrics as theirs

from fsrank.model_selection.intervals import effective_size
from fsrank.model_selection.metrics import all_metrics, gmean
from fsrank.model_selection.scoring import Scorer


@pytest.mark.parametrize("n_classes", [2, 4])
def test_metrics_match_scikit_learn(n_classes):
    rng = np.random.default_rng(0)
    y = rng.integers(n_classes, size=80)
    scores = rng.normal(size=(3, 80, n_classes)) + np.eye(n_classes)[y]
    ours = all_metrics(y, scores)
    for index, each in enumerate(softmax(scores, axis=-1)):
        predicted = each.argmax(axis=1)
        expected = {
            "gmean": theirs.recall_score(y, predicted, average=None).prod() ** (1 / n_classes),
            "balanced_accuracy": theirs.balanced_accuracy_score(y, predicted),
            "auc": theirs.roc_auc_score(
                y, each if n_classes > 2 else each[:, 1], multi_class="ovr"
            ),
            "mcc": theirs.matthews_corrcoef(y, predicted),
        }
        assert {name: values[index] for name, values in ours.items()} == pytest.approx(expected)


def test_a_zero_recall_counts_as_a_thousandth():
    assert gmean(np.array([0, 1]), np.array([0, 0])) == pytest.approx(0.001**0.5)


def test_the_interval_counts_subjects_and_not_samples_or_repeats():
    y = np.arange(60) % 2
    predicted = np.where(np.arange(60) < 48, y, 1 - y)
    once = Scorer(y, np.arange(60), 0 * y).estimate(predicted[None])
    thrice = Scorer(np.tile(y, 3), np.tile(np.arange(60), 3), np.zeros(180, int))
    copied = thrice.estimate(np.tile(predicted, (4, 3)))
    assert (copied.low, copied.high) == pytest.approx((once.low, once.high))
    binomial = binomtest(48, 60).proportion_ci(0.95, "wilson")
    assert once.low < binomial.low < binomial.high < once.high


def test_a_small_class_limits_the_effective_subjects():
    weights = np.repeat([1 / 5, 1 / 95], [5, 95])
    assert effective_size(weights, np.arange(100)) == pytest.approx(19)
