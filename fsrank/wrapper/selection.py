"""The whole selection on one set of training samples: Boruta, then a wrapper a classifier."""

from dataclasses import dataclass

from fsrank._runtime.arrays import Integers
from fsrank.methods.selectors.boruta import BorutaSettings, Verdict, run_boruta
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.training import Training
from fsrank.wrapper.judging import judge_for
from fsrank.wrapper.reduction import Wrapped, wrap
from fsrank.wrapper.settings import Settings

MOST_CANDIDATES = 50
FEWEST_CANDIDATES = 10


@dataclass(frozen=True)
class Selection:
    verdict: Verdict
    candidates: Integers
    wrapped: dict[str, Wrapped]


def select(training: Training, settings: Settings, is_final: bool = False) -> Selection:
    """Where Boruta keeps few features or none, the most important others fill the list.

    Many classes need many features, so the list has at least two for each.
    """
    budget = settings.budget(len(training.y), is_final)
    boruta = BorutaSettings(
        budget.iterations, trees=budget.ranking_trees, most_features=budget.most_features
    )
    verdict = run_boruta(training.cases, boruta, training.rng("boruta"))
    n_classes = 1 if training.outcome else len(training.class_sizes)
    n_confirmed = int(verdict.confirmed.sum())
    count = min(max(n_confirmed, FEWEST_CANDIDATES, 2 * n_classes), MOST_CANDIDATES)
    candidates = best_features(verdict.scores(), count, training)
    names = judge_for(training).wrapped
    wrapped = {name: wrap(training, candidates, name, settings, budget) for name in names}
    return Selection(verdict, candidates, wrapped)
