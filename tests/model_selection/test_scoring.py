from statistics import NormalDist

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from fsrank.model_selection.assessment import Assessment, Target
from fsrank.model_selection.intervals import effective_size
from fsrank.model_selection.metrics import all_metrics
from fsrank.model_selection.scoring import Scorer


def assessed(n_classes=2, prevalence=None, n=90):
    rng = np.random.default_rng(0)
    y = np.arange(n) % (n_classes + 1) % n_classes
    odds = np.exp(1.5 * np.eye(n_classes)[y] + rng.normal(size=(n, n_classes)))
    p = odds / odds.sum(axis=1, keepdims=True)
    target = Target(tuple("abc"[:n_classes]), 1, prevalence=prevalence)
    scorer = Scorer(y, np.arange(n), np.zeros(n, int), widening=1)
    return Assessment("m", "t", target, scorer, [""] * n, p[None], p[None, :, 1] > 0.6), y, p


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_figures_are_scikit_learns(n_classes):
    assessment, y, p = assessed(n_classes)
    weights, figures = 1 / np.bincount(y)[y], assessment.figures
    area = metrics.roc_auc_score(y, p[:, 1] if n_classes == 2 else p, multi_class="ovr")
    errors = [metrics.brier_score_loss(y == c, p[:, c], sample_weight=weights) for c in set(y)]
    assert figures["auc"].estimate == pytest.approx(area)
    assert figures["brier"].estimate == pytest.approx(sum(errors) / 2)
    assert figures["balanced_accuracy"].estimate == pytest.approx(
        metrics.balanced_accuracy_score(y, p.argmax(axis=1))
    )
    assert all(low < estimate < high for estimate, low, high in figures.values())


def test_sensitivity_specificity_and_predictive_values_are_scikit_learns():
    assessment, y, p = assessed(prevalence=0.1)
    called, figures = p[:, 1] > 0.6, assessment.at_cutoff
    assert figures["sensitivity"].estimate == pytest.approx(metrics.recall_score(y, called))
    assert figures["specificity"].estimate == pytest.approx(metrics.recall_score(1 - y, ~called))
    population = np.array([0.9, 0.1])[y] / np.bincount(y)[y]
    for name, side in (("ppv", 1), ("npv", 0)):
        expected = metrics.precision_score(y, called, pos_label=side, sample_weight=population)
        assert figures[name].estimate == pytest.approx(expected)


def test_the_interval_of_a_share_is_wilsons():
    assessment, y, _ = assessed()
    share, low, high = assessment.at_cutoff["sensitivity"]
    n, z = np.sum(y == 1), NormalDist().inv_cdf(0.975)
    reach = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    expected = (share + z**2 / (2 * n) + np.array([-reach, reach])) / (1 + z**2 / n)
    assert [low, high] == pytest.approx(expected, abs=1e-3)


def test_the_calibration_slope_is_a_logistic_regressions():
    assessment, y, p = assessed(n=3000)
    fit = LogisticRegression(C=1e6, class_weight="balanced").fit(np.log(p[:, 1:] / p[:, :1]), y)
    assert assessment.calibration_slope == pytest.approx(fit.coef_[0, 0], rel=0.01)


def test_the_gain_in_auc_has_delongs_interval():
    assessment, y, p = assessed()
    other = np.roll(p, 3, axis=0) * p
    wins = [1.0 * (each[y == 1, 1][:, None] > each[y == 0, 1]) for each in (p, other)]
    difference = wins[0] - wins[1]
    error = np.sqrt(
        sum(difference.mean(axis).var(ddof=1) / difference.shape[1 - axis] for axis in (0, 1))
    )
    gain, _, high = assessment.scorer.auc_gain(p[None], other[None])
    assert gain == pytest.approx(difference.mean())
    assert high - gain == pytest.approx(1.96 * np.hypot(error, 1 / 90), rel=0.02)


def test_knowing_the_batch_alone_scores_as_chance():
    y = np.arange(100) % 2
    batches = np.where(np.arange(100) < 80, y, 1 - y)
    scorer, p = Scorer(y, np.arange(100), batches), np.eye(2)[batches]
    assert scorer.estimate(batches[None]).accuracy == 0.8
    assert scorer.estimate(batches[None]).balanced_accuracy == pytest.approx(0.5)
    assert scorer.auc(p[None]).estimate == pytest.approx(0.5)
    pair = all_metrics(y, p, batches)
    assert [pair[name] for name in ("balanced_accuracy", "auc", "mcc")] == pytest.approx(
        [0.5, 0.5, 0]
    )


def test_chance_rises_where_a_batch_lacks_a_class():
    y, batches = np.tile([0, 1, 1, 2], 10), np.tile([0, 0, 1, 1], 10)
    assert Scorer(y, np.arange(40), batches).estimate(y[None]).chance == pytest.approx(2 / 3)


def test_copies_of_a_sample_count_once():
    results = np.repeat(np.arange(30) % 2, 4).astype(float)
    assert effective_size(np.ones(120), np.arange(120) // 4, results) == pytest.approx(30)
    assert effective_size(np.ones(120), np.arange(120) // 4, np.arange(120) % 2) > 60
