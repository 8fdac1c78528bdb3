"""Held-out results on the corpus's fixed folds: R's peers, and what every contender shares."""

import argparse
import subprocess
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import numpy as np
import polars as pl
from corpus import argument_parser, problems
from scipy.optimize import minimize_scalar

import fsrank
from fsrank.data.problem import Problem
from fsrank.methods.classifiers.model import log_probabilities
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.metrics import auc, gmean
from fsrank.model_selection.splitters import Split, StratifiedFolds
from fsrank.preprocessing.imputing import fill_values

FOLDS = StratifiedFolds(range(2), (1,))

Result = tuple[Any, Any]
"""Held-out probabilities, repeats by samples by classes, and each fit's number of features."""
Contender = Callable[[Problem], Result]


def peer_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--rscript", default="Rscript", help="of an R with glmnet and ranger")
    parser.add_argument("--cache", type=Path, help="keep results here, in a folder for each model")
    parser.add_argument("--models", nargs="+", help="only these")
    return parser


def ensemble(problem: Problem) -> Result:
    def fit_and_predict(split: Split) -> Result:
        model = fsrank.AutoClassifier(random_state=0, study=problem.study or problem.name)
        model.fit(problem.X[split.train], problem.y[split.train], problem.groups[split.train])
        return model.predict_proba(problem.X[split.test]), len(model.features_)

    held_out = cross_validate(problem, FOLDS, fit_and_predict)
    return held_out.predictions, held_out.fits


def in_r(problem: Problem, rscript: str, peer: str, normalise: bool = True) -> Result:
    """A peer of peers.R. It gets fsrank's logged values, with the gaps filled."""
    if problem.n_classes == 2:  # the two lassos are then one
        peer = peer.removeprefix("grouped_")
    preprocessor = prepare_all(replace(problem, normalise=normalise), (0,)).preprocessor
    values, repeats = preprocessor.logged(problem.X), FOLDS.split(problem)
    folds = np.zeros((len(repeats), len(problem.y)), int)
    for splits, row in zip(repeats, folds, strict=True):
        for number, split in enumerate(splits):
            row[split.test] = number
    with TemporaryDirectory() as folder:
        np.savetxt(
            Path(folder, "design.txt"), np.vstack([problem.y, problem.groups, folds]).T, "%d"
        )
        np.where(np.isnan(values), fill_values(values), values).tofile(Path(folder, "values.bin"))
        subprocess.run([rscript, Path(__file__).with_suffix(".R"), folder, peer], check=True)
        given = np.fromfile(Path(folder, "probabilities.bin"))
    return given.reshape(len(repeats), len(problem.y), -1), [np.nan]


def cached(run: Contender, problem: Problem, folder: Path) -> Result:
    path = folder / f"{problem.name}.npz"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(path, *run(problem))
    with np.load(path) as kept:
        return kept["arr_0"], kept["arr_1"]


def figures(problem: Problem, result: Result) -> dict[str, float]:
    """AUC and Gmean are means over the folds that have every class. The slope is pooled."""
    y, logs = problem.y, np.log(np.maximum(result[0], 1e-300))
    tests = [
        (y[split.test], scores[split.test])
        for folds, scores in zip(FOLDS.split(problem), logs, strict=True)
        for split in folds
        if len(set(y[split.test])) == problem.n_classes
    ]
    targets = np.eye(problem.n_classes)[y] / np.bincount(y)
    slope = minimize_scalar(
        lambda slope: -np.sum(targets * log_probabilities(slope * logs)), bounds=(-5, 20)
    ).x
    return {
        "auc": np.mean([auc(truth, scores) for truth, scores in tests]),
        "gmean": np.mean([gmean(truth, scores.argmax(axis=1)) for truth, scores in tests]),
        "features": np.median(result[1]),
        "slope": slope,
    }


def compared(contenders: dict[str, Contender], arguments: argparse.Namespace) -> pl.DataFrame:
    """A row for each dataset and model. Only every other dataset had a part in the design."""
    cache, rows = arguments.cache or Path(mkdtemp()), []
    for part in ("paper", "extra"):
        for place, problem in enumerate(problems(arguments.shared, part)):
            about = {"part": part, "half": "other" if place % 2 else "design", "set": problem.name}
            for name in arguments.models or contenders:
                result = cached(contenders[name], problem, cache / name)
                rows.append(about | {"model": name} | figures(problem, result))
    return pl.DataFrame(rows)


def print_means(table: pl.DataFrame, *summary: pl.Expr) -> None:
    with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3):
        for groups in ([], ["part"], ["half"], ["part", "half"]):
            each = table.group_by(*groups, "model", maintain_order=True)
            print(each.agg(pl.len(), pl.mean("auc", "gmean"), *summary))
