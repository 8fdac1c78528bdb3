import io
import json
from dataclasses import replace

import numpy as np
import pytest
from metamodel_fixtures import known

from fsrank.errors import RepositoryError
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.retraining import TooFewDatasets, train
from fsrank.metamodels.starter import starter
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import PAPER, PROTOCOLS


@pytest.fixture(scope="module")
def training():
    return train(
        PAPER, [known(0, sample_hashes=[1, 2]), known(1, "trial"), known(2, "trial"), known(3)]
    )


def test_every_metamodel_is_evaluated_on_the_labs_datasets_alone(training):
    assert set(training.summary["metamodel"]) == {*METAMODELS, "probe"}
    assert set(training.evaluations["dataset"]) == {"set_0", "set_1", "set_2", "set_3"}
    assert len(training.recommendations) == 8 * 4 * 12
    assert len(training.tests) == 2 * 28
    assert training.training_set["starter"].to_list() == [False] * 4 + [True] * 114
    assert training.note is None


def test_a_model_file_reads_back_whole(training):
    version = ModelVersion.from_bytes(training.model)
    first, expected = version.knowledge.datasets[0], known(0, sample_hashes=[1, 2])
    assert (first.name, first.study, first.sample_hashes.tolist()) == ("set_0", None, [1, 2])
    assert first.scores.tolist() == expected.scores.tolist()
    assert first.metafeatures.items() >= expected.metafeatures.items()
    everything = [np.ones(len(version.knowledge), bool)]
    # Networks train in a stack, whose height changes the rounding: here, all and three folds.
    for name, height in (("lambdarank", 1), ("network", 4)):
        model = METAMODELS[name]
        inputs = version.knowledge.metafeatures(model.inputs(PAPER))[:5]
        fresh = model.predict(model.trained(version.knowledge, everything * height)[0], inputs)
        assert model.predict(version.weights[name], inputs) == pytest.approx(fresh, abs=1e-6)


def rewritten(model, **changes):
    archive = io.BytesIO()
    np.savez(archive, **(dict(np.load(io.BytesIO(model))) | changes))
    return archive.getvalue()


def test_a_newer_format_a_pickle_and_a_damaged_file_are_refused(training):
    header = json.loads(np.load(io.BytesIO(training.model))["header"].tobytes()) | {"format": 99}
    newer = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with pytest.raises(RepositoryError, match="newer release"):
        ModelVersion.from_bytes(rewritten(training.model, header=newer))
    for content in (rewritten(training.model, scores=np.array([{}])), training.model[:5000], b""):
        with pytest.raises(RepositoryError, match="damaged"):
            ModelVersion.from_bytes(content)


def test_one_study_trains_the_quick_metamodels_and_says_so():
    training = train(PAPER, [known(0, "trial"), known(1, "trial")])
    assert "Too few datasets" in training.note
    assert set(training.summary["metamodel"]) == {
        "random",
        "average_rank",
        "knn",
        "instant",
        "probe",
    }


def test_one_dataset_whose_pairs_all_tie_gives_tables_of_the_usual_types(training):
    perfect = train(PAPER, [replace(known(0), scores=np.ones(12), evaluation=None)])
    assert perfect.summary["spearman"].is_null().all()
    for table in ("evaluations", "summary", "tests", "loss_curves"):
        assert getattr(perfect, table).schema == getattr(training, table).schema


def test_no_dataset_is_too_few():
    with pytest.raises(TooFewDatasets):
        train(PAPER, [])


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_the_starter_is_complete(protocol):
    version = starter(protocol)
    assert version.knowledge.scores.shape == (114, len(protocol.pairs))
    assert set(version.weights) == {name for name, model in METAMODELS.items() if model.slow}
    for model in METAMODELS.values():
        assert np.isfinite(version.knowledge.metafeatures(model.inputs(protocol))).all()
