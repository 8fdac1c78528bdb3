"""The folder that `analyze` writes, and what its words claim."""

import json
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.model_selection.assessment import Assessment, Target
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.protocols import STANDARD
from fsrank.model_selection.scoring import Scorer
from fsrank.report import class_curves, methods, wording
from fsrank.report.labels import in_words
from fsrank.report.page import with_code
from fsrank.synthetic import planted

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def table(folder, name):
    return pl.read_csv(folder / "tables" / f"{name}.csv")


def written(folder):
    files = (folder / "report.html", *folder.glob("tables/*"), *folder.glob("*/*.svg"))
    return " ".join(file.read_text("utf-8") for file in files)


def test_the_confusion_table_counts_the_held_out_predictions(folder):
    held_out, confusion = table(folder, "held_out_predictions"), table(folder, "confusion")
    assert held_out["sample"].n_unique() == held_out.height == 36
    assert (held_out["class"] != held_out["predicted"]).any()
    for row in confusion.iter_rows(named=True):
        calls = held_out.filter(pl.col("class") == row.pop("class"))["predicted"]
        counts = {f"called_{name.lstrip(chr(39))}": n for name, n in calls.value_counts().rows()}
        assert {name: count for name, count in row.items() if count} == counts


def test_the_older_tables_agree_with_performance(analysis, folder):
    shares = analysis.performance.filter(model="ensemble", metric="balanced_accuracy")
    accuracy = table(folder, "accuracy")
    assert accuracy["tested_on"].to_list() == ["new subjects", "a new batch"]
    assert accuracy["balanced_accuracy", "low", "high"].rows() == shares[:2, 3:].rows()
    assert table(folder, "sensitivity")["positive"].item() == "'=1+1"
    assert table(folder, "classes")["nested_recall"].mean() == pytest.approx(shares["estimate"][0])
    assert table(folder, "pair_scores").height == 77


def test_names_stay_text_in_figures_and_tables(folder):
    for name in ("importance", "markers"):
        texts = set(ElementTree.parse(folder / "figures" / f"{name}.svg").getroot().itertext())
        assert {"$x_1$", "=1+1"} <= texts
    cells = [
        cell
        for file in folder.glob("tables/*.csv")
        for row in pl.read_csv(file, has_header=False, infer_schema=False).rows()
        for cell in row
    ]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell and cell.startswith("=")]


def test_the_hardest_tests_come_first_and_each_figure_is_its_own_models(analysis):
    answers = list(wording.answers(analysis).values())
    tests = (("ensemble", "validation"), ("ensemble", "new_batch"), ("ensemble", "new_subjects"))
    for answer, (model, tested_on) in zip(answers[1:], [*tests, ("signature", "validation")]):  # noqa: B905
        assert f"AUC {analysis.figures(model, tested_on)['auc'].estimate:.2f}" in answer
    assert "interval for one new batch" in answers[2]


def test_little_travels_is_said_of_a_model_that_fails_in_other_batches(analysis):
    key, rng = ("ensemble", "new_batch"), np.random.default_rng(0)
    guesses = rng.dirichlet([1, 1], analysis.assessments[key].probabilities.shape[:2])
    failing = {key: replace(analysis.assessments[key], probabilities=guesses)}
    for result, travels in (
        (analysis, True),
        (replace(analysis, assessments=analysis.assessments | failing), False),
    ):
        answer = wording.main_answers(result)["How well will it do in a new batch?"]
        assert answer.startswith("Little or nothing travels") != travels


def test_many_batches_are_not_said_to_be_left_out_in_turn():
    assert "in turn" in wording.batches_left_out(10)
    assert wording.batches_left_out(11) == "the 11 batches left out in 10 groups"


def test_options_are_set_as_code_and_the_rest_stays_text():
    marked = with_code("Give <b>--x a--b --batch, or run `fsrank evaluate`.")
    assert (
        marked
        == "Give &lt;b&gt;--x a--b <code>--batch</code>, or run <code>fsrank evaluate</code>."
    )


def test_without_signal_no_feature_is_named_and_no_earlier_file_is_left(cli, folder, tmp_path):
    data, rng = planted(20, 12, n_planted=0), np.random.default_rng(0)
    frame = pl.DataFrame(data.X, schema=data.features).with_columns(label=pl.Series(list(data.y)))
    frame.with_columns(age=rng.normal(50, 1, 20) + 20 * (data.y == "class_1")).write_csv(
        file := tmp_path / "noise.csv"
    )
    (tmp_path / "figures").mkdir()
    (stale := tmp_path / "figures" / "markers.svg").write_text("gene_1")
    assert "--force" in cli("analyze", file, "--out", tmp_path, ok=False).stderr
    assert stale.exists()
    result = cli("analyze", file, "--out", tmp_path, "--force", "--json").json
    assert (result["verdict"], result["signal"], result["formula"]) == ("no signal", False, None)
    assert result["signature"] == result["pair_scores"] == result["key_features"] == []
    assert (
        "age alone reaches AUC 1.00" in result["answers"]["Does another column tell the outcome?"]
    )
    assert "gene_" not in written(tmp_path) + json.dumps(result)
    assert f"fsrank analyze {file} --out" in written(tmp_path)
    assert file.exists()


def test_where_batch_and_class_coincide_there_is_a_reason_and_no_accuracy(tmp_path):
    data = planted(20, 12, shift=3)
    result = fsrank.analyze(data, batches=data.y, out=tmp_path)
    text = written(tmp_path)
    assert "cannot tell, because class and batch coincide" in text
    assert not [word for word in ("planted_", "gene_", "guessing", "AUC") if word in text]
    with pytest.raises(fsrank.InputError, match="no figure 'roc'"):
        result.plot_roc()


