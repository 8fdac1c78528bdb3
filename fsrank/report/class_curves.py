"""ROC, calibration and decision curves, which weigh the samples as the tables' figures do."""

from dataclasses import replace

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.model_selection.assessment import Assessment
from fsrank.model_selection.scoring import Scorer

FALSE_RATES = np.linspace(0, 1, 401)
_SUBJECTS_A_BIN = 20
_MOST_BINS = 8


def roc_curve(assessment: Assessment, label: int) -> tuple[Floats, float]:
    """The sensitivity at `FALSE_RATES`, as a mean over the repeats and the batches, and the AUC."""
    is_member, evidence = assessment.scorer.y == label, assessment.probabilities[..., label]
    scorer: Scorer = replace(assessment.scorer, y=is_member * 1)
    batches = scorer.batches
    if not np.isin(batches[is_member], batches[~is_member]).any():
        batches = 0 * batches
    curve = np.zeros(len(FALSE_RATES))
    for batch in np.unique(batches[scorer.weights > 0]):
        rows = batches == batch
        for values in evidence[:, rows]:
            cutoffs = np.r_[np.inf, np.unique(values)[::-1]]
            false, true = (
                1 - np.searchsorted(np.sort(values[side]), cutoffs) / side.sum()
                for side in (~is_member[rows], is_member[rows])
            )
            curve += scorer.weights[rows].sum() * np.interp(FALSE_RATES, false, true)
    area = scorer.auc(np.stack([1 - evidence, evidence], axis=-1))
    return curve / len(evidence), area.estimate


def calibration_points(assessment: Assessment) -> Floats:
    """By bin: the positive class's mean probability, its share, and that share's two bounds.

    All classes count as equally common. The bins are quantiles, so none has just a few samples.
    """
    scorer, target = assessment.scorer, assessment.target
    chances, is_member = assessment.probabilities[..., target.positive], scorer.y == target.positive
    n_bins = int(np.clip(len(np.unique(scorer.groups)) // _SUBJECTS_A_BIN, 2, _MOST_BINS))
    weights = np.broadcast_to(scorer.weights, chances.shape)
    shares = np.arange(1, n_bins) / n_bins
    halves = weights * np.where(is_member, len(target.classes) - 1, 1)
    edges = np.quantile(chances.ravel(), shares, weights=halves.ravel(), method="inverted_cdf")
    bins, points = np.searchsorted(edges, chances), []
    for each in np.unique(bins[weights > 0]):
        within = weights * (bins == each)
        observed = scorer.share(is_member[None], within.sum(axis=0))
        points.append((np.average(chances, weights=within), *observed))
    return np.array(points)


def net_benefits(assessment: Assessment, thresholds: Floats) -> Floats:
    """True positives less false positives at each threshold's odds, for each person tested."""
    scorer, target = assessment.scorer, assessment.target
    risks = target.in_population(assessment.probabilities)[..., target.positive]
    weights, is_member = scorer.weights * target.priors[scorer.y], scorer.y == target.positive
    called = (risks >= thresholds[:, None, None]).mean(axis=1) * weights / weights.sum()
    return called @ is_member - called @ ~is_member * thresholds / (1 - thresholds)
