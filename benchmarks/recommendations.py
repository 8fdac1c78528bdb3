"""How well the metamodels and the probe rank the pairs of studies that they did not see.

    python benchmarks/recommendations.py --protocol paper --cache SCORES [--claims]

The truth is the starter's full evaluations, which share no folds with a probe. Settings were last
chosen on some of the studies, so the others are shown apart, as "untouched". `--claims` tests
the paper's claims on its own 59 datasets, which takes some minutes.
"""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from starter import problem_of, scores_parser, sources

from fsrank.cli.printing import print_table
from fsrank.data.problem import Problem
from fsrank.metamodels import instant, measures, probe, tables
from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.metamodels.posterior import Prior, posterior
from fsrank.metamodels.probe_result import ProbeResult
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.starter import starter
from fsrank.metamodels.trials import fit_and_try
from fsrank.model_selection.protocols import Protocol

SHUFFLES = 20
Figures = dict[str, str | float]


def show(frame: pl.DataFrame, title: str) -> None:
    print_table(frame.with_columns(pl.col(pl.Float64).round(4).cast(pl.String)), f"\n{title}")


def figures(method: str, merit: np.ndarray, truth: np.ndarray) -> Figures:
    losses = measures.loss_curve(merit, truth)
    return {
        "method": method,
        "spearman": float(measures.spearman(merit, truth)),
        "plc": float(measures.plc(losses)),
        "loss": float(losses[0]),
    }


def with_gaps(method: str, prior: Prior, result: ProbeResult | None, truth: np.ndarray) -> Figures:
    updated = posterior(prior, result)
    gaps, true_gaps = updated.gaps(), truth.max() - truth
    return figures(method, updated.mean, truth) | {
        "stated_loss": gaps["expected_gap"].min(),
        "covered": np.mean((gaps["gap_low"] <= true_gaps) & (true_gaps <= gaps["gap_high"])),
        "tied": float(gaps["tied"].sum()),
    }


def repeats_of(problem: Problem, protocol: Protocol, cache: Path) -> dict[str, np.ndarray]:
    """Every pair on as many repeats as a probe can reach, as it reads them and as plain Gmeans."""
    path = cache / protocol.name / f"{problem.name}-{problem.fingerprint[:12]}-probe.npz"
    if not path.is_file():
        from fsrank.metamodels.probe_runner import Runner

        plan, runner = probe.plan_for(protocol), Runner.of(problem, protocol)
        scored = runner.repeats(range(plan.repeats + len(plan.rounds)), runner.scorer)
        curves, plain = zip(*((each, metrics["gmean"]) for each, metrics in scored), strict=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, curves=curves, plain=plain, sizes=runner.scorer.sizes_by_pair())
    return dict(np.load(path))


def probes(
    problem: Problem, protocol: Protocol, prior: Prior, truth: np.ndarray, cache: Path
) -> Iterator[Figures]:
    """Starting at each repeat in turn. At the first, the probe is `fsrank recommend` itself."""
    kept, plan = repeats_of(problem, protocol, cache), probe.plan_for(protocol, problem)
    for start in range(len(kept["curves"])):
        curves, plain = (np.roll(kept[name], -start, axis=0) for name in ("curves", "plain"))
        first = ProbeResult(protocol, curves[: plan.repeats], kept["sizes"])
        result = probe.race(prior, first, lambda row, chosen, c=curves: c[row, chosen], plan)
        cost = sum(probe.cost(protocol.pairs, ran, kept["sizes"].max()) for ran in result.ran)
        yield with_gaps("probe", prior, result, truth) | {"cost": cost}
        counts = np.arange(1, len(plain) + 1)
        by_count = [figures(f"{n} plain", plain[:n].mean(0).max(axis=1), truth) for n in counts]
        yield from by_count
        yield {"method": "plain, of equal cost", "cost": cost} | {
            name: np.interp(cost, counts, [each[name] for each in by_count])
            for name in ("spearman", "plc", "loss")
        }


