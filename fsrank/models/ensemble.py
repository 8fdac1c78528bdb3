"""Average a few strong and different models, each calibrated and weighted by a short probe."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.data.kinds import some_columns
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.metamodels.recommendation import instant_order
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.folds import prepare_fold
from fsrank.model_selection.splitters import (
    FEWEST_SUBJECTS,
    Split,
    inner_splitter,
    seed_for,
)
from fsrank.models.blending import Blend, fit_blend
from fsrank.models.fitted import Fitted
from fsrank.models.linear_blending import LinearBlend, fit_linear_blend
from fsrank.models.members import Member, Recipe, fit_members
from fsrank.models.numeric_recipes import NUMERIC_RECIPES, ON_A_NUMERIC_PANEL
from fsrank.models.panel import on_panel
from fsrank.models.representation import (
    VALUES,
    WithinSample,
    against_profile,
    choose_representation,
    represented,
)
from fsrank.preprocessing.pipeline import Preprocessor
from fsrank.preprocessing.transforming import is_sparse

# No one of these is best everywhere, and they err on different samples.
_ALWAYS = (
    Recipe("none", "forest"),
    Recipe("spread", "ridge", weighted=True, clipped=True),
    Recipe("kruskal", "ridge", 1000, on_ranks=True, weighted=True),
    Recipe("elastic_net", "logistic", 50),
)
_IF_DENSE = (
    Recipe("difference", "ridge", 500, on_ranks=True, weighted=True),
    Recipe("ridge", "ridge", 1000, weighted=True, clipped=True),
    Recipe("squared_relieff", "ridge", 1000, weighted=True, clipped=True),
    Recipe("squared_relieff", "forest", 200),
)
# Among zeros, distances and variances say little, and a forest finds the features better.
_IF_SPARSE = (
    Recipe("forest", "ridge", 1000, on_ranks=True, weighted=True),
    Recipe("forest", "forest", 200),
)
_ACROSS_BATCHES = (Recipe("agreement", "logistic", 100), Recipe("agreement", "forest", 100))
_ON_A_PANEL = (
    Recipe("none", "forest"),
    Recipe("none", "logistic"),
    Recipe("none", "logistic", on_ranks=True),
    Recipe("none", "lda"),
)
_RECOMMENDED = 2
# A model file holds linear models and forests, and so no training sample.
_STORABLE = ("logistic", "svm", "lda", "centroids", "forest")
_SAMPLES_FOR_ONE_REPEAT = 50


@dataclass(frozen=True)
class EnsembleSettings:
    knowledge: KnowledgeBase | None
    """Only classes need it."""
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
    blend: Blend | LinearBlend

    def predict(self, X: Floats) -> Floats:
        prepared = self.preprocessor(X)
        return self.blend(np.stack([member.scores(prepared) for member in self.members], axis=-2))

    @property
    def representation(self) -> str:
        first = self.preprocessor.steps[0]
        return first.name if isinstance(first, WithinSample) else VALUES

    def is_sound(self, n_features: int, n_classes: int) -> bool:
        takes_them = self.preprocessor.n_features == n_features and self.preprocessor.is_sound()
        return takes_them and all(member.is_sound(n_classes) for member in self.members)

    def description(self) -> pl.DataFrame:
        names = [str(member.recipe) for member in self.members]
        return pl.DataFrame({"model": names, "weight": self.blend.weights}).sort(
            "weight", descending=True
        )


def fit_ensemble(
    problem: Problem, settings: EnsembleSettings, threads: int | None = None
) -> Fitted:
    """With batches, it is calibrated and weighted on batches that are left out."""
    seed, n_features = seed_for(problem, "ensemble", settings.seed), problem.X.shape[1]
    size = min(settings.max_features or n_features, n_features)
    can_probe = problem.n_subjects >= FEWEST_SUBJECTS
    recipes: tuple[Recipe, ...] = _ON_A_PANEL
    if problem.numeric:
        recipes = (
            NUMERIC_RECIPES[problem.outcome.kind] if size == n_features else ON_A_NUMERIC_PANEL
        )
    elif size == n_features:
        recipes = _ALWAYS + (_IF_SPARSE if is_sparse(some_columns(problem.X) != 0) else _IF_DENSE)
        recipes += _ACROSS_BATCHES * bool(problem.batch_codes.any())
        recipes += _recommended(problem, settings, recipes) if can_probe else ()
    splitter = inner_splitter(problem, seed, _SAMPLES_FOR_ONE_REPEAT)
    name = choose_representation(problem, size, splitter if can_probe else None, threads)
    run = partial(_fit_and_score, problem, represented(problem, name), recipes, size)
    probe = cross_validate(problem, splitter, run, threads, refit=seed)
    (preprocessor, members, columns), scores = probe.refitted, probe.predictions
    blend, kept = (fit_linear_blend if problem.numeric else fit_blend)(problem, scores)
    ensemble = Ensemble(preprocessor, tuple(members[index] for index in kept), blend)
    return Fitted(ensemble, columns, blend(scores[:, :, kept]))


def _recommended(
    problem: Problem, settings: EnsembleSettings, core: tuple[Recipe, ...]
) -> tuple[Recipe, ...]:
    """The best pairs of the instant recommendation that differ from the core and each other."""
    assert settings.knowledge is not None
    chosen: list[Recipe] = []
    for selector, classifier in instant_order(problem, settings.knowledge, settings.leave_out):
        is_new = all((r.selector, r.classifier) != (selector, classifier) for r in core)
        differs = all(r.selector != selector and r.classifier != classifier for r in chosen)
        if is_new and differs and classifier in _STORABLE:
            chosen.append(Recipe(selector, classifier, None if selector == "none" else 50))
    return tuple(chosen[:_RECOMMENDED])


def _fit_and_score(
    raw: Problem,
    representation: tuple[Problem, WithinSample | None],
    recipes: tuple[Recipe, ...],
    size: int,
    split: Split,
) -> tuple[Floats, tuple[Preprocessor, list[Member], Integers] | None]:
    problem, first_step = representation
    problem, columns = on_panel(problem, split, size)
    if first_step and size < raw.X.shape[1]:  # an assay ranks its features among themselves
        problem, first_step = represented(raw.with_features(columns), first_step.name)
    problem, first_step = against_profile(problem, first_step, split.train)
    fold = prepare_fold(problem, split, problem.kind)
    members = fit_members(fold.training, recipes)
    scores = np.stack([member.scores(fold.X_test) for member in members], axis=1)
    kept = None if len(split.test) else (fold.preprocessor.after(first_step), members, columns)
    return fold.for_all_classes(scores), kept
