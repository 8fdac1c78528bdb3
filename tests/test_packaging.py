import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = {"fsrank": "fsrank", "flows": "fsrank/flows", "sql": "fsrank/sql"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy, so that nothing left over from an earlier build can slip in."""
    if not shutil.which("uv"):
        pytest.skip("needs uv on the PATH")
    copy = tmp_path_factory.mktemp("source")
    for folder in SOURCES:
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, copy / folder, symlinks=True, ignore=caches)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    subprocess.run(["uv", "build", "--quiet", "--wheel"], cwd=copy, check=True)
    (built,) = (copy / "dist").glob("*.whl")
    with zipfile.ZipFile(built) as archive:
        yield archive


def test_the_wheel_holds_every_source_file_and_no_other(wheel):
    expected = {
        f"{installed}/{file.relative_to(ROOT / folder).as_posix()}"
        for folder, installed in SOURCES.items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts and not file.is_symlink()
    }
    assert {name for name in wheel.namelist() if ".dist-info" not in name} == expected


def test_each_lower_bound_is_the_version_that_is_tested():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    needed = [*project["dependencies"], *project["optional-dependencies"]["dask"]]
    bounds = {re.match(r"([\w-]+)>=([\d.]+)", each).groups() for each in needed}
    assert bounds <= {(package["name"], package["version"]) for package in locked}


def test_a_command_runs_from_the_wheel(wheel, tmp_path):
    wheel.extractall(tmp_path)
    program = "import fsrank.cli.app as cli, fsrank.sql; print(fsrank.sql.__file__); cli.main()"
    rows = [f"{'ab'[row % 2]},{row % 2 + row / 50},{row % 7 / 3}" for row in range(20)]
    (tmp_path / "data.csv").write_text("\n".join(["label,x,y", *rows]))
    command = [sys.executable, "-c", program, "recommend", "data.csv", "--probe-repeats", "0"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert printed.startswith(str(tmp_path))
    assert "data: Use " in printed


def test_importing_fsrank_and_its_commands_loads_no_heavy_library():
    program = "import sys, fsrank.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "polars", "numba", "prefect", "sklearn", "duckdb"} & set(loaded)