def by_dataset(protocol: Protocol, shared: Path, cache: Path) -> pl.DataFrame:
    version, rows = starter(protocol), []
    knowledge = version.knowledge
    members = [(corpus, each) for corpus, some in sources(shared).items() for each in some]
    for row, (corpus, source) in enumerate(members):
        known, others = knowledge.datasets[row], knowledge.studies != knowledge.studies[row]
        found = [figures(name, each[row], known.scores) for name, each in version.held_out.items()]
        for name in ("average_rank", "knn", "instant"):
            metamodel = METAMODELS[name]
            (weights,) = metamodel.trained(knowledge, [others])
            inputs = knowledge.metafeatures(metamodel.inputs(protocol))[[row]]
            if metamodel is not instant.INSTANT:
                found.append(figures(name, metamodel.predict(weights, inputs)[0], known.scores))
        prior = instant.prior(weights, inputs[0])
        found.append(with_gaps("instant", prior, None, known.scores))
        found += probes(problem_of(source, shared), protocol, prior, known.scores, cache)
        is_untouched = zlib.crc32((known.study or known.name).encode()) % 2 == 1
        labels = {"dataset": known.name, "corpus": corpus, "untouched": is_untouched}
        rows += [labels | each for each in found]
    table = pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)
    return table.group_by("dataset", "corpus", "untouched", "method", maintain_order=True).mean()


def show_means(table: pl.DataFrame, title: str) -> None:
    errors = pl.col("spearman", "loss")
    means = table.group_by("method", maintain_order=True).agg(
        pl.col(pl.Float64).mean(), (errors.std() / errors.count().sqrt()).name.suffix("_se")
    )
    show(means, f"{title}: {table['dataset'].n_unique()} datasets")


def show_calibration(table: pl.DataFrame) -> None:
    thirds = (3 * (pl.col("stated_loss").rank("ordinal") - 1) // pl.len()).over("method")
    stated = table.drop_nulls("stated_loss").with_columns(third=thirds)
    means = stated.group_by("method", "third").agg(pl.mean("stated_loss", "loss"))
    show(means.sort("method", "third"), "Untouched datasets, in thirds by the stated loss")


def show_claims(knowledge: KnowledgeBase) -> None:
    _, trials = fit_and_try(knowledge, len(knowledge), METAMODELS.values())
    show(tables.summary(pl.concat(trial.figures for trial in trials)), "Predicted from each other")
    tests = tables.paired_tests(trials).filter(scheme="ten_fold")
    show(tests.drop("scheme", "test", "n_datasets"), "Paired tests, ten folds ten times")


def show_shuffled(knowledge: KnowledgeBase) -> None:
    """With scores dealt to the wrong datasets, metafeatures have nothing to tell."""
    found = []
    for seed in range(SHUFFLES):
        wrong = np.random.default_rng(seed).permutation(knowledge.scores)
        datasets = tuple(
            replace(each, scores=scores)
            for each, scores in zip(knowledge.datasets, wrong, strict=True)
        )
        quick = [METAMODELS[name] for name in ("average_rank", "knn", "instant")]
        _, trials = fit_and_try(replace(knowledge, datasets=datasets), len(datasets), quick)
        found += [trial.figures for trial in trials]
    means = pl.concat(found).group_by("metamodel", "scheme", maintain_order=True)
    show(means.agg(pl.mean("spearman", "plc")), f"Scores shuffled, {SHUFFLES} times")


def main() -> None:
    parser = scores_parser(__doc__)
    parser.add_argument("--claims", action="store_true")
    arguments = parser.parse_args()
    table = by_dataset(arguments.protocol, arguments.shared, arguments.cache)
    for (corpus,), part in table.group_by("corpus", maintain_order=True):
        show_means(part, str(corpus))
    show_means(table, "all")
    show_means(table.filter("untouched"), "untouched")
    show_calibration(table.filter("untouched"))
    if arguments.claims:
        knowledge = starter(arguments.protocol).knowledge
        count = len(sources(arguments.shared)["paper"])
        papers = replace(knowledge, datasets=knowledge.datasets[:count])
        show_claims(papers)
        show_shuffled(papers)


if __name__ == "__main__":
    main()
