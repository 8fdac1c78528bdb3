import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"
OPTIONAL_PROGRAMS = {
    "chromium": "chromium",
    "systemd": "systemd-analyze",
    "setpriv": "setpriv",
    "rscript": "Rscript",
    "uv": "uv",
}
"""By the word that names each in the reason for a skip."""


def fail_if_skipped(report):
    """Beside the public data on Linux, only a program that really is missing excuses a skip."""
    if SHARED.exists() and sys.platform == "linux" and report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "an expected failure"
        named = OPTIONAL_PROGRAMS.keys() & set(re.findall(r"\w+", reason.lower()))
        if all(shutil.which(OPTIONAL_PROGRAMS[word]) for word in named):
            report.outcome = "failed"
            report.longrepr = f"No test may be skipped where {SHARED} exists. {reason}"
            vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that stands beside a checkout, and is never part of it."""
    if not SHARED.exists():
        pytest.skip("needs the public datasets in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the user's own repository."""
    monkeypatch.setenv("FSRANK_HOME", str(tmp_path / "default-home"))


@pytest.fixture(scope="session")
def cli():
    """Run `fsrank` as a user does. With `--json`, the result has the parsed output as `.json`."""

    def run(*arguments, ok=True, **options):
        command = [sys.executable, "-m", "fsrank", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == ok, result.stderr
        result.json = json.loads(result.stdout) if ok and "--json" in command else None
        return result

    return run
