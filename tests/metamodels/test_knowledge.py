from dataclasses import replace

import numpy as np
from metamodel_fixtures import known

from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.model_selection.protocols import PAPER


def base(*datasets):
    return KnowledgeBase(PAPER, datasets)


def test_names_and_shared_samples_connect_a_study():
    studies = base(
        known(0, "Smith 2020"),
        known(1, sample_hashes=[1, 2, 3, 4]),
        known(2, " smith 2020", sample_hashes=[2, 3, 4, 5]),
        known(3, sample_hashes=[1, 8, 9]),
        known(4),
    ).studies
    assert studies[0] == studies[1] == studies[2]
    assert len(set(studies)) == 3


def test_a_dataset_is_recognised_by_study_name_fingerprint_samples_or_alias():
    knowledge = base(known(0, "trial", sample_hashes=[1, 2, 3]), known(1, "trial"), known(2))
    stranger, first = known(9), knowledge.datasets[0]
    assert not knowledge.same_study(stranger).any()
    alias = replace(stranger, aliases=(first.fingerprint,))
    assert knowledge.same_study(alias).tolist() == [True, True, False]
    for trait in ("study", "name", "fingerprint", "sample_hashes"):
        relative = replace(stranger, **{trait: getattr(first, trait)})
        assert knowledge.same_study(relative).tolist() == [True, True, False], trait


def test_a_dataset_in_both_counts_once_and_the_labs_copy_stays():
    starter = base(known(0), known(1, sample_hashes=[1, 2, 3]), known(2))
    own = [replace(known(0), name="renamed"), known(7, sample_hashes=[1, 2, 3]), known(8)]
    names = [each.name for each in starter.joined(own).datasets]
    assert names == ["renamed", "set_7", "set_8", "set_2"]


def test_the_labs_copy_stays_in_the_study_of_the_row_that_it_replaces():
    starter = base(known(0, "trial"), known(1, "trial"), known(2))
    joined = starter.joined([replace(known(0), name="mine", study="my project")])
    assert joined.same_study(joined.datasets[0]).tolist() == [True, True, False]


def test_a_metafeature_that_a_dataset_lacks_is_missing():
    assert np.isnan(base(known(0)).metafeatures(["log_samples", "newer"])).tolist() == [[0, 1]]
