"""The report in Chromium."""

import math
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.report import feature_table
from fsrank.report.analysis import _page
from fsrank.report.values import Values

SCRIPT = "<script>alert(1)</script>"
ROWS = "#feature-table tbody tr:not(.plot)"
pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def names(page):
    page.wait_for_selector("#feature-table tbody button")
    return page.locator(f"{ROWS} td:first-child").all_inner_texts()


def test_the_first_screen_has_the_answers_and_users_text_stays_text(folder, open_page):
    page = open_page(folder / "report.html")
    box = page.locator("#answer").bounding_box()
    assert box["y"] + box["height"] < 800
    assert SCRIPT in page.inner_text("#answer")
    assert "<b>control</b>" in page.inner_text(".summary")
    assert (page.locator("script").count(), page.locator("b").count()) == (1, 0)
    drawn = page.evaluate("[...document.images].filter(each => each.naturalWidth).length")
    assert drawn == len(list(folder.glob("figures/*.svg")))
    assert not [text for text in page.locator("th").all_text_contents() if "_" in text]
    for link in page.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))"):
        assert page.locator(link).count() if link[0] == "#" else (folder / link).exists()


def test_searching_sorting_and_a_rows_plot(analysis, folder, open_page):
    page, features = open_page(folder / "report.html"), analysis.features
    assert names(page) == features.sort("p")["feature"].head(15).to_list()
    for descending in (True, False):
        page.click("#feature-table th >> text=Effect")
        expected = features.sort("effect", descending=descending)["feature"].to_list()
        assert names(page) == expected[:15]
    page.click("#feature-more")
    assert names(page) == expected
    page.fill("#feature-search", " GENE_2")
    assert sorted(names(page)) == ["gene_20", "gene_21", "gene_22", "gene_23"]
    page.fill("#feature-search", "<script")
    assert names(page) == [SCRIPT]
    page.click(ROWS)
    dots = dict(
        page.locator(".plot circle").evaluate_all(
            "all => all.map(dot => [dot.textContent, dot.cx.baseVal.value])"
        )
    )
    drawn = [dots[sample] for sample in analysis.problem.samples]
    logs = np.log2(analysis.problem.X[:, 0]).reshape(-1, 3)  # a column for each balanced batch
    assert np.corrcoef(drawn, (logs - logs.mean(axis=0)).ravel())[0, 1] > 0.9999
    page.click(ROWS)
    assert page.locator(".plot").count() == 0
    page.fill("#feature-search", "no such name")
    assert page.inner_text("#feature-status") == "No feature matches."


@pytest.mark.parametrize(("width", "media"), [(390, "screen"), (900, "screen"), (700, "print")])
def test_nothing_is_cut_off(folder, open_page, width, media):
    page = open_page(folder / "report.html", width)
    page.emulate_media(media=media)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.click("#feature-table tbody button")
    rights = "all => all.map(each => each.getBoundingClientRect().right)"
    assert max(page.locator("td, th, img, svg, pre, code").evaluate_all(rights)) <= width
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_without_scripts_the_first_features_are_there(analysis, folder, open_page):
    page = open_page(folder / "report.html", java_script_enabled=False)
    shown = page.locator(f"{ROWS} td:first-child").all_inner_texts()
    assert shown == analysis.features.sort("p")["feature"].head(15).to_list()
    assert not page.is_visible("#feature-search")


def test_the_printed_formulas_and_cutoff_give_the_models_calls(
    analysis, folder, open_page, new_samples
):
    page = open_page(folder / "report.html")
    expected = fsrank.predict(analysis.model, new_samples, "label", signature=True).predictions
    cutoff = float(re.search(r"score is above (\S+),", page.inner_text("#cutoff"))[1])
    rows = page.locator("table:has-text('Spreadsheet cell') tbody tr").all()
    cells = dict(row.locator("td").all_inner_texts()[:2] for row in rows)
    formula, spreadsheet = page.text_content("#formula"), page.text_content(".spreadsheet")
    for x, call in zip(new_samples.to_dicts(), expected.to_dicts(), strict=True):
        exec(formula, found := {"x": x, "log2": math.log2})
        assert 1 / (1 + math.exp(-found["score"])) == pytest.approx(call["p_=1+1"], abs=1e-6)
        assert (found["score"] > cutoff) == (call["at_cutoff"] == "=1+1")
        sheet = {cell: x[name] for name, cell in cells.items()}
        sheet |= {"LOG": math.log, "MIN": min, "MAX": max}
        assert eval(spreadsheet.removeprefix("="), sheet) == pytest.approx(found["score"])


def test_50000_features_with_symbols_stay_under_10_mb(analysis, folder, open_page, tmp_path):
    problem, rng = analysis.problem, np.random.default_rng(0)
    n_more = 50_000 - len(problem.features)
    ids = [*problem.features, *(f"ENSG{n:011d}" for n in rng.permutation(10**6)[:n_more])]
    symbols = [f"S{number:x}" for number in rng.permutation(10**6)[:50_000]]
    X = np.hstack([problem.X, rng.lognormal(7, 1, (len(problem.X), n_more))])
    var = pl.DataFrame({"feature": ids, "symbol": symbols})
    wide = replace(
        analysis, problem=replace(problem, X=X, var=var), selection_shares=np.zeros(50_000)
    )
    vars(wide).update(recommendation=analysis.recommendation, key_features=analysis.key_features)
    drawn = {f"figures/{file.name}": file.read_bytes() for file in folder.glob("figures/*")}
    with pytest.MonkeyPatch.context() as patch:
        # As little room for each sample as a study of 250 samples has.
        patch.setattr(feature_table, "ROOM", room := 2_400_000)
        (file := tmp_path / "wide.html").write_text(
            _page(wide, Values(wide.problem), {}, drawn), "utf-8"
        )
    assert file.stat().st_size + (feature_table.ROOM - room) * 4 / 3 < 10e6
    page, last = open_page(file), wide.features.sort("p").row(-1, named=True)
    assert len(names(page)) == 15
    page.fill("#feature-search", last["symbol"].lower())
    assert names(page)[0] == last["feature"]
    page.click(ROWS)
    assert (page.locator(".plot rect").count(), page.locator(".plot circle").count()) == (2, 0)


def test_a_page_that_lists_only_some_features_says_so(analysis, folder, open_page, tmp_path):
    drawn = {f"figures/{file.name}": file.read_bytes() for file in folder.glob("figures/*")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(feature_table, "MOST_ROWS", 5)
        text = _page(analysis, Values(analysis.problem), {}, drawn)
    (file := tmp_path / "part.html").write_text(text, "utf-8")
    page, ordered = open_page(file), analysis.features.sort("p")["feature"]
    assert names(page) == ordered.head(5).to_list()
    assert "Of 24 features" in (said := page.inner_text("#features-section p"))
    assert "lists the 5 features" in said
    page.fill("#feature-search", ordered[-1])
    assert "features.csv" in page.inner_text("#feature-status")
