"""The signature beside the lasso and the ensemble on the same folds, in new cohorts, and timed."""

import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from corpus import argument_parser, problems
from scipy.optimize import minimize_scalar

import fsrank
from fsrank.data.batches import is_raw, logged
from fsrank.data.problem import Problem, prepare
from fsrank.io.arrays import as_dataset
from fsrank.methods.classifiers.model import log_probabilities
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.metrics import auc, balanced_accuracy, gmean
from fsrank.model_selection.splitters import Split, StratifiedFolds
from fsrank.models.signature import fit_signature
from fsrank.preprocessing.imputing import fill_values

FOLDS = StratifiedFolds(range(2), (1,))
SIZE = 10
SIGNAL = 0.7
"""A dataset has signal if the default signature's held-out AUC reaches this."""
COHORTS = {"aml_subtype": "subtype", "breast_er": "er_status", "crc_metagenomes": "diagnosis"}

Result = tuple[Any, Any]
"""Held-out probabilities, repeats by samples by classes, and each fit's number of features."""


def signature(problem: Problem, max_features: int | None = None) -> Result:
    def fit_and_predict(split: Split) -> Result:
        model, columns, _ = fit_signature(problem.subset(split.train), max_features)
        return model.predict(problem.marked(split.test)[:, columns]), len(columns)

    held_out = cross_validate(problem, FOLDS, fit_and_predict)
    return held_out.predictions, held_out.fits


def ensemble(problem: Problem) -> Result:
    def fit_and_predict(split: Split) -> Result:
        model = fsrank.AutoClassifier(random_state=0, study=problem.study or problem.name)
        model.fit(problem.X[split.train], problem.y[split.train], problem.groups[split.train])
        return model.predict_proba(problem.X[split.test]), len(model.features_)

    held_out = cross_validate(problem, FOLDS, fit_and_predict)
    return held_out.predictions, held_out.fits


def lasso(problem: Problem, rscript: str, multinomial: str) -> Result:
    """It gets fsrank's logged values, normalised by all features, which it is not charged for."""
    values, repeats = (
        prepare_all(problem, (0,)).preprocessor.logged(problem.X),
        FOLDS.split(problem),
    )
    design = np.tile(problem.y, (1 + len(repeats), 1))
    for folds, row in zip(repeats, design[1:], strict=True):
        for number, split in enumerate(folds):
            row[split.test] = number
    with TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "design.txt"), design.T, "%d")
        np.where(np.isnan(values), fill_values(values), values).tofile(Path(folder, "values.bin"))
        script = Path(__file__).with_name("signature_lasso.R")
        subprocess.run([rscript, script, folder, str(SIZE), multinomial], check=True)
        given = np.fromfile(Path(folder, "probabilities.bin"))
    return given.reshape(len(repeats), len(problem.y), -1), [SIZE]


def cached(run: Callable[[Problem], Result], problem: Problem, folder: Path) -> Result:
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


def corpus(arguments: Any) -> None:
    contenders: dict[str, Callable[[Problem], Result]] = {
        "signature": signature,
        "signature_10": partial(signature, max_features=SIZE),
        "lasso_10": partial(lasso, rscript=arguments.rscript, multinomial="ungrouped"),
        "grouped_lasso_10": partial(lasso, rscript=arguments.rscript, multinomial="grouped"),
    } | ({"ensemble": ensemble} if arguments.ensemble else {})
    rows = []
    for part in ("paper", "extra"):
        for place, problem in enumerate(problems(arguments.shared, part)):
            # Every other dataset had a part in designing the signature.
            about = {"part": part, "half": "other" if place % 2 else "design", "set": problem.name}
            for name, run in contenders.items():
                # With two classes, the two lassos are one.
                source = name.removeprefix("grouped_") if problem.n_classes == 2 else name
                result = cached(run, problem, arguments.cache / source)
                rows.append(about | {"model": name} | figures(problem, result))
    table = pl.DataFrame(rows).with_columns(signal=pl.col("auc").first().over("set") >= SIGNAL)
    summary = (
        pl.len(),
        pl.mean("auc", "gmean"),
        pl.median("features"),
        pl.col("slope").filter("signal").median(),
        pl.sum("signal"),
    )
    for groups in ([], ["part"], ["half"]):
        print(table.group_by(*groups, "model", maintain_order=True).agg(summary))


def cohorts(arguments: Any) -> None:
    for study, label in COHORTS.items():
        folder = arguments.shared / "studies" / study
        X = pl.read_parquet(folder / "matrix.parquet").drop("sample").to_numpy().astype(float)
        samples = pl.read_csv(folder / "samples.csv", infer_schema=False)
        X, batches = logged(X, is_raw(X)), samples["cohort"].to_numpy()
        y, rows = np.unique(samples[label], return_inverse=True)[1], []
        for cohort in sorted(set(batches)):
            new = batches == cohort
            known = prepare(as_dataset(X[~new], y[~new]).with_role("batch", batches[~new]))
            model, columns, _ = fit_signature(known)
            scores = model.scores(X[new][:, columns])
            accuracy = balanced_accuracy(y[new], scores.argmax(axis=1))
            rows.append((study, cohort, len(columns), float(accuracy), float(auc(y[new], scores))))
        names = ["study", "left_out", "features", "balanced accuracy", "auc"]
        table = pl.DataFrame(rows, names, orient="row")
        print(pl.concat([table, table.mean()], how="vertical_relaxed"))


def speed(_arguments: Any) -> None:
    rng = np.random.default_rng(0)
    for n, width, n_classes in ((100, 20_000, 2), (2000, 20_000, 20), (100, 500_000, 2)):
        y = np.arange(n) % n_classes
        X = rng.normal(size=(n, width))
        X[:, :200] += rng.normal(0, 0.7, (n_classes, 200))[y]
        problem, seconds = prepare(as_dataset(X, y)), []
        for _ in range(5 if X.size < 1e7 else 1):
            start = time.process_time()
            fit_signature(problem, threads=1)
            seconds.append(time.process_time() - start)
        print(f"{n} by {width:,}, {n_classes} classes: {np.median(seconds):.2f} s of CPU")


def main() -> None:
    checks = {check.__name__: check for check in (corpus, cohorts, speed)}
    parser = argument_parser(__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--rscript", default="Rscript", help="of an R that has glmnet")
    parser.add_argument("--ensemble", action="store_true", help="run AutoClassifier too")
    parser.add_argument("--cache", type=Path, help="keep results here, in a folder for each model")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder, pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3):
        arguments.cache = arguments.cache or Path(folder)
        checks[arguments.check](arguments)


if __name__ == "__main__":
    main()
