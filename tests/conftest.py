import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from fsrank._runtime.garbage import collect_seldom

# Two workers share the cores, so an idle thread of one must not spin while the other works.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
collect_seldom()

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


def run_in_this_process(arguments):
    from fsrank.cli.app import main

    with (
        patch.object(sys, "argv", ["fsrank", *arguments]),
        redirect_stdout(StringIO()) as out,
        redirect_stderr(StringIO()) as err,
        pytest.raises(SystemExit) as ending,
    ):
        main()
    code = ending.value.code or 0
    if isinstance(code, str):  # Python prints it on the way out
        print(code, file=err)
        code = 1
    return subprocess.CompletedProcess(arguments, code, out.getvalue(), err.getvalue())


@pytest.fixture(scope="session")
def cli():
    """Run `fsrank`. With `--json`, the result has the parsed output as `.json`.

    Importing costs more than most commands, so only the flows, and a call with options for
    `subprocess.run`, get a process of their own.
    """

    def run(*arguments, ok=True, **options):
        arguments = [*map(str, arguments)]
        if options or arguments[0] in ("sync", "serve", "demo"):
            command = [sys.executable, "-m", "fsrank", *arguments]
            result = subprocess.run(command, capture_output=True, text=True, **options)
        else:
            result = run_in_this_process(arguments)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == ok, result.stderr
        result.json = json.loads(result.stdout) if ok and "--json" in arguments else None
        return result

    return run
