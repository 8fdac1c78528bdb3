import shutil
from xml.etree import ElementTree

import polars as pl
import pytest

import fsrank
from fsrank.synthetic import planted

AWKWARD = ["<script>alert(1)</script>", "$x_1$", "=1+1"]


@pytest.fixture(scope="module")
def folder(cli, tmp_path_factory):
    """Three classes in three batches, where the classes and the key genes have awkward names."""
    folder = tmp_path_factory.mktemp("analysis")
    data = planted(45, 30, 3, 3, 5.0)
    names = dict(zip(["planted_0", "planted_1", "planted_2"], AWKWARD, strict=True))
    labels = [AWKWARD[int(label[-1])] for label in data.y]
    frame = pl.DataFrame(data.X, schema=data.features).rename(names)
    frame = frame.with_columns(label=pl.Series(labels), batch=pl.Series(list("abc") * 15))
    frame.write_csv(folder / "data.csv")
    (folder / "notes.txt").write_text("mine")
    result = cli(
        "analyze", folder / "data.csv", "--out", folder, "--positive", "=1+1", "--json"
    ).json
    assert result["signal"]
    assert [row["tested_on"] for row in result["accuracy"]] == ["new subjects", "a new batch"]
    assert result["accuracy"][0]["balanced_accuracy"] > 0.9
    assert result["sensitivity"][0]["positive"] == "=1+1"
    assert [row["n_features"] for row in result["panels"]] == [5, 10, 20]
    return folder


def test_nothing_is_replaced_unasked(cli, folder):
    before = (folder / "report.html").read_bytes()
    assert "--force" in cli("analyze", folder / "data.csv", "--out", folder, ok=False).stderr
    assert (folder / "report.html").read_bytes() == before
    assert (folder / "notes.txt").read_text() == "mine"


def test_names_stay_text_in_figures_and_tables(folder):
    assert len(list(folder.glob("figures/*.png"))) == len(list(folder.glob("figures/*.svg"))) == 11
    for name in ("confusion", "importance"):
        texts = set(ElementTree.parse(folder / "figures" / f"{name}.svg").getroot().itertext())
        assert texts >= set(AWKWARD)
    cells = [
        cell
        for table in folder.glob("tables/*.csv")
        for row in pl.read_csv(table, has_header=False, infer_schema=False).rows()
        for cell in row
    ]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell and cell.startswith("=")]


def test_the_model_knows_its_training_samples(cli, folder):
    printed = cli("predict", folder / "model.fsrank", folder / "data.csv").stdout
    assert "no labelled sample is new" in printed


@pytest.mark.parametrize("width", [1280, 375])
def test_the_report_in_a_browser_offline(folder, width):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())
        answer = page.inner_text("#answer")
        assert answer.startswith("Is there signal?\nYes")
        assert all(name in answer for name in AWKWARD)
        assert page.locator("script").count() == 0
        assert page.evaluate("[...document.images].filter(each => each.naturalWidth).length") == 11
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not [url for url in requests if not url.startswith(("file:", "data:"))]


def test_without_signal_no_gene_is_named(tmp_path):
    analysis = fsrank.analyze(planted(30, 12, 2, 0), out=tmp_path)
    assert not analysis.signal
    assert "no signal detected in 30 subjects" in (tmp_path / "report.html").read_text()
    for file in (tmp_path / "report.html", *tmp_path.glob("tables/*"), *tmp_path.glob("*/*.svg")):
        assert "gene_" not in file.read_text()
    with pytest.warns(fsrank.DataWarning, match="no signal|trained on") as caught:
        fsrank.predict(tmp_path / "model.fsrank", planted(30, 12, 2, 0))
    assert "no signal" in str(caught[0].message)
