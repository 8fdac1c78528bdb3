from dataclasses import replace

import numpy as np
import pytest
from metamodel_fixtures import SIZES, evaluation

from fsrank.metamodels import probe
from fsrank.metamodels.effects import projections
from fsrank.metamodels.posterior import Prior, posterior, vague_prior
from fsrank.metamodels.probe_result import ProbeResult
from fsrank.model_selection.protocols import PAPER

VAGUE = Prior(
    np.zeros(12), 0.04**2 * (np.eye(12) - 1 / 12), scale_doubt=0.3, level=0.8, sampling_error=0.03
)
TWO_LEADERS = np.array([0.9, 0.9, *[0.7] * 10])


def result_of(scored):
    return ProbeResult(PAPER, scored.curves["gmean"], SIZES)


def test_the_three_parts_add_up_to_the_centred_table():
    table = np.random.default_rng(0).random((4, 3))
    selectors, _, interactions = parts = (projections(4, 3) @ table.ravel()).reshape(3, 4, 3)
    assert parts.sum(axis=0) == pytest.approx(table - table.mean())
    assert selectors[:, 0] == pytest.approx(table.mean(axis=1) - table.mean())
    assert interactions.sum(axis=0) == pytest.approx(0)


def test_further_repeats_go_to_the_contenders_alone():
    result, _ = probe.replay(VAGUE, evaluation(TWO_LEADERS))
    repeats = result.ran.sum(axis=0)
    assert repeats[0] == repeats[1] > 2
    assert set(repeats[2:]) == {2}
    assert posterior(VAGUE, result).gaps()["tied"].tolist() == [True, True, *[False] * 10]


def test_a_clear_winner_ends_the_probe():
    result, _ = probe.replay(VAGUE, evaluation(np.array([0.95, *[0.6] * 11])))
    assert len(result.curves) == 2
    assert posterior(VAGUE, result).gaps()["p_best"][0] == 1


def test_however_close_the_pairs_it_costs_under_an_eighth_of_a_full_evaluation():
    for seed in range(10):
        result, _ = probe.replay(VAGUE, evaluation(np.full(12, 0.8), seed=seed))
        assert sum(probe.cost(PAPER.pairs, ran) for ran in result.ran) < PAPER.repeats / 8


@pytest.mark.parametrize("repeats", [2, 3, 8, 30])
def test_a_replay_is_scored_on_repeats_that_it_did_not_use(repeats):
    stored = evaluation(TWO_LEADERS, repeats)
    result, truth = probe.replay(VAGUE, stored)
    used = len(result.curves)
    assert used <= repeats / 2
    curves = stored.curves["gmean"].copy()
    curves[used:] += 0.01
    again, moved = probe.replay(VAGUE, replace(stored, curves={"gmean": curves}))
    assert np.array_equal(again.curves, result.curves, equal_nan=True)
    assert moved == pytest.approx(truth + 0.01)


def test_prior_and_result_count_by_their_certainty():
    trend = np.linspace(-0.03, 0.03, 12)
    result = result_of(evaluation(0.8 + trend, 3))
    contrary = replace(VAGUE, mean=-trend)
    assert posterior(contrary, result).mean @ trend > 0
    certain = replace(contrary, covariance=VAGUE.covariance / 400, scale_doubt=0)
    assert posterior(certain, result).mean @ trend < 0


def test_a_lucky_repeat_does_not_lift_the_pairs_that_alone_ran_in_it():
    start = evaluation(TWO_LEADERS, 3, noise=0.002)
    shifts = np.array([-0.05, 0, 0.05])[:, None, None]
    result = ProbeResult(PAPER, start.curves["gmean"] + shifts, SIZES)
    lucky = result.extended(np.arange(12) < 2, np.full((2, 3), 0.98))
    before, after = (posterior(VAGUE, each).mean for each in (result, lucky))
    assert (after[0] - after[5]) - (before[0] - before[5]) < 0.08 / 4 / 2


def test_the_intervals_cover_about_nine_gaps_in_ten(monkeypatch):
    # Unlike real pairs, these are all equally steady.
    monkeypatch.setattr("fsrank.metamodels.posterior._DOUBT_BY_GAP", 0)
    covered = []
    for seed in range(150):
        scores = np.random.default_rng(1000 + seed).normal(0.8, 0.04, 12)
        result, truth = probe.replay(VAGUE, evaluation(scores, seed=seed))
        gaps, true_gaps = posterior(VAGUE, result).gaps(), truth.max() - truth
        covered.append((gaps["gap_low"] <= true_gaps) & (true_gaps <= gaps["gap_high"]))
    assert 0.85 < np.mean(covered) < 0.95


def test_pairs_that_are_all_perfect_are_all_tied_at_the_fewest_features():
    result = ProbeResult(PAPER, np.ones((3, 12, 3)), SIZES)
    gaps = posterior(VAGUE, result).gaps()
    assert gaps["tied"].all()
    assert not gaps["gap_low"].any()
    assert gaps["expected_gap"].max() < 0.001
    assert set(result.best_sizes()) == {1}


def test_no_prior_favours_a_pair_for_another_outcome():
    prior = vague_prior(PAPER, 50)
    gaps = posterior(prior).expected_gaps()
    assert gaps == pytest.approx(gaps[0])
    result, _ = probe.replay(prior, evaluation(np.array([*[0.3] * 11, 0.5])))
    assert posterior(prior, result).expected_gaps()[-1] < 0.001
