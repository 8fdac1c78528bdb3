"""The whole selection on one set of training samples: Boruta, then a wrapper a classifier."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank.methods.selectors.boruta import BorutaSettings, Verdict, run_boruta
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.training import Training
from fsrank.wrapper.reduction import Wrapped, wrap
from fsrank.wrapper.settings import WRAPPED, Settings

MOST_CANDIDATES = 50
FEWEST_CANDIDATES = 10


@dataclass(frozen=True)
class Selection:
    verdict: Verdict
    candidates: Integers
    wrapped: dict[str, Wrapped]


def select(training: Training, settings: Settings) -> Selection:
    """Where Boruta keeps few features or none, the most important others fill the list."""
    boruta = BorutaSettings(iterations=3000) if settings.paper_budget else BorutaSettings()
    verdict = run_boruta(training.cases(), boruta, training.rng("boruta"))
    count = np.clip(verdict.confirmed.sum(), FEWEST_CANDIDATES, MOST_CANDIDATES)
    candidates = best_features(verdict.scores(), int(count), training)
    wrapped = {name: wrap(training, candidates, name, settings) for name in WRAPPED}
    return Selection(verdict, candidates, wrapped)