def test_five_pairs_cannot_tell_and_their_methods_claim_no_inner_folds(analysis):
    rng, y = np.random.default_rng(0), np.repeat(["control", "case"], 5)
    X = rng.normal(7, 1, (10, 12)) + 4 * (y == "case")[:, None]
    result = fsrank.analyze(X, y, subjects=list("abcde") * 2)
    assert "cannot tell, because 5 subjects are too few" in repr(result)
    assert "better than guessing" not in " ".join(wording.answers(result).values())
    for each, has_inner_folds in ((result, False), (analysis, True)):
        assert (
            "chosen by inner cross-validation" in methods.paragraph(each, [])
        ) == has_inner_folds


@pytest.mark.parametrize(
    ("signal", "low", "claimed"), [(True, 0.01, True), (True, -0.01, False), (False, 0.01, False)]
)
def test_added_value_takes_signal_and_an_interval_above_zero(signal, low, claimed):
    result = SimpleNamespace(
        signal=signal,
        target=SimpleNamespace(metric="auc"),
        verdict="signal" if signal else "no signal",
        added_value=Interval(0.05, low, 0.1),
        figures=lambda *_: {"auc": Interval(0.8, 0.7, 0.9)},
    )
    assert wording._added_value(result).startswith("Yes") == claimed


@pytest.mark.parametrize(
    ("shares", "words"),
    [
        ([1, 0.9, 0.6], "much the same"),
        (
            [1] * 9 + [0],
            "partly different list: the average marker was chosen in 90% of the folds, and 1 "
            "marker in none",
        ),
        ([0.9, 0.2, 0.1], "unstable"),
    ],
)
def test_words_about_stability_follow_the_shares(shares, words):
    assert words in wording.stability(shares)


def test_the_words_the_table_and_the_heat_map_give_the_same_pair(analysis, folder):
    pick, scores = analysis.recommendation.pick, table(folder, "pair_scores")
    assert scores["selector", "classifier"].row(0) == (pick.selector, pick.classifier)
    assert f"use {in_words(pick.classifier)} on" in wording.answers(analysis)["Which pair?"]
    cell = STANDARD.pairs.index((pick.selector, pick.classifier))
    [axes] = analysis.plot_pair_heat_map().axes
    assert axes.texts[cell].get_text() == f"{pick.expected_loss:.2f}"
    assert axes.collections[0].get_array().ravel()[cell] == pytest.approx(1, abs=0.05)
    assert {"gmean", "n_features", "expected_gap"} <= set(scores.columns)


@pytest.fixture
def calibrated():
    """Exact probabilities for 4,000 samples, of which a quarter are positive, in two batches."""
    rng = np.random.default_rng(0)
    y, batches = (rng.random(4000) < 0.25) * 1, np.arange(4000) % 2
    chances = 1 / (1 + np.exp(-2 * rng.normal(2 * y - 1)))
    probabilities = np.stack([1 - chances, chances], axis=-1)[None]
    target, scorer = Target(("a", "b"), 1), Scorer(y, np.arange(4000), batches)
    return Assessment("ensemble", "", target, scorer, [], probabilities, chances[None] > 0.5)


def test_the_area_under_the_drawn_curve_is_the_tables_auc(calibrated):
    # Shifting one batch's scores changes the pooled curve, but not that within batches.
    shifted = calibrated.probabilities * np.where(calibrated.scorer.batches, 9, 1)[:, None] ** [
        0,
        1,
    ]
    assessment = replace(calibrated, probabilities=shifted / shifted.sum(axis=-1, keepdims=True))
    curve, area = class_curves.roc_curve(assessment, 1)
    assert area == calibrated.figures["auc"].estimate
    assert np.trapezoid(curve, class_curves.FALSE_RATES) == pytest.approx(area, abs=0.002)


def test_calibration_shows_a_bias_towards_the_positive_class(calibrated):
    said, happened, _, _ = class_curves.calibration_points(calibrated).T
    assert np.abs(said - happened).max() < 0.05
    biased = calibrated.probabilities * [1, 4]
    bold = replace(calibrated, probabilities=biased / biased.sum(axis=-1, keepdims=True))
    said, _, _, high = class_curves.calibration_points(bold).T
    assert (said > high).sum() >= 6


def test_net_benefit_is_that_of_the_population(calibrated):
    rare = replace(calibrated, target=replace(calibrated.target, prevalence=0.1))
    # A risk of 10% is a probability of a half among equally common classes.
    found, cleared = (each.estimate for each in calibrated.at_cutoff.values())
    expected = 0.1 * found - 0.9 * (1 - cleared) / 9
    assert class_curves.net_benefits(rare, np.array([0, 0.1])) == pytest.approx([0.1, expected])


def test_predict_writes_the_validation_of_a_saved_model(cli, folder, new_samples, tmp_path):
    new_samples.with_columns(gene_5=pl.col("gene_5") * 8).write_csv(file := tmp_path / "new.csv")
    model, report = folder / "model.fsrank", tmp_path / "validation.html"
    result = cli("predict", model, file, "--report", report, "--json").json
    page = report.read_text("utf-8")
    assert f"reached AUC {result['validation']['auc']:.2f}" in page
    assert page.count("<img") == 3
    assert ">gene_5</td>" in page
    assert "<script" not in page
    with pytest.raises(fsrank.InputError, match="--force"):
        fsrank.predict(model, new_samples, report=report)
    fsrank.predict(model, new_samples.drop("label"), report=report, force=True)
    assert "could not be measured" in report.read_text("utf-8")
