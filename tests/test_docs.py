import re
import shlex
from pathlib import Path

import polars as pl
import pytest
import typer

import fsrank
from fsrank.cli.app import app
from fsrank.methods.selectors.registry import SELECTORS
from fsrank.preprocessing import pipeline
from fsrank.synthetic import planted

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [p for p in PAGES if "```python" in p.read_text() and p.stem != "tutorial"]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def run_python(page):
    names = {"__name__": __name__}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
    return names


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page):
    assert len(run_python(page)) > 2


def test_the_tutorial(cli, shared):
    name = "GastricCancer_NMR.xlsx"
    Path(name).symlink_to(shared / "files" / "xlsx" / name)
    printed, names = "", {}
    for language, code in blocks(page := ROOT / "docs" / "tutorial.md"):
        if language == "python":
            exec(code, names)
        else:
            printed += cli(*shlex.split(code)[1:]).stdout
    assert "signal detected in 83 subjects (permutation p = 0.001" in printed
    assert "1 normaliser and 7 markers" in printed
    result, quoted = names["result"], re.search(r"(0\.\d+) \(95% interval", page.read_text())
    area = result.figures("signature", "new_subjects")["auc"].estimate
    assert area == pytest.approx(float(quoted[1]), abs=0.02)
    assert f"it reached AUC {area:.2f}" in printed
    assert result.at_cutoff.filter(metric="ppv")["estimate"].max() < 0.5
    assert "No validation" in printed
    assert pl.read_csv("calls.csv")["in_training"].sum() == 83


def test_the_contributors_selector_needs_one_registry_line(monkeypatch):
    selector = run_python(ROOT / "docs" / "contributing.md")["mean_range"]
    monkeypatch.setitem(SELECTORS, "mean_range", selector)
    scores = fsrank.evaluate(planted(), selectors=["mean_range"], repeats=1).scores
    assert scores["gmean"].min() > 0.9


def test_the_contributors_step_is_fitted_and_saved(monkeypatch):
    names = run_python(ROOT / "docs" / "contributing.md")
    monkeypatch.setattr(pipeline, "STEPS", [*pipeline.STEPS, names["fit_clipping"]])
    data = planted(30, 40)
    fsrank.AutoClassifier().fit(data).save("model.fsrank")
    model, far, further = fsrank.load("model.fsrank"), data.X.copy(), data.X.copy()
    column = data.features.index("planted_0")
    far[:, column], further[:, column] = (data.X[:, column].max() + extra for extra in (1, 2))
    assert (model.predict_proba(far) == model.predict_proba(further)).all()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    index = (ROOT / "README.md").read_text()
    assert [p.name for p in ROOT.glob("docs/*.md") if f"(docs/{p.name})" not in index] == []


def test_every_command_that_is_shown_has_valid_options():
    commands = typer.main.get_command(app).commands
    shell = "".join(code for page in PAGES for language, code in blocks(page) if language == "sh")
    lines = re.findall(r"^(?:uv run )?fsrank (.*)", shell, re.MULTILINE)
    assert len(lines) > 30
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        commands[name].make_context(name, arguments)
