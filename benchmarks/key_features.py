"""Boruta beside R, the search on generated data, and the paper's table."""

from itertools import combinations, product
from pathlib import Path

import numpy as np
import polars as pl
from corpus import argument_parser, problem_named, problems

import fsrank
from fsrank.analysis.key_features import find_key_features
from fsrank.synthetic import PLANTED, planted
from fsrank.wrapper.settings import Settings


def beside_r(shared: Path) -> None:
    def jaccard(pairs: list[tuple[set[int], set[int]]]) -> float:
        return float(np.mean([len(a & b) / len(a | b) for a, b in pairs]))

    decisions = pl.read_csv(shared / "reference" / "r_boruta_decisions.csv")
    for runs in decisions.filter(decision="confirmed").partition_by("dataset"):
        problem = problem_named(shared, runs["dataset"][0])
        theirs = [set(run["feature_index"]) for run in runs.partition_by("seed")]
        fits = (fsrank.Boruta(random_state=seed).fit(problem.X, problem.y) for seed in range(5))
        ours = [set(np.flatnonzero(fit.support_).tolist()) for fit in fits]
        print(
            f"{problem.name}: Jaccard with R {jaccard(list(product(ours, theirs))):.2f}, "
            f"R between seeds {jaccard(list(combinations(theirs, 2))):.2f}"
        )


def generated(_shared: Path) -> None:
    for n_planted in (0, 15):
        datasets = [planted(30, 6332, 3, n_planted, 3.0, seed=seed) for seed in range(10)]
        results = [fsrank.key_features(data) for data in datasets]
        figures = np.mean([r.accuracy.select("nested", "apparent").to_numpy() for r in results], 0)
        confirmed = [
            sum(name.startswith(PLANTED) for name in np.array(data.features)[support])
            for data in datasets
            for support in [fsrank.Boruta(random_state=0).fit(data.X, data.y).support_]
        ]
        print(
            f"{n_planted} planted: nested {figures[:, 0].round(3)}, apparent "
            f"{figures[:, 1].round(3)}, signal in {sum(r.signal for r in results)} of 10, "
            f"at least {min(confirmed)} planted genes confirmed"
        )


def paper_table(shared: Path) -> None:
    tables = [
        find_key_features(problem, Settings()).accuracy
        for problem in problems(shared, "paper")
        if problem.n_classes > 2
    ]
    wins = {f"{n}_wins": (pl.col(n) > pl.col("all_features")).sum() for n in ("apparent", "nested")}
    means = pl.col("n_features", "all_features", "apparent", "nested", "stability").mean().round(3)
    summary = pl.concat(tables).group_by("classifier", maintain_order=True).agg(means, **wins)
    print(f"{len(tables)} multi-class datasets\n{summary.write_csv()}")


if __name__ == "__main__":
    for part in (beside_r, generated, paper_table):
        part(argument_parser(__doc__).parse_args().shared)
