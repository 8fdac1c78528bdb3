"""`fsrank.recommend`."""

from pathlib import Path
from typing import Any

from fsrank._runtime.display import Displayed
from fsrank._runtime.threads import Progress
from fsrank.api.inputs import as_problem, warn_of
from fsrank.metamodels import probe_alone
from fsrank.metamodels.recommendation import Ranking, chosen_model, probe_pairs, recommend_pairs
from fsrank.metamodels.starter import starter
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import Protocol, protocol_for, protocol_named


class Recommendation(Ranking, Displayed):
    """What `recommend` gives. Its figures rank pairs, and none estimates accuracy on new samples.

    Attributes
    ----------
    ranking : polars.DataFrame
        A row a pair, best first. `gap_low` to `gap_high` is a 90% interval for its Gmean gap to
        the best pair. The paper's metamodels give an order alone, and leave the figures null.
    similar : polars.DataFrame
        The known datasets that are most like this one, and the best pair on each.
    protocol, model : str
        The protocol whose pairs are ranked, and the metamodel that ranked them.
    learned_from, own_datasets : int
        How many datasets were learned from, and how many of those are the lab's own.
    left_out : list of str
        Known datasets of the same study, which were not learned from.

    Examples
    --------
    >>> import fsrank, fsrank.synthetic
    >>> result = fsrank.recommend(fsrank.synthetic.planted(), probe_repeats=0)
    >>> result.model, len(result.ranking), result.ranking.columns[:3]
    ('instant', 77, ['rank', 'selector', 'classifier'])
    """

    shown_tables = ("ranking",)

    def __repr__(self) -> str:
        best = self.ranking["rank", "selector", "classifier", "n_features", "expected_gap"].head(3)
        return f"Recommendation among {len(self.ranking)} pairs, {self.protocol} protocol\n{best}"

    def estimator(self, rank: int = 1) -> Any:
        """The pair of this rank as a scikit-learn estimator, not yet fitted."""
        from fsrank.api.pair import PAIRS

        best = self.ranking.row(rank - 1, named=True)
        size = {"n_features": best["n_features"]} if best["n_features"] else {}
        pair = PAIRS[protocol_named(self.protocol).outcome]
        return pair(best["selector"], best["classifier"], protocol=self.protocol, **size)


def recommend(
    X: Any,
    y: Any = None,
    *,
    protocol: str | None = None,
    model: str | None = None,
    probe_repeats: int | None = None,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    outcome: str | None = None,
    kind: str | None = None,
    study: str | None = None,
    home: Path | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Recommendation:
    """Rank the selector and classifier pairs for a dataset, in seconds.

    By default, what other datasets showed is combined with a short cross-validation of this one.
    For a number or for survival, that cross-validation alone decides.

    Parameters
    ----------
    X, y, subjects, batches, covariates, outcome, kind, seed, threads
        As for `analyze`.
    protocol : {"standard", "paper"}
        Whose pairs are ranked.
    model : str, optional
        Another metamodel, such as "network" or "lambdarank".
    probe_repeats : int, optional
        How often the short cross-validation tries every pair. 0 gives the instant answer.
    study : str, optional
        This dataset's study, whose other datasets are never learned from.
    home : path, optional
        A repository whose datasets are learned from too.
    progress : callable, optional
        Called with the folds done and their total.

    Returns
    -------
    Recommendation

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> fsrank.recommend(planted(), probe_repeats=0).ranking.height
    77
    """
    model = chosen_model(model, probe_repeats)
    problem = as_problem(
        X,
        y,
        subjects=subjects,
        batches=batches,
        covariates=covariates,
        outcome=outcome,
        kind=kind,
        study=study,
    )
    chosen = protocol_for(problem.outcome.kind, protocol)
    running: dict[str, Any] = {"seed": seed, "threads": threads, "progress": progress}
    if problem.numeric:
        ranking = probe_pairs(problem, chosen, model, probe_repeats, **running)
        warn_of([probe_alone.NOTE])
    else:
        version = model_version(chosen, model, home)
        ranking = recommend_pairs(problem, version, model, probe_repeats, **running)
    return Recommendation(**vars(ranking))


def model_version(protocol: Protocol, model: str, home: Path | str | None) -> ModelVersion:
    """The starter, or what the repository has added to it."""
    shipped = starter(protocol)
    if home is None:
        return shipped
    from fsrank.repository.store.snapshot import known_datasets, latest_model

    if model not in shipped.weights:
        # It fits in milliseconds, and so need not wait for the flow to retrain.
        own = known_datasets(home, protocol)
        return ModelVersion(shipped.knowledge.joined(own)) if own else shipped
    stored = latest_model(home, protocol)
    latest = shipped if stored is None else ModelVersion.from_bytes(stored)
    return latest if model in latest.weights else shipped
