import doctest
import runpy
from pathlib import Path

import pytest

import fsrank

MAKER = runpy.run_path(Path(__file__).parents[1] / "docs" / "make_reference.py")


@pytest.mark.parametrize("name", fsrank.__all__)
def test_the_docstrings_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public, report = getattr(fsrank, name), []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for examples in doctest.DocTestFinder().find(public, globs={}):
        runner.run(examples, out=report.append)
    assert not runner.failures, "".join(report)
    assert ">>>" in public.__doc__.partition("Examples\n")[2], "Give it a section of examples."


def test_the_reference_page_is_current():
    written = MAKER["PAGE"].read_text(encoding="utf-8")
    assert written == MAKER["page"](), "Run `python docs/make_reference.py`."
