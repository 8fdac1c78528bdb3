"""Results as a notebook meets them."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import fsrank
from fsrank.report.figures import NAMES
from fsrank.synthetic import planted

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def test_every_result_is_short_as_text_and_safe_as_html(analysis):
    prediction = analysis.validations["ensemble"]
    results = [analysis, analysis.recommendation.evaluation, analysis.key_features, prediction]
    results += [prediction.validation, planted(), fsrank.recommend(planted(), probe_repeats=0)]
    for result in results:
        assert len(repr(result)) < 2500
        assert "<table" in result._repr_html_()
        assert "<script" not in result._repr_html_()
        assert "<b>" not in result._repr_html_()
    assert "&lt;script" in analysis._repr_html_()


def test_each_figure_of_the_report_is_a_method(analysis, folder):
    assert all(hasattr(analysis, f"plot_{name}") for name in NAMES)
    for kind in ("svg", "png"):
        assert {file.stem for file in folder.glob(f"*/*.{kind}")} == set(analysis.figure_names)
    for name in analysis.figure_names:
        assert isinstance(getattr(analysis, f"plot_{name}")(), Figure)
    assert analysis.plot_feature("gene_7")._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(fsrank.InputError, match="no feature 'TP53'"):
        analysis.plot_feature("TP53")


def test_anndata_comes_out_with_predictions_and_effects(analysis):
    data = analysis.to_anndata()
    held_out = analysis.assessments["signature", "new_subjects"].probabilities.mean(axis=0)
    assert np.array_equal(data.obs["signature_p_=1+1"], held_out[:, analysis.target.positive])
    assert (data.obs["predicted"] == data.obs["label"]).mean() > 0.7
    assert data.var["effect"].to_dict() == dict(analysis.features["feature", "effect"].rows())
    assert data.uns["fsrank"]["positive"] == "=1+1"
