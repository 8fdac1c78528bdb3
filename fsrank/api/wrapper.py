"""`fsrank.key_features`."""

from typing import Any

from fsrank._runtime.threads import Progress
from fsrank.analysis.key_feature_result import KeyFeatures
from fsrank.analysis.key_features import find_key_features
from fsrank.api.inputs import as_problem
from fsrank.wrapper.settings import Settings


def key_features(
    X: Any,
    y: Any = None,
    *,
    seed: int = 0,
    threshold: float = 0.9,
    search: str = "forward",
    paper_budget: bool = False,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    outcome: str | None = None,
    kind: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> KeyFeatures:
    """Find a few features that predict the outcome, with Boruta and a wrapper.

    Parameters
    ----------
    X, y, subjects, batches, covariates, outcome, kind, seed, threads
        As for `analyze`.
    threshold : float
        The balanced accuracy, R² or concordance that a set of features should reach.
    search : {"forward", "random"}
        "random" also tries randomly drawn combinations of the candidates.
    paper_budget : bool
        Whether to allow 3,000 iterations of Boruta and 1,000 splits, as the paper did.
    progress : callable, optional
        Called with the folds done and their total.

    Returns
    -------
    KeyFeatures

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> found = fsrank.key_features(planted(20, 20, n_planted=2, shift=5))
    >>> found.verdict, found.features["feature"][0][:7]
    ('signal', 'planted')
    """
    settings = Settings(seed, threshold, search, paper_budget)
    return find_key_features(
        as_problem(
            X,
            y,
            subjects=subjects,
            batches=batches,
            covariates=covariates,
            outcome=outcome,
            kind=kind,
        ),
        settings,
        threads,
        progress,
    )
