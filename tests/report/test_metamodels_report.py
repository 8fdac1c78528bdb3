import base64
import re

import polars as pl
import pytest
from metamodel_fixtures import known
from repositories import quick_request, run, score, write_dataset

from fsrank.metamodels.retraining import train
from fsrank.model_selection.protocols import PAPER
from fsrank.report import style
from fsrank.report.metamodels import TITLE, comparisons, metamodel_report
from fsrank.report.page import render
from fsrank.repository.jobs import backlog, steps


def figures_in(page):
    return [base64.b64decode(uri).decode() for uri in re.findall(r'base64,([^"]+)', page)]


@pytest.mark.parametrize("datasets", [1, 2])
def test_the_page_holds_five_figures_with_the_tables_means(datasets):
    training = train(PAPER, [known(number) for number in range(datasets)])
    tables = training.evaluations, training.summary, training.tests, training.loss_curves
    page = metamodel_report("<script>", *tables)
    figures = figures_in(page)
    assert len(figures) == 5
    assert all(">average_rank<" in figure for figure in figures)
    mean = f">{training.summary.filter(metamodel='instant')['spearman'].item():.3f}<"
    assert mean in page
    assert mean in figures[0]
    assert "<script" not in page
    assert "://" not in page


def test_a_users_text_stays_text_in_a_figure():
    with style.styled():
        figure, axes = style.new_figure()
        axes.bar(["$x_1$", "$\\nonsense$", "<script>", "基因"], [1, 2, 3, 4])
    svg = style.as_svg(figure).decode()
    assert all(f">{text}<" in svg for text in ("$x_1$", "$\\nonsense$", "&lt;script&gt;", "基因"))
    assert style.as_png(figure).startswith(b"\x89PNG")


def test_the_base_page_forbids_scripts_and_requests():
    assert "default-src 'none'" in render("base.html")


def test_the_command_draws_the_protocol_that_has_results(cli, tmp_path):
    write_dataset(tmp_path / "inbox" / "mine.csv")
    request = quick_request(tmp_path, repeats=2)
    score(request)
    run(steps.retrain, request, backlog.to_retrain(request))
    out = tmp_path / "new" / "report.html"
    result = cli("report", "--home", tmp_path, "--out", out, "--json").json
    assert result["protocol"] == "paper"
    assert "probe" in {row["metamodel"] for row in result["summary"]}
    assert len(figures_in(out.read_text(encoding="utf-8"))) == 5


def test_the_command_says_what_to_run_first_and_spares_a_users_file(cli, tmp_path):
    out = tmp_path / "notes.html"
    assert "fsrank sync" in cli("report", "--out", out, ok=False).stderr
    out.write_text("my notes")
    assert "--force" in cli("report", "--out", out, ok=False).stderr
    assert out.read_text() == "my notes"
    out.write_text(f"<title>{TITLE}</title>")
    assert "--force" not in cli("report", "--out", out, ok=False).stderr


def test_the_best_metamodel_is_compared_with_chance_and_the_runner_up():
    rows = [("probe", "random", 0.001), ("instant", "probe", 0.3), ("instant", "random", 0.9)]
    tests = pl.DataFrame(rows, ["metamodel_a", "metamodel_b", "p_holm"], orient="row")
    assert comparisons(["probe", "instant", "random"], tests) == [
        "It beats chance (adjusted p = 0.001).",
        "It is not shown to beat the runner-up, instant (adjusted p = 0.3).",
    ]
    assert "no metamodel beats chance" in comparisons(["random", "probe"], tests)[0]
