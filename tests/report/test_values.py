"""What the box plots and the picture of the samples show."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from fsrank.report.values import principal_components, without_batch_offsets


def test_classes_differ_as_they_do_within_batches_that_hold_them_unevenly():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 50)
    batches = (np.arange(100) % 50 < np.where(y, 40, 10)) * 1
    values = rng.normal(0, 0.3, (100, 2)) + np.outer(y, [1, 0]) + 5 * batches[:, None]
    design = np.column_stack([np.ones(100), y, batches - batches.mean()])
    expected = values - np.outer(design[:, 2], np.linalg.lstsq(design, values, rcond=None)[0][2])
    assert without_batch_offsets(values, y, batches) == pytest.approx(expected)
    values[0, 0] = expected[0, 0] = np.nan
    assert without_batch_offsets(values, y, batches) == pytest.approx(
        expected, abs=0.05, nan_ok=True
    )


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_the_components_are_scikit_learns(shape):
    rng = np.random.default_rng(0)
    scaled, units = rng.random(shape), rng.uniform(1, 5, shape[1])
    (coordinates, shares), reference = (
        principal_components(scaled, units),
        PCA(2).fit(scaled * units),
    )
    assert shares == pytest.approx(reference.explained_variance_ratio_)
    expected = np.abs(reference.transform(scaled * units))
    assert np.abs(coordinates) / np.abs(coordinates).max() == pytest.approx(
        expected / expected.max()
    )


def test_one_feature_or_none_that_varies_still_gives_a_picture():
    assert principal_components(np.eye(6)[:, :1], np.ones(1)).shares == pytest.approx([1, 0])
    assert not principal_components(np.zeros((6, 3)), np.ones(3)).coordinates.any()
