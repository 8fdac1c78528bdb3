"""The steps from a file to its rows. Each does one piece of work, commits it, and says what it did.

Heavy modules are imported on use, so that finding nothing to do stays quick.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError
from fsrank.repository.jobs.arrivals import signature
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import arrays, datasets, results
from fsrank.repository.store.failures import Work
from fsrank.repository.store.knowledge import read_known

Compute = Callable[..., Any]
"""Calls `function(*arguments, threads=..., progress=...)`, here or on another machine."""
Step = Callable[[Request, Work, Compute], str]

SEED = 0


def ingest(request: Request, work: Work, _: Compute) -> str:
    from fsrank.io.files import read_file

    file = request.repository.home / work.subject
    if not file.exists():
        raise InputError(f"{file} is gone, or its name is not valid UTF-8. If so, rename it.")
    data = read_file(file, InputOptions())
    if signature(file) != work.signature:
        return "changed while it was read, and will be read again"
    problem = prepare(data)
    outcome = datasets.admit(request.repository, work, data, problem)
    return " ".join([f"{outcome}.", *problem.notes])


def characterise(request: Request, work: Work, compute: Compute) -> str:
    from fsrank.repository.jobs.description import metafeatures_and_marks

    metafeatures, marks = compute(metafeatures_and_marks, _problem(request, work))
    results.save_description(request.repository, work, metafeatures, marks)
    return f"{len(metafeatures)} metafeatures."


def score(request: Request, work: Work, compute: Compute) -> str:
    """Compute only the repeats that are not stored yet."""
    from fsrank.model_selection.pairs import score_pairs

    repository, protocol = request.repository, request.scoring
    stored = arrays.load_evaluation(repository, work.curves, protocol) if work.curves else None
    repeats = range(stored.repeats if stored else 0, protocol.repeats)
    fresh = compute(score_pairs, _problem(request, work), protocol, repeats, seed=SEED)
    evaluation = stored.extended(fresh) if stored else fresh
    results.save_scores(repository, work, evaluation)
    best = evaluation.scores.row(0, named=True)
    return f"the best pair is {best['selector']} with {best['classifier']}."


def retrain(request: Request, work: Work, _: Compute) -> str:
    from fsrank.metamodels.retraining import TooFewDatasets, train

    repository, protocol = request.repository, request.scoring
    with repository.reading() as session:
        own = [
            replace(known, evaluation=arrays.load_evaluation(repository, curves, protocol))
            for known, curves in read_known(session, protocol)
        ]
    try:
        training = train(protocol, own, threads=request.threads)
    except TooFewDatasets as too_few:
        results.save_training(repository, work, protocol, None)
        return str(too_few)
    version = results.save_training(repository, work, protocol, training)
    trained = (
        f"version {version}, trained on {len(training.training_set)} datasets ({len(own)} own)."
    )
    return f"{trained} {training.note or ''}".strip()


def find_key_features(request: Request, work: Work, compute: Compute) -> str:
    from fsrank.analysis import key_features as search
    from fsrank.wrapper.settings import Settings

    found = compute(search.find_key_features, _problem(request, work), Settings(seed=SEED))
    results.save_key_features(request.repository, work, found)
    if not found.signal:
        return f"no signal detected (p = {found.p_value:.2g})."
    return f"{found.features['feature'].n_unique()} key feature(s)."


def _problem(request: Request, work: Work) -> Problem:
    assert work.matrix is not None and work.name is not None  # noqa: PT018
    return prepare(arrays.load_dataset(request.repository, work.matrix, work.name))
