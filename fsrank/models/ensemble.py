"""Average a few strong and different models, each calibrated and weighted by a short probe."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.metamodels.recommendation import instant_order
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.folds import prepare_fold
from fsrank.model_selection.splitters import (
    Split,
    StratifiedFolds,
    seed_for,
)
from fsrank.models.blending import Blend, fit_blend
from fsrank.models.members import Member, Recipe, fit_members
from fsrank.models.panel import on_panel
from fsrank.preprocessing.pipeline import Preprocessor

# No one of these is best everywhere, and they err on different samples.
_CORE = (
    Recipe("none", "forest"),
    Recipe("none", "logistic"),
    Recipe("forest", "logistic", on_ranks=True, weighted=True),
    Recipe("forest", "logistic", 50, on_ranks=True),
    Recipe("forest", "forest", 200),
    Recipe("elastic_net", "logistic", 50),
    Recipe("relieff", "logistic", 50),
    Recipe("kruskal", "logistic", 500, on_ranks=True),
)
_ON_A_PANEL = (
    Recipe("none", "forest"),
    Recipe("none", "logistic"),
    Recipe("none", "logistic", on_ranks=True),
    Recipe("none", "lda"),
)
_RECOMMENDED = 2
# A model file holds linear models and forests, and so no training sample.
_STORABLE = ("logistic", "svm", "lda", "centroids", "forest")
_FEWEST_SUBJECTS = 10


@dataclass(frozen=True)
class EnsembleSettings:
    knowledge: KnowledgeBase
    seed: int = 0
    max_features: int | None = None
    leave_out: tuple[str, ...] = ()
    """Further studies, names or fingerprints that the recommendation may not learn from."""

    def __post_init__(self) -> None:
        most = self.max_features
        if most is not None and not (isinstance(most, int | np.integer) and most >= 1):
            raise InputError(f"max_features must be a whole number from 1 up, not {most!r}.")


@stored("Ensemble", preprocessor="preprocessor", members="members", blend="blend")
@dataclass(frozen=True)
class Ensemble:
    """Its probabilities are those of a population in which all classes are equally common."""

    preprocessor: Preprocessor
    members: tuple[Member, ...]
    blend: Blend

    def probabilities(self, X: Floats) -> Floats:
        prepared = self.preprocessor(X)
        return self.blend(np.stack([member.scores(prepared) for member in self.members], axis=-2))

    def description(self) -> pl.DataFrame:
        names = [str(member.recipe) for member in self.members]
        return pl.DataFrame({"model": names, "weight": self.blend.weights}).sort(
            "weight", descending=True
        )


@dataclass(frozen=True)
class Fitted:
    ensemble: Ensemble
    columns: Integers
    """The features that the ensemble takes."""
    held_out: Floats
    """Repeats by samples by classes: the probe's probabilities. No repeats if there was none."""


def fit_ensemble(
    problem: Problem, settings: EnsembleSettings, threads: int | None = None
) -> Fitted:
    seed, n_samples = seed_for(problem, "ensemble", settings.seed), len(problem.y)
    has_panel = (settings.max_features or np.inf) < problem.X.shape[1]
    can_probe = problem.n_subjects >= _FEWEST_SUBJECTS
    recipes = (
        _ON_A_PANEL if has_panel else _CORE + (_recommended(problem, settings) if can_probe else ())
    )
    repeats = (1 if n_samples >= 50 else 2) if can_probe else 0
    run = partial(_fit_and_score, problem, recipes, settings.max_features)
    probe = cross_validate(problem, StratifiedFolds(range(repeats), seed), run, threads, refit=seed)
    (preprocessor, members, columns), scores = probe.refitted, probe.predictions
    blend, kept = fit_blend(problem.y, scores, problem.n_subjects)
    ensemble = Ensemble(preprocessor, tuple(members[index] for index in kept), blend)
    return Fitted(ensemble, columns, blend(scores[:, :, kept]))


def _recommended(problem: Problem, settings: EnsembleSettings) -> tuple[Recipe, ...]:
    """The best pairs of the instant recommendation that differ from the core and each other."""
    chosen: list[Recipe] = []
    for selector, classifier in instant_order(problem, settings.knowledge, settings.leave_out):
        is_new = all((r.selector, r.classifier) != (selector, classifier) for r in _CORE)
        differs = all(r.selector != selector and r.classifier != classifier for r in chosen)
        if is_new and differs and classifier in _STORABLE:
            chosen.append(Recipe(selector, classifier, None if selector == "none" else 50))
    return tuple(chosen[:_RECOMMENDED])


def _fit_and_score(
    problem: Problem, recipes: tuple[Recipe, ...], max_features: int | None, split: Split
) -> tuple[Floats, tuple[Preprocessor, list[Member], Integers] | None]:
    problem, columns = on_panel(problem, split, max_features)
    fold = prepare_fold(problem, split, problem.kind)
    members = fit_members(fold.training, recipes)
    scores = np.stack([member.scores(fold.X_test) for member in members], axis=1)
    kept = None if len(split.test) else (fold.preprocessor, members, columns)
    return fold.for_all_classes(scores), kept
