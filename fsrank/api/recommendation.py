"""`fsrank.recommend`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fsrank._runtime.display import Displayed
from fsrank._runtime.threads import Progress
from fsrank.api.inputs import as_problem, warn_of
from fsrank.data.problem import Problem
from fsrank.metamodels import probe
from fsrank.metamodels.recommendation import Ranking, chosen_model, recommend_pairs
from fsrank.metamodels.starter import starter
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import Protocol, protocol_for, protocol_named
from fsrank.preprocessing.depth import follows_strata, log_depths

_PROBE_ALONE = (
    "The pairs are ranked by a short cross-validation of this dataset alone, since fsrank has "
    "learned only from studies of classes."
)


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation(Ranking, Displayed):
    """What `recommend` gives. Its figures rank pairs, and none estimates accuracy on new samples.

    Attributes
    ----------
    pick : Pick or None
        The one pair to use: its `selector`, `classifier` and `n_features`, its `expected_loss`
        against the best pair, and `n_tied`, the number of others that may do as well. It is None
        unless there is signal.
    advice : str
        The same in words, or why no pair is advised.
    verdict : str or None
        As in `analyze`. It is None where an answer without a probe found the classes so plainly
        apart that no test was run.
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

    verdict: str | None
    headline: str = ""

    @property
    def advice(self) -> str:
        return self.pick.sentence if self.pick else f"No pair is advised: {self.headline}."

    def __repr__(self) -> str:
        best = self.ranking["rank", "selector", "classifier", "n_features", "expected_gap"].head(3)
        title = f"Recommendation among {len(self.ranking)} pairs, {self.protocol} protocol"
        return f"{title}\n{self.advice}\n{best}"

    def estimator(self, rank: int = 1) -> Any:
        """The pair of this rank as a scikit-learn estimator, not yet fitted."""
        from fsrank.api.pair import PAIRS

        if self.pick is None:
            warn_of([self.advice])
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
    """Pick a selector and a classifier for a dataset, and rank all pairs, in seconds.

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
        By default it depends on the size of the study.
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
    if model == probe.NAME:
        from fsrank.repository.jobs.compiling import compile_if_first_run

        compile_if_first_run(threads)
    version = model_version(chosen, model, None if problem.numeric else home)
    ranking = recommend_pairs(
        problem, version, model, probe_repeats, seed=seed, threads=threads, progress=progress
    )
    if problem.numeric:
        warn_of([_PROBE_ALONE])
    # The test loads numba, which would double the time of an answer that needs no probe.
    if ranking.evaluation is None and ranking.is_far_above_chance and _is_plain(problem):
        return Recommendation(**vars(ranking), verdict=None)
    from fsrank.analysis.signal import signal_test

    test = signal_test(problem, seed, threads)
    if not test.signal:
        ranking = replace(ranking, pick=None)
    return Recommendation(**vars(ranking), verdict=test.verdict, headline=test.headline)


def _is_plain(problem: Problem) -> bool:
    """Whether no batch, covariate or depth could be what tells the classes apart."""
    if problem.batch_codes.any() or problem.covariates is not None:
        return False
    depths = log_depths(problem.X, problem.kind) if problem.normalise else None
    return depths is None or not follows_strata(depths, problem.y)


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
