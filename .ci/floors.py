"""Check that the lower bounds are what is installed, and run fsrank from a file to a repository."""

import os
import re
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from importlib.metadata import distributions
from io import StringIO
from pathlib import Path

import polars as pl

import fsrank
from fsrank.cli.app import app
from fsrank.synthetic import planted


def command(*arguments):
    """In this process, which then imports everything once."""
    with redirect_stdout(StringIO()) as printed:
        assert not app(list(arguments), standalone_mode=False)
    return printed.getvalue()


installed = {each.name.lower().replace("_", "-"): each.version for each in distributions()}
for requirement in tomllib.loads(Path("pyproject.toml").read_text())["project"]["dependencies"]:
    name, floor = re.match(r"([\w-]+)>=([\d.]+)", requirement).groups()
    is_for_another_system = ";" in requirement and name not in installed
    assert is_for_another_system or installed[name] == floor, (requirement, installed[name])

os.chdir(sys.argv[1])
Path("studies").mkdir()
for seed in range(3):  # with three studies, LightGBM and TensorFlow are trained too
    data = planted(30, 40, shift=3, seed=seed)
    table = pl.DataFrame(data.X, data.features).with_columns(label=pl.Series(list(data.y)))
    table.write_csv(f"studies/{seed}.csv")
data.to_anndata().write_h5ad("study.h5ad")

# On one thread, no second process compiles the same kernels.
command("analyze", "study.h5ad", "--label", data.roles.label, "--out", "analysis", "--threads", "1")
assert Path("analysis/report.html").stat().st_size
command("predict", "analysis/model.fsrank", "studies/2.csv", "--out", "calls.csv")
assert (pl.read_csv("calls.csv")["predicted"].cast(str) == table["label"]).mean() > 0.9

sync = ["fsrank", "sync", "studies", "--home", "home", "--protocol", "paper", "--repeats", "1"]
subprocess.run(sync, check=True)
assert "network" in command("sql", "SELECT metamodel FROM metamodel_summary", "--home", "home")

assert fsrank.AutoClassifier().fit(data.X, data.y).score(data.X, data.y) > 0.9
assert fsrank.Boruta(random_state=0).fit(data.X, data.y).get_support().any()
print("fsrank works on its oldest dependencies.")
