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
    kind: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> KeyFeatures:
    """Find a few features that tell the classes apart; see `.features` and `.accuracy`."""
    settings = Settings(seed, threshold, search, paper_budget)
    return find_key_features(as_problem(X, y, subjects, kind), settings, threads, progress)
