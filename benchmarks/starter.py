"""Make the starter knowledge base that ships in fsrank/metamodels/data/.

    python benchmarks/starter.py --protocol paper --cache SCORES

Scoring takes nearly all the time. Each dataset's curves are kept in the cache folder, from which
a second run, and benchmarks/recommendations.py, read them. Empty it if a protocol changes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpus import argument_parser, problems
from rich.progress import track

from fsrank.data.problem import Problem
from fsrank.metamodels.knowledge import KnowledgeBase, ScoredDataset
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.metafeatures.sample_hashes import hash_samples
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.starter import starter_path
from fsrank.metamodels.trials import fit_and_try
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import Protocol, protocol_named
from fsrank.model_selection.result import Evaluation

CORPORA = ("paper", "extra")


def scores_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--protocol", type=protocol_named, default=protocol_named())
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the curves")
    return parser


def known(problem: Problem, protocol: Protocol, cache: Path) -> ScoredDataset:
    return ScoredDataset.scored(
        name=problem.name,
        study=problem.study,
        fingerprint=problem.fingerprint,
        sample_hashes=hash_samples(problem.X),
        metafeatures=describe(problem),
        evaluation=evaluation(problem, protocol, cache),
    )


def evaluation(problem: Problem, protocol: Protocol, cache: Path) -> Evaluation:
    path = cache / protocol.name / f"{problem.name}-{problem.fingerprint[:12]}.npz"
    if not path.is_file():
        scored = score_pairs(problem, protocol, range(protocol.repeats))
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savez(path, sizes=scored.sizes, gmean=scored.curves["gmean"])
    with np.load(path) as kept:
        return Evaluation(protocol, 0, protocol.pairs, kept["sizes"], {"gmean": kept["gmean"]})


def main() -> None:
    arguments = scores_parser(__doc__).parse_args()
    protocol = arguments.protocol
    every_problem = [each for corpus in CORPORA for each in problems(arguments.shared, corpus)]
    datasets = [known(each, protocol, arguments.cache) for each in track(every_problem, "Scoring")]
    knowledge = KnowledgeBase(protocol, tuple(replace(each, starter=True) for each in datasets))
    slow = [metamodel for metamodel in METAMODELS.values() if metamodel.slow]
    version, _ = fit_and_try(knowledge, len(knowledge), slow)
    size = starter_path(protocol).write_bytes(version.to_bytes())
    print(f"{len(knowledge)} datasets, {len(set(knowledge.studies))} studies, {size:,} bytes")


if __name__ == "__main__":
    main()
