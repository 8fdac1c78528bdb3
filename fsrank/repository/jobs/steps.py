"""The steps from a file to its rows. Each does one piece of work, commits it, and says what it did.

Heavy modules are imported on use, so that finding nothing to do stays quick.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError, counted, listing
from fsrank.io.sidecar import sidecar_path
from fsrank.model_selection.protocols import protocol_named
from fsrank.repository.jobs.arrivals import signature
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import arrays, datasets, results
from fsrank.repository.store.failures import Work
from fsrank.repository.store.forms import OPTIONS
from fsrank.repository.store.knowledge import read_known

Compute = Callable[..., Any]
"""Calls `function(*arguments, threads=..., progress=...)`, here or on another machine."""
Step = Callable[[Request, Work, Compute], str]

SEED = 0
_STUDY_REMOVED = "a study was removed meanwhile."


def ingest(request: Request, work: Work, _: Compute) -> str:
    from fsrank.io.files import read_file

    file = request.repository.home / work.subject
    if not file.exists():
        raise InputError(f"{file} is gone, or its name is not valid UTF-8. If so, rename it.")
    try:
        data = read_file(file, InputOptions())
        problem = prepare(data)
    except InputError as error:
        raise InputError(f"{error}\n{_remedy(file, str(error))}") from None
    if signature(file) != work.signature:
        return "changed while it was read, and will be read again"
    outcome = datasets.admit(request.repository, work, data, problem)
    return " ".join([f"{outcome}.", *problem.notes])


def renew(request: Request, work: Work, _: Compute) -> str:
    from fsrank.repository.jobs.renewal import as_read_today

    data = as_read_today(request.repository, _dataset(request, work))
    outcome = datasets.renew(request.repository, work, data, prepare(data))
    return f"from its stored matrix, since its file cannot be read: {outcome}."


def characterise(request: Request, work: Work, compute: Compute) -> str:
    from fsrank.repository.jobs.description import metafeatures_and_hashes

    metafeatures, hashes = compute(metafeatures_and_hashes, _problem(request, work))
    results.save_description(request.repository, work, metafeatures, hashes)
    return f"{len(metafeatures)} metafeatures."


def score(request: Request, work: Work, compute: Compute) -> str:
    """Compute only the repeats that are not stored yet."""
    from fsrank.model_selection.pairs import score_pairs

    assert work.repeats is not None
    repository = request.repository
    protocol = replace(protocol_named(work.protocol), repeats=work.repeats)
    stored = arrays.load_evaluation(repository, work.curves, protocol) if work.curves else None
    repeats = range(stored.repeats if stored else 0, protocol.repeats)
    fresh = compute(score_pairs, _problem(request, work), protocol, repeats, seed=SEED)
    evaluation = stored.extended(fresh) if stored else fresh
    results.save_scores(repository, work, evaluation)
    # No pair is named, since some pair is the best even on pure noise.
    return f"{len(evaluation.pairs)} pairs, {counted(evaluation.repeats, 'repeat')}."


def retrain(request: Request, work: Work, _: Compute) -> str:
    from fsrank.metamodels.retraining import TooFewDatasets, train

    repository, protocol = request.repository, protocol_named(work.protocol)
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
        return f"{found.headline.rstrip('.')}."
    return f"{counted(found.features['feature'].n_unique(), 'key feature')}."


def analyse(request: Request, work: Work, compute: Compute) -> str:
    from fsrank.analysis.record import results_of

    found = compute(results_of, _problem(request, work))
    results.save_analysis(request.repository, work, found)
    return f"{found.record.test.headline.rstrip('.')}."


def pool(request: Request, work: Work, compute: Compute) -> str:
    from fsrank.analysis import pooling

    if not (studies := _studies(request, work)):
        return _STUDY_REMOVED
    try:
        found = compute(pooling.pool, studies)
    except InputError as error:
        raise InputError(
            f"{error} Nothing more is pooled for {work.question} until a study is mended, removed "
            "or given another question."
        ) from None
    results.save_pool(request.repository, work, found)
    others = [data.name for data, counts in zip(studies, found.included, strict=True) if not counts]
    left_out = f" Left out {listing(others)}, whose verdict is cannot tell." if others else ""
    if found.effects is None:
        return f"too few studies count.{left_out}"
    return f"{len(found.effects):,} features over {sum(found.included)} studies.{left_out}"


def transfer(request: Request, work: Work, compute: Compute) -> str:
    from fsrank.analysis import pooling, validation

    if not (studies := _studies(request, work)):
        return _STUDY_REMOVED
    try:
        figures = compute(validation.transfer, pooling.comparable(studies))
    except InputError as error:
        raise InputError(f"From {work.about}: {error}") from None
    results.save_transfer(request.repository, work, figures)
    metric, estimate = figures.select("metric", "estimate").row(0)
    return f"{metric.replace('_', ' ')} {estimate:.2f}."


def _remedy(file: Path, cause: str) -> str:
    """Whoever drops a file in a folder has no command line on which to give an option."""
    mend = "The file is read again when it changes; deleting it clears this failure."
    if keys := [key for key in re.findall(r"--(?:no-)?(\w+)", cause) if key in OPTIONS]:
        line = "normalise = false" if keys[0] == "normalise" else f'{keys[0]} = "..."'
        place = f"a file {sidecar_path(file).name} beside it"
        return f"In a watched folder, an option is a line such as {line} in {place}. {mend}"
    return mend


def _studies(request: Request, work: Work) -> list[Dataset]:
    """Empty if one of them is gone."""
    rows = request.repository.read("datasets_with_ids", ids=work.dataset_ids)
    if len(rows) < len(work.studies):
        return []
    return [arrays.load_dataset(request.repository, row["matrix"], row["name"]) for row in rows]


def _problem(request: Request, work: Work) -> Problem:
    return prepare(_dataset(request, work))


def _dataset(request: Request, work: Work) -> Dataset:
    assert work.matrix is not None and work.name is not None  # noqa: PT018
    return arrays.load_dataset(request.repository, work.matrix, work.name)
