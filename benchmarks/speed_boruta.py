"""Boruta beside R with ranger, boruta-fru and BorutaPy: R's defaults, one thread each."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import boruta_fru
import numpy as np
import polars as pl
from boruta import BorutaPy
from corpus import argument_parser, problem_named
from sklearn.ensemble import RandomForestClassifier
from timing import print_row, seconds

import fsrank
from fsrank.data.problem import Problem

DATASETS = (
    "dataset_bladder_dyrskjot",
    "dataset_colon_alon",
    "dataset_srbct_khan",
    "dataset_breast_wang",
    "mlrepo_gevers",
    "rnaseq_tb_suscept",
)
_R = """suppressMessages(library(Boruta)); data <- read.csv(commandArgs(TRUE)[1], header=FALSE)
set.seed(1); cat(system.time(Boruta(data[-1], factor(data[[1]]), num.threads=1))[["elapsed"]])"""


def r_seconds(problem: Problem) -> float:
    if not shutil.which("Rscript"):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "data.csv"), np.c_[problem.y, problem.X], delimiter=",")
        return float(subprocess.check_output(["Rscript", "-e", _R.replace("\n", "; "), path]))


def fru_seconds(problem: Problem) -> float:
    labels = pl.Series(problem.y.astype(str), dtype=pl.Categorical)
    fit = partial(boruta_fru.Boruta(seed=1, threads=1).fit, pl.DataFrame(problem.X, orient="row"))
    try:
        return seconds(partial(fit, labels))
    except BaseException as error:  # it panics once few features remain
        if type(error).__name__ != "PanicException":
            raise
        return np.nan


def main(shared: Path) -> None:
    print_row(("Data", "Shape", "fsrank", "R", "boruta-fru", "BorutaPy", "Ratio to fastest"), True)
    ratios = []
    for name in DATASETS:
        problem = problem_named(shared, name)
        X, y = problem.X, problem.y
        ours = partial(fsrank.Boruta(random_state=1, n_jobs=1).fit, X, y)
        ours()
        package = BorutaPy(
            RandomForestClassifier(), 500, alpha=0.01, two_step=False, random_state=1
        )
        fast = seconds(ours)
        peers = [
            r_seconds(problem),
            fru_seconds(problem),
            # By far the slowest, so one dataset shows it.
            seconds(partial(package.fit, X, y)) if name == DATASETS[0] else np.nan,
        ]
        ratios.append(np.nanmin(peers) / fast)
        times = ("" if np.isnan(each) else f"{each:.2f} s" for each in (fast, *peers))
        print_row(
            (
                name.removeprefix("dataset_"),
                "{} x {:,}".format(*X.shape),
                *times,
                f"{ratios[-1]:.0f}",
            )
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):.0f}")


if __name__ == "__main__":
    main(argument_parser(__doc__).parse_args().shared)
