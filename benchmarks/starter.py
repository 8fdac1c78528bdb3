"""Make the starter knowledge base that ships in fsrank/metamodels/data/.

    python benchmarks/starter.py --protocol standard --cache SCORES [--redo changed]

Every dataset is described again, and the metamodels are fitted again. Scoring takes nearly all the
time, so a dataset keeps its shipped scores unless its values have changed or `--redo` names it.

Each dataset's curves go to the cache folder as soon as they are known. A stopped run resumes from
them, and benchmarks/recommendations.py reads them. After a method changes, use a new folder.
"""

import argparse
import multiprocessing
import zlib
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import numpy as np
from corpus import argument_parser, files, problem_in

from fsrank._runtime import durable
from fsrank._runtime.threads import serial_blas, thread_count
from fsrank.data.problem import Problem
from fsrank.metamodels.knowledge import KnowledgeBase, ScoredDataset
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.metafeatures.sample_hashes import hash_samples
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.starter import starter, starter_path
from fsrank.metamodels.trials import fit_and_try
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import Pair, Protocol, protocol_named
from fsrank.model_selection.result import Evaluation

CORPORA = ("paper", "extra")


def scores_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--protocol", type=protocol_named, default=protocol_named())
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the curves")
    return parser


def known(problem: Problem, protocol: Protocol, cache: Path) -> ScoredDataset:
    """With the curves of every pair."""
    curves = evaluation(problem, protocol, protocol.pairs, cache)
    return replace(described(problem, curves.mean_curves.max(axis=1)), evaluation=curves)


def described(problem: Problem, scores: np.ndarray) -> ScoredDataset:
    identity = problem.name, problem.study, problem.fingerprint, hash_samples(problem.X)
    with serial_blas():
        return ScoredDataset(*identity, describe(problem), scores)


def evaluation(
    problem: Problem, protocol: Protocol, pairs: tuple[Pair, ...], cache: Path, threads=None
) -> Evaluation:
    key = f"{problem.fingerprint[:12]}-{zlib.crc32(repr(pairs).encode()):08x}"
    path = cache / protocol.name / f"{problem.name}-{key}.npz"
    if not path.is_file():
        repeats = range(protocol.repeats)
        scored = score_pairs(problem, protocol, repeats, pairs=pairs, threads=threads)
        path.parent.mkdir(parents=True, exist_ok=True)
        with durable.replacing(path) as unfinished, unfinished.open("wb") as file:
            np.savez(file, sizes=scored.sizes, gmean=scored.curves["gmean"])
    with np.load(path) as kept:
        return Evaluation(protocol, 0, pairs, kept["sizes"], {"gmean": kept["gmean"]})


def refreshed(path: Path, arguments: argparse.Namespace) -> ScoredDataset:
    problem, protocol = problem_in(path), arguments.protocol
    shipped = {each.fingerprint: each.scores for each in starter(protocol).knowledge.datasets}
    old = shipped.get(problem.fingerprint, np.full(len(protocol.pairs), np.nan))

    def with_scores_of(pairs):
        scores, curves = old.copy(), evaluation(problem, protocol, pairs, arguments.cache, 1)
        scores[list(map(protocol.pairs.index, pairs))] = curves.mean_curves.max(axis=1)
        return scores

    def has_changed():
        """Any change in preprocessing or in the folds shows in two of the quickest pairs."""
        quick = tuple(Pair(selector, "naive_bayes") for selector in ("chi2", "fisher"))
        return not np.allclose(with_scores_of(quick), old, rtol=0, atol=1e-4)

    is_named = any(fnmatch(problem.name, each) or each == problem.kind for each in arguments.redo)
    if np.isnan(old).any() or ("changed" in arguments.redo and has_changed()):
        pairs = protocol.pairs
    else:
        methods = {*(arguments.methods or protocol.selectors)} if is_named else set()
        pairs = tuple(pair for pair in protocol.pairs if methods.intersection(pair))
    scores = with_scores_of(pairs) if pairs else old
    if pairs:
        moved = np.abs(scores - old).max()
        print(f"{problem.name}: {len(pairs)} pairs scored, moving up to {moved:.4f}", flush=True)
    return replace(described(problem, scores), starter=True)


def main() -> None:
    parser = scores_parser(__doc__)
    parser.add_argument(
        "--redo",
        nargs="+",
        default=[],
        help="datasets to score again: patterns such as '*', kinds of data such as counts, or "
        "'changed' for those on which two quick pairs no longer give their shipped scores",
    )
    parser.add_argument("--methods", nargs="+", help="on those named, only these methods' pairs")
    parser.add_argument("--processes", type=int, default=thread_count(-1))
    parser.add_argument("--out", type=Path, help="write here, and leave the shipped file")
    arguments = parser.parse_args()
    protocol = arguments.protocol
    if unknown := set(arguments.methods or ()) - {*protocol.selectors, *protocol.classifiers}:
        parser.error(f"the protocol has no {', '.join(unknown)}")

    paths = [path for corpus in CORPORA for path in files(arguments.shared, corpus)]
    largest_first = sorted(paths, key=lambda path: -path.stat().st_size)
    with ProcessPoolExecutor(arguments.processes, multiprocessing.get_context("spawn")) as pool:
        results = pool.map(partial(refreshed, arguments=arguments), largest_first)
        by_path = dict(zip(largest_first, results, strict=True))
    knowledge = KnowledgeBase(protocol, tuple(map(by_path.get, paths)))
    slow = [metamodel for metamodel in METAMODELS.values() if metamodel.slow]
    version, _ = fit_and_try(knowledge, len(knowledge), slow, arguments.processes)
    size = (arguments.out or starter_path(protocol)).write_bytes(version.to_bytes())
    print(f"{len(knowledge)} datasets, {len(set(knowledge.studies))} studies, {size:,} bytes")


if __name__ == "__main__":
    main()
