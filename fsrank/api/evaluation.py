"""`fsrank.evaluate`."""

from collections.abc import Mapping, Sequence
from typing import Any

from fsrank._runtime.threads import Progress
from fsrank.api.inputs import as_problem
from fsrank.model_selection.custom import customise
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import protocol_for
from fsrank.model_selection.result import Evaluation
from fsrank.repository.jobs.compiling import compile_if_first_run


def evaluate(
    X: Any,
    y: Any = None,
    *,
    protocol: str = "standard",
    repeats: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    outcome: str | None = None,
    kind: str | None = None,
    selectors: Sequence[Any] | Mapping[str, Any] | None = None,
    classifiers: Sequence[Any] | Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Cross-validate every pair of selector and classifier.

    Parameters
    ----------
    X, y, subjects, batches, covariates, outcome, kind, seed, threads
        As for `analyze`. The `paper` protocol ignores batches and covariates.
    protocol : {"standard", "paper"}
        Which pairs are scored, and how. For a number or for survival, "standard" means the
        protocol "continuous" or "survival", whose `classifier` is a regressor.
    repeats : int, optional
        Rounds of five folds; else the protocol's own.
    selectors, classifiers : list or dict, optional
        In place of the protocol's own: the names of fsrank's methods, and scikit-learn estimators.
    progress : callable, optional
        Called with the folds done and their total.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> fsrank.evaluate(planted(30, 50), protocol="paper", repeats=1).scores.height
    12
    """
    problem = as_problem(
        X, y, subjects=subjects, batches=batches, covariates=covariates, outcome=outcome, kind=kind
    )
    chosen, methods = customise(
        protocol_for(problem.outcome.kind, protocol), selectors, classifiers
    )
    compile_if_first_run(threads)
    return score_pairs(
        problem,
        chosen,
        range(chosen.repeats if repeats is None else repeats),
        seed=seed,
        threads=threads,
        progress=progress,
        methods=methods,
    )
