"""How well each metamodel ranks pairs on studies that it did not see.

    python benchmarks/recommendations.py --protocol paper --cache SCORES [--live]

The paper's 59 datasets are predicted from each other, and the 34 others from all 93. `--live` also
runs `recommend` itself, with new folds, against each dataset's whole stored evaluation.
"""

import time
from dataclasses import replace

import numpy as np
import polars as pl
from corpus import problems
from starter import CORPORA, known, scores_parser

from fsrank.cli.printing import print_table
from fsrank.data.problem import Problem
from fsrank.metamodels import measures, tables
from fsrank.metamodels.knowledge import KnowledgeBase, ScoredDataset
from fsrank.metamodels.recommendation import recommend_pairs
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.trials import fit_and_try
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.pairs import score_pairs

SHUFFLES = 20


def show(frame: pl.DataFrame, title: str) -> None:
    print_table(frame.with_columns(pl.col(pl.Float64).round(4).cast(pl.String)), f"\n{title}")


def shuffled(knowledge: KnowledgeBase) -> pl.DataFrame:
    """With scores dealt to the wrong datasets, metafeatures have nothing to tell."""
    figures = []
    for seed in range(SHUFFLES):
        wrong = np.random.default_rng(seed).permutation(knowledge.scores)
        datasets = tuple(
            replace(each, scores=scores, evaluation=None)
            for each, scores in zip(knowledge.datasets, wrong, strict=True)
        )
        quick = [METAMODELS[name] for name in ("average_rank", "knn", "instant")]
        _, trials = fit_and_try(replace(knowledge, datasets=datasets), len(datasets), quick)
        figures += [trial.figures for trial in trials]
    means = pl.concat(figures).group_by("metamodel", "scheme", maintain_order=True)
    return means.agg(pl.mean("spearman", "plc"))


def live(
    problem: Problem, truth: ScoredDataset, knowledge: KnowledgeBase, model: str
) -> dict[str, float]:
    version, protocol = ModelVersion(knowledge), knowledge.protocol
    start = time.process_time()
    ranking = recommend_pairs(problem, version, model, threads=1).ranking
    seconds = time.process_time() - start
    order = [protocol.pairs.index(pair) for pair in ranking["selector", "classifier"].iter_rows()]
    scores, merit = truth.scores[order], -np.arange(len(order), dtype=float)
    gaps = pl.Series(scores.max() - scores)
    return {
        "spearman": float(measures.spearman(merit, scores)),
        "plc": float(measures.plc(measures.loss_curve(merit, scores))),
        "first_gap": gaps[0],
        "coverage": gaps.is_between(ranking["gap_low"], ranking["gap_high"]).to_numpy().mean(),
        "tied": ranking["tied"].sum(),
        "best_is_tied": float(ranking["tied"][int(scores.argmax())]),
        "seconds": seconds,
    }


def full_seconds(problem: Problem, knowledge: KnowledgeBase) -> float:
    """The CPU time of a full evaluation, from one of its repeats."""
    start = time.process_time()
    score_pairs(problem, knowledge.protocol, range(1), threads=1)
    return (time.process_time() - start) * knowledge.protocol.repeats


def show_live(title: str, members: list[Problem], knowledge: KnowledgeBase, timed: bool) -> None:
    full_seconds(members[0], knowledge)  # loads the kernels
    for model in ("instant", "probe"):
        figures = []
        for problem, truth in zip(members, knowledge.datasets, strict=False):
            figures.append(live(problem, truth, knowledge, model))
            if timed:
                figures[-1]["share_of_full"] = figures[-1]["seconds"] / full_seconds(
                    problem, knowledge
                )
        rows = pl.DataFrame(figures).fill_nan(None)
        errors = rows.select(pl.all().std() / pl.all().count().sqrt())
        show(pl.concat([rows.mean(), errors]), f"{title}: {model}, live (mean, standard error)")


def main() -> None:
    parser = scores_parser(__doc__)
    parser.add_argument("--live", action="store_true", help="also run the probe on new folds")
    arguments = parser.parse_args()
    knowledge = KnowledgeBase(arguments.protocol, ())
    for corpus in CORPORA:
        members = list(problems(arguments.shared, corpus))
        scored = [known(each, knowledge.protocol, arguments.cache) for each in members]
        knowledge = knowledge.joined(scored)
        _, trials = fit_and_try(knowledge, len(members), METAMODELS.values())
        show(tables.summary(pl.concat(trial.figures for trial in trials)), corpus)
        if corpus == "paper":
            tests = tables.paired_tests(trials).filter(scheme="ten_fold")
            show(tests.drop("scheme", "test", "n_datasets"), "Paired tests, ten folds ten times")
            show(shuffled(knowledge), f"Scores shuffled across datasets, {SHUFFLES} times")
        if arguments.live:
            show_live(corpus, members, knowledge, timed=knowledge.protocol.name == "paper")


if __name__ == "__main__":
    main()
