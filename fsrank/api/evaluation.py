"""`fsrank.evaluate`."""

from collections.abc import Mapping, Sequence
from typing import Any

from fsrank._runtime.threads import Progress
from fsrank.api.inputs import as_problem
from fsrank.model_selection.custom import customise
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import protocol_named
from fsrank.model_selection.result import Evaluation


def evaluate(
    X: Any,
    y: Any = None,
    *,
    protocol: str = "standard",
    repeats: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    subjects: Any = None,
    kind: str | None = None,
    selectors: Sequence[Any] | Mapping[str, Any] | None = None,
    classifiers: Sequence[Any] | Mapping[str, Any] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Cross-validate every pair of selector and classifier; see `.scores`.

    `selectors` and `classifiers` replace the protocol's own. They hold the names of fsrank's
    methods and scikit-learn estimators, as a list or in a dict under names of your choice.
    """
    chosen, methods = customise(protocol_named(protocol), selectors, classifiers)
    return score_pairs(
        as_problem(X, y, subjects, kind),
        chosen,
        range(chosen.repeats if repeats is None else repeats),
        seed=seed,
        threads=threads,
        progress=progress,
        methods=methods,
    )
