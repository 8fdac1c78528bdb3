"""Make the starter knowledge base that ships in fsrank/metamodels/data/.

    python benchmarks/starter.py --protocol standard --cache SCORES [--redo changed]

Every dataset is described again, and the metamodels are fitted again. Scoring takes nearly all the
time, so a dataset keeps its shipped scores unless its values have changed or `--redo` names it.

Each dataset's curves go to the cache folder as soon as they are known. A stopped run resumes from
them. After a method changes, use a new folder.
"""

import argparse
import multiprocessing
import zlib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import numpy as np
from corpus import argument_parser, files, problem_in
from starter_cohorts import COHORTS, SHARED_PATIENTS, Cohort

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

Source = Path | Cohort


def sources(shared: Path) -> dict[str, Sequence[Source]]:
    """By corpus."""
    return {part: files(shared, part) for part in ("paper", "extra")} | {"cohorts": COHORTS}


def problem_of(source: Source, shared: Path) -> Problem:
    return source.problem(shared) if isinstance(source, Cohort) else problem_in(source)


def scores_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argument_parser(description)
    parser.add_argument("--protocol", type=protocol_named, default=protocol_named())
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the curves")
    return parser


def evaluation(
    problem: Problem, protocol: Protocol, pairs: tuple[Pair, ...], cache: Path
) -> Evaluation:
    key = f"{problem.fingerprint[:12]}-{zlib.crc32(repr(pairs).encode()):08x}"
    path = cache / protocol.name / f"{problem.name}-{key}.npz"
    if not path.is_file():
        repeats = range(protocol.repeats)
        scored = score_pairs(problem, protocol, repeats, pairs=pairs, threads=1)
        path.parent.mkdir(parents=True, exist_ok=True)
        with durable.replacing(path) as unfinished, unfinished.open("wb") as file:
            np.savez(file, sizes=scored.sizes, gmean=scored.curves["gmean"])
    with np.load(path) as kept:
        return Evaluation(protocol, 0, pairs, kept["sizes"], {"gmean": kept["gmean"]})


def refreshed(source: Source, arguments: argparse.Namespace) -> ScoredDataset:
    problem, protocol = problem_of(source, arguments.shared), arguments.protocol
    shipped = {each.fingerprint: each.scores for each in starter(protocol).knowledge.datasets}
    old = shipped.get(problem.fingerprint, np.full(len(protocol.pairs), np.nan))

    def with_scores_of(pairs):
        scores, curves = old.copy(), evaluation(problem, protocol, pairs, arguments.cache)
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
    identity = problem.name, problem.study, problem.fingerprint, hash_samples(problem.X)
    aliases = SHARED_PATIENTS.get(problem.study or "", ())
    with serial_blas():
        return ScoredDataset(*identity, describe(problem), scores, starter=True, aliases=aliases)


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

    every_source = [each for corpus in sources(arguments.shared).values() for each in corpus]
    with ProcessPoolExecutor(arguments.processes, multiprocessing.get_context("spawn")) as pool:
        datasets = tuple(pool.map(partial(refreshed, arguments=arguments), every_source))
    knowledge = KnowledgeBase(protocol, datasets)
    slow = [metamodel for metamodel in METAMODELS.values() if metamodel.slow]
    version, _ = fit_and_try(knowledge, len(knowledge), slow, arguments.processes, ten_fold=False)
    size = (arguments.out or starter_path(protocol)).write_bytes(version.to_bytes())
    print(f"{len(knowledge)} datasets, {len(set(knowledge.studies))} studies, {size:,} bytes")


if __name__ == "__main__":
    main()
