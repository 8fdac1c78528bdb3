import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

import fsrank

ROOT = Path(__file__).parents[1]


def test_every_public_name_is_there_and_no_other():
    assert [getattr(fsrank, name).__name__ for name in dir(fsrank)] == sorted(fsrank.__all__)
    assert {"analyze", "Analysis", "RepositoryError"} < set(fsrank.__all__)
    assert fsrank.__version__ == version("fsrank")
    with pytest.raises(AttributeError):
        _ = fsrank.no_such_name


def test_mypy_sees_real_types_from_outside_the_package(tmp_path):
    expressions = [f"fsrank.{name}" for name in fsrank.__all__]
    expressions += ["fsrank.recommend([[0]], [0]).ranking", "fsrank.__version__"]
    lines = ["import fsrank", *(f"reveal_type({each})" for each in expressions), "fsrank.analyse"]
    (program := tmp_path / "program.py").write_text("\n".join(lines))
    # From the checkout, mypy has its cache.
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", program], cwd=ROOT, capture_output=True, text=True
    )
    *callables, ranking, number = re.findall(r'Revealed type is "(.*)"', checked.stdout)
    assert len(callables) == len(fsrank.__all__)
    assert [each for each in callables if "fsrank." not in each and "-> dict" not in each] == []
    assert ranking.endswith("DataFrame")
    assert number.endswith("str")
    assert 'has no attribute "analyse"' in checked.stdout
