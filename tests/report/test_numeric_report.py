import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

import fsrank
from fsrank.cli.app import app
from fsrank.synthetic import continuous, survival

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(
    ("study", "options", "figure", "column"),
    [
        (survival, [], "kaplan_meier", "risk_group"),
        (continuous, ["--label", "level"], "observed_and_predicted", "predicted"),
    ],
)
def test_from_a_file_to_a_report_and_predictions(tmp_path, study, options, figure, column):
    data = study(130, 12, n_planted=2, effect=3)
    design = {"site": ["a", "b"] * 65, "age": np.random.default_rng(0).integers(30, 80, 130)}
    table = data.obs.with_columns(**{k: pl.Series(v) for k, v in design.items()})
    table = table.hstack(pl.DataFrame(data.X, data.features))
    old, new, out = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "out"
    table[:80].write_csv(old), table[80:].write_csv(new)

    shown = run("analyze", old, *options, "--covariates", "age", "--validate", new, "--out", out)
    page = (out / "report.html").read_text()
    assert "Yes: signal" in shown
    for name in (figure, f"validation_{figure}", "forest", "volcano"):
        assert (out / f"figures/{name}.svg").exists()
    assert (out / "figures/pair_heat_map.svg").exists()
    assert not [word for word in ("positive class", "alanced accuracy", "Gmean") if word in page]
    assert pl.read_csv(out / "tables/held_out_predictions.csv")[column].count() == 80

    # The model knows its outcome's columns, so they need not be named again.
    report = tmp_path / "validation.html"
    result = json.loads(run("predict", out / "model.fsrank", new, "--report", report, "--json"))
    in_analysis = pl.read_csv(out / "tables/performance.csv").filter(tested_on="validation")
    assert result["validation"]["performance"][0]["estimate"] == in_analysis["estimate"][0]
    assert "calibration slope" in report.read_text()
    table[80:].drop(data.roles.outcome_columns).write_csv(new)
    assert column in run("predict", out / "model.fsrank", new, "--signature")


def test_kaplan_meier_curves_are_of_held_out_groups():
    """Groups from a model's own training samples would lie far apart on noise."""
    result = fsrank.analyze(replace(survival(120, 300, effect=0), name="noise"))
    assert result.verdict == "no signal"
    high = result.hazard_ratios.row(by_predicate=pl.col("term").str.starts_with("high"), named=True)
    assert high["low"] < 1 < 2 * high["high"]
    texts = [text.get_text() for text in result.plot_kaplan_meier().axes[1].texts]
    assert sum(map(int, texts[:: len(texts) // 3])) == 120
    assert "risk_group" in result.to_anndata().obs


def test_the_other_commands_speak_of_survival(tmp_path):
    data, file = survival(50, 6, n_planted=1, effect=3), tmp_path / "study.csv"
    data.obs.hstack(pl.DataFrame(data.X, data.features)).write_csv(file)
    assert "event where event is 1" in run("inspect", file)
    assert "concordance" in run("evaluate", file, "--repeats", 1)
    assert "probe alone" in run("recommend", file, "--probe-repeats", 1)
    assert "Key features for ridge" in run("keygenes", file, "--out", tmp_path / "out")
