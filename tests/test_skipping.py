"""The suite's own rule: beside the public data, a skipped test fails."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import pytest

def test_data(shared): pass

def test_quiet(): pytest.skip("no such file")

@pytest.mark.skipif(True, reason="needs Chromium")
def test_browser(): pass
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have tests that cannot run")
@pytest.mark.parametrize(
    ("beside", "summary"),
    [("nothing", "4 skipped"), ("shared", "1 failed, 1 passed, 1 skipped, 1 error")],
)
def test_a_skip_fails_only_beside_the_public_data(tmp_path, beside, summary):
    (tmp_path / beside).mkdir()
    tests = tmp_path / "checkout" / "tests"
    tests.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), tests)
    (tests / "test_each.py").write_text(TESTS)
    (tests / "test_module.py").write_text("import pytest; pytest.importorskip('no_such_module')")
    command = [sys.executable, "-m", "pytest", "-q", "--continue-on-collection-errors"]
    without_programs = os.environ | {"PATH": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    ran = subprocess.run(command, cwd=tests, env=without_programs, capture_output=True, text=True)
    assert re.search(rf"^{summary} in ", ran.stdout, re.MULTILINE), ran.stdout
