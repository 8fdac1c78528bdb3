import json

import numpy as np
import polars as pl
import pytest
from repositories import column, here, ingest, quick_request, rows, run, score, write, write_dataset

import fsrank
from fsrank.data.problem import prepare
from fsrank.metamodels import retraining
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PAPER
from fsrank.repository.jobs import backlog, inbox, steps
from fsrank.repository.jobs.status import repository_status
from fsrank.repository.store import snapshot


@pytest.fixture
def problem(tmp_path):
    return prepare(write_dataset(tmp_path / "inbox" / "a.csv", shift=1))


def test_more_repeats_extend_the_stored_ones_to_what_one_run_gives(tmp_path, problem):
    score(quick_request(tmp_path))
    request, asked = quick_request(tmp_path, repeats=3), []

    def spy(function, problem, protocol, repeats, **options):
        asked.append(repeats)
        return here(function, problem, protocol, repeats, **options)

    steps.score(request, *backlog.to_score(request), spy)
    assert asked == [range(1, 3)]
    whole = score_pairs(problem, PAPER, range(3))
    stored = rows(tmp_path, "SELECT selector, classifier, gmean, n_features FROM pair_scores")
    assert stored == whole.scores.select("selector", "classifier", "gmean", "n_features").rows()
    pair = "WHERE selector = 'chi2' AND classifier = 'svm'"
    repeats = column(tmp_path, f"SELECT gmean FROM pair_repeats {pair} ORDER BY repeat")
    assert repeats == whole.repeat_scores()[:, 0].tolist()
    curve = column(tmp_path, f"SELECT gmean FROM pair_curves {pair} ORDER BY n_features")
    assert curve == whole.mean_curves[0].tolist()
    assert score(quick_request(tmp_path, repeats=2)) == []

    [known] = snapshot.known_datasets(tmp_path, PAPER)
    np.testing.assert_allclose(known.scores, whole.mean_curves.max(axis=1))
    assert known.fingerprint == problem.fingerprint


def test_scores_are_traced_to_their_settings_and_protocols_stay_apart(tmp_path, problem):
    score(quick_request(tmp_path))
    assert score(quick_request(tmp_path, protocol="standard")) == ["a"]
    with_auc = "SELECT protocol, count(auc) = count(*) FROM pair_scores GROUP BY ALL ORDER BY ALL"
    assert rows(tmp_path, with_auc) == [("paper", False), ("standard", True)]
    [(settings, seed, release)] = rows(
        tmp_path, "SELECT settings, seed, fsrank_version FROM scorings WHERE protocol = 'paper'"
    )
    assert (json.loads(settings)["folds"], seed, release) == (5, 0, fsrank.__version__)


def test_scores_made_under_other_settings_are_made_again(tmp_path, problem):
    request = quick_request(tmp_path)
    score(request)
    with request.repository.transaction() as session:
        session.connection.execute("UPDATE store.evaluation SET settings = '{}'")
    assert snapshot.known_datasets(tmp_path, PAPER) == []
    assert score(request) == ["a"]
    assert column(tmp_path, "SELECT count(*) FROM pair_scores") == [12]


def test_retraining_is_due_when_and_only_when_the_scored_datasets_change(
    tmp_path, problem, monkeypatch
):
    def too_few(*_, **__):
        raise retraining.TooFewDatasets("Too few.")

    monkeypatch.setattr(retraining, "train", too_few)
    request = quick_request(tmp_path)

    def retrains():
        return len(run(steps.retrain, request, backlog.to_retrain(request)))

    ingest(request)
    assert retrains() == 0
    score(request)
    assert [retrains(), retrains()] == [1, 0]
    for seed in (1, 2):
        write_dataset(request.source / f"{seed}.csv", seed)
    score(request)
    assert [retrains(), retrains()] == [1, 0]
    inbox.remove(request.repository, "a")
    assert [retrains(), retrains()] == [1, 0]
    assert rows(tmp_path, "FROM failures") == rows(tmp_path, "FROM model_versions") == []
    assert snapshot.latest_model(tmp_path, PAPER) is None


def test_a_dataset_without_signal_has_accuracies_and_no_key_features(tmp_path):
    request = quick_request(tmp_path)
    write_dataset(request.source / "noise.csv", n_planted=0)
    ingest(request)
    assert run(steps.find_key_features, request, backlog.to_search(request)) == ["noise"]
    assert column(tmp_path, "SELECT signal FROM key_feature_accuracy") == [False] * 3
    assert rows(tmp_path, "FROM verdicts SELECT verdict, reason") == [("no signal", None)]
    assert rows(tmp_path, "FROM key_features") == backlog.to_search(request) == []


def test_classes_that_coincide_with_batches_are_stored_as_cannot_tell(tmp_path):
    request = quick_request(tmp_path)
    write_dataset(file := request.source / "a.csv")
    write(file, pl.read_csv(file).with_columns(batch=pl.format("run {}", "label")).write_csv())
    ingest(request)
    run(steps.find_key_features, request, backlog.to_search(request))
    stored = "SELECT DISTINCT verdict, signal, p_value, nested, level FROM key_feature_accuracy"
    assert rows(tmp_path, stored) == [("cannot tell", False, None, None, 0.95)]
    [(name, reason)] = repository_status(request.repository)["cannot_tell"].rows()
    assert name == "a"
    assert "batch" in reason


def test_a_dataset_removed_while_it_is_scored_leaves_nothing(tmp_path, problem):
    request = quick_request(tmp_path)
    ingest(request)
    [scoring], describing = backlog.to_score(request), backlog.to_characterise(request)

    def remove_meanwhile(*arguments, **options):
        inbox.remove(request.repository, "a")
        return here(*arguments, **options)

    steps.score(request, scoring, remove_meanwhile)
    run(steps.characterise, request, describing)
    assert rows(tmp_path, "FROM store.pair_score") == rows(tmp_path, "FROM failures") == []


def test_reading_creates_no_repository(tmp_path):
    assert snapshot.known_datasets(tmp_path / "none", PAPER) == []
    assert snapshot.latest_model(tmp_path / "none", PAPER) is None
    assert not (tmp_path / "none").exists()
