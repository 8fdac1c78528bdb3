import shutil
import warnings

import numpy as np
import polars as pl
import pytest

import fsrank

AWKWARD = ["<script>alert(1)</script>", "$x_1$", "=1+1"]


def study(n_samples, seed, shift=1.6):
    """Raw intensities in three batches. The classes and three markers have awkward names."""
    rng, y = np.random.default_rng(seed), np.arange(n_samples) % 2
    logs = rng.normal(10, 1, (n_samples, 24))
    logs[:, :3] += shift * y[:, None]
    names = [*AWKWARD, *(f"gene_{number}" for number in range(3, 24))]
    return pl.DataFrame(2**logs, schema=names).with_columns(
        label=pl.Series(np.where(y, AWKWARD[2], "<b>control</b>")),
        batch=pl.Series([f"site {seed}.{row % 3}" for row in range(n_samples)]),
    )


@pytest.fixture(scope="session")
def analysis():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fsrank.DataWarning)
        new = study(30, 1).with_columns(gene_5=pl.col("gene_5") * 8)
        return fsrank.analyze(study(36, 0), "label", validation=(new, "label"), prevalence=0.1)


@pytest.fixture(scope="session")
def folder(analysis, tmp_path_factory):
    folder = tmp_path_factory.mktemp("analysis")
    analysis.write(folder)
    return folder


@pytest.fixture
def new_samples():
    return study(30, 2)


@pytest.fixture(scope="module")
def open_page():
    """Opens a file offline. A page that logs an error or asks for anything fails the test."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    faults = []

    def open_file(file, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.goto(file.as_uri())
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield open_file
    assert faults == []
