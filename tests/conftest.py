import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that stands beside a checkout, and is never part of it."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("needs the public datasets in ../shared")
    return folder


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
