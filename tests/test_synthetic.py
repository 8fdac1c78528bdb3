from collections import Counter

import numpy as np
import pytest

from fsrank.data.problem import prepare
from fsrank.synthetic import planted


def test_only_planted_features_are_high_in_their_class():
    data = planted(n_samples=600, n_features=30, n_classes=3, n_planted=4)
    for name, values in zip(data.features, data.X.T, strict=True):
        prefix, number = name.split("_")
        members = data.y == f"class_{int(number) % 3}"
        shift = (values[members].mean() - values[~members].mean()) / values[~members].std()
        assert shift == pytest.approx(2 if prefix == "planted" else 0, abs=0.35)


@pytest.mark.parametrize("kind", ["log", "intensities", "counts", "compositions"])
def test_the_kind_asked_for_is_the_kind_detected(kind):
    assert prepare(planted(kind=kind)).kind == kind


def test_imbalance_correlation_and_missing_values():
    data = planted(400, 40, n_planted=0, imbalance=3, correlation=0.5)
    assert Counter(data.y) == {"class_0": 300, "class_1": 100}
    assert np.corrcoef(data.X.T)[0, [1, 39]] == pytest.approx([0.5, 0], abs=0.12)
    assert np.isnan(planted(missing=0.1).X).mean() == pytest.approx(0.1, abs=0.01)
