"""The signature beside the lasso and the ensemble on the same folds, and timed."""

import time
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from peers import FOLDS, Contender, Result, compared, ensemble, in_r, peer_arguments, print_means

from fsrank.data.problem import Problem, prepare
from fsrank.io.arrays import as_dataset
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.splitters import Split
from fsrank.models.signature import fit_signature

SIGNAL = 0.7
"""A dataset has signal if the first model's held-out AUC reaches this."""


def signature(problem: Problem, max_features: int | None = None) -> Result:
    def fit_and_predict(split: Split) -> Result:
        model, columns, _ = fit_signature(problem.subset(split.train), max_features)
        return model.predict(problem.marked(split.test)[:, columns]), len(columns)

    held_out = cross_validate(problem, FOLDS, fit_and_predict)
    return held_out.predictions, held_out.fits


def corpus(arguments: Any) -> None:
    """A normalised lasso needs every feature measured, which it is not charged for."""
    peer = partial(in_r, rscript=arguments.rscript)
    contenders: dict[str, Contender] = {
        "signature": signature,
        "ensemble": ensemble,
        "signature_10": partial(signature, max_features=10),
        "lasso_10": partial(peer, peer="lasso_10", normalise=False),
        "normalised_lasso_10": partial(peer, peer="lasso_10"),
        "normalised_grouped_lasso_10": partial(peer, peer="grouped_lasso_10"),
    }
    table = compared(contenders, arguments)
    table = table.with_columns(signal=pl.col("auc").first().over("set") >= SIGNAL)
    print_means(table, pl.median("features"), pl.col("slope").filter("signal").median())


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
    checks = {check.__name__: check for check in (corpus, speed)}
    parser = peer_arguments(__doc__)
    parser.add_argument("check", choices=checks)
    arguments = parser.parse_args()
    checks[arguments.check](arguments)


if __name__ == "__main__":
    main()
