"""One model of an ensemble: a selector, a view of the features, and a classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.methods.classifiers.forest import Forests
from fsrank.methods.classifiers.model import Classifier, Model
from fsrank.methods.registry import METHODS
from fsrank.methods.regressors.forest import NumericForests
from fsrank.methods.selectors.fisher import fisher
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.training import Training
from fsrank.models.weighting import WEIGHTINGS, ridge
from fsrank.preprocessing.quantiles import fit_knots, quantiles
from fsrank.preprocessing.scaling import Scaling

# Weighted features together vary as much as this many standardised ones.
_WEIGHTED_VARIANCE = 100
_FURTHEST = 2.5
"""In standard deviations, for clipped values."""
_MOST_FEATURES = 5000
_View = tuple[Training, Integers, Floats, Scaling]


@stored(
    "Recipe",
    selector="selector",
    classifier="classifier",
    size="size",
    on_ranks="on_ranks",
    weighted="weighted",
    clipped="clipped",
)
@dataclass(frozen=True)
class Recipe:
    selector: str
    classifier: str
    size: int | None = None
    """How many features are kept; None for all."""
    on_ranks: bool = False
    weighted: bool = False
    """Whether each feature is scaled by the root of its score."""
    clipped: bool = False

    def __str__(self) -> str:
        view = ("weighted " * self.weighted) + ("ranks" if self.on_ranks else "values")
        if self.selector == "none":
            return f"{self.classifier} on the {view} of all features"
        which = "all features" if self.size is None else f"up to {self.size} features"
        return f"{self.classifier} on the {view} of {which} by {self.selector}"


@stored(
    "Member", recipe="recipe", columns="columns", knots="knots", scaling="scaling", model="model"
)
@dataclass(frozen=True)
class Member:
    recipe: Recipe
    columns: Integers
    knots: Floats
    """Quantiles for ranks, the two limits for clipped values, or else empty."""
    scaling: Scaling
    model: Model

    def scores(self, X: Floats) -> Floats:
        """Samples by classes."""
        values = X.take(self.columns, axis=1)
        if self.knots.size:
            values = quantiles(values, self.knots)
        # In double precision, rounding does not depend on how many samples come together.
        return self.model.scores(self.scaling(values).astype(np.float64))[0]

    def is_sound(self, n_classes: int) -> bool:
        width, model = len(self.columns), self.model
        if isinstance(model, Forests) and not (
            len(model.class_weights) == n_classes
            and all(forest.is_sound(width, n_classes) for forest in model.forests)
        ):
            return False
        if isinstance(model, NumericForests) and not model.is_sound(width):
            return False
        has_knots = not self.knots.size or self.knots.shape[1:] == (width,)
        return has_knots and self.scaling.fits(width)


def fit_members(training: Training, recipes: Sequence[Recipe]) -> list[Member]:
    methods, screened = METHODS[training.outcome_kind], np.arange(training.X.shape[1])
    selectors = {**methods.selectors, **WEIGHTINGS}
    classifiers: dict[str, Classifier] = {"ridge": ridge, **methods.classifiers}
    if training.outcome is None and len(screened) > _MOST_FEATURES:
        screened = np.sort(best_features(fisher(training, 0), _MOST_FEATURES, training))
        units = np.broadcast_to(training.units, training.X.shape[1])[screened]
        training = replace(training.columns(screened), units=units)

    @cache
    def scores_by(selector: str) -> Floats:
        select = selectors[selector]
        most = max(recipe.size or 1 for recipe in recipes if recipe.selector == selector)
        return np.ones(training.X.shape[1]) if select is None else select(training, most)

    @lru_cache(maxsize=1)  # neighbours that differ only in their classifier share the work
    def view_for(recipe: Recipe) -> _View:
        return _view(training, recipe, scores_by(recipe.selector))

    def fit(recipe: Recipe) -> Member:
        view, columns, knots, scaling = view_for(replace(recipe, classifier=""))
        model = classifiers[recipe.classifier](view, np.array([len(columns)]))
        return Member(recipe, screened[columns], knots, scaling, model)

    return list(map(fit, recipes))


def _view(training: Training, recipe: Recipe, scores: Floats) -> _View:
    size = recipe.size or len(scores)
    if recipe.weighted and scores.any():
        size = min(size, int(np.sum(scores > 1e-12 * scores.max())))
    columns = (
        best_features(scores, size, training) if size < len(scores) else np.arange(len(scores))
    )
    view, knots = training.columns(columns), np.empty((0, 0), np.float32)
    if recipe.on_ranks:
        knots = fit_knots(view.X)
    elif recipe.clipped:
        plain = training.standardiser
        reach = _FURTHEST * np.nan_to_num(plain.unit[columns], posinf=0)
        knots = np.array([plain.origin[columns] - reach, plain.origin[columns] + reach], np.float32)
    if knots.size:
        view = view.with_values(quantiles(view.X, knots))
    scaling = view.standardiser
    if recipe.weighted and scores.any():
        shares = scores[columns] / scores[columns].sum()
        scaling = Scaling(scaling.origin, scaling.unit / np.sqrt(_WEIGHTED_VARIANCE * shares))
    return view.with_values(scaling(view.X)), columns, knots, scaling
