"""A fitted signature: a weighted sum of a few terms, each worked out from raw values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.stored import stored
from fsrank.methods.classifiers.model import log_probabilities
from fsrank.models.signature_formula import expression
from fsrank.models.signature_terms import Terms


@stored("LinearScore", terms="terms", weights="weights", intercepts="intercepts")
@dataclass(frozen=True)
class LinearScore:
    """It takes raw values: the markers, best first, and then the normalisers."""

    terms: Terms
    weights: Floats
    """Markers by classes. Of two classes, the first has zeros."""
    intercepts: Floats

    def scores(self, X: Floats) -> Floats:
        return self.terms(X) @ self.weights + self.intercepts

    def predict(self, X: Floats) -> Floats:
        """Probabilities where all classes are equally common; or else the score itself."""
        scores = self.scores(X)
        return scores if len(self.intercepts) == 1 else np.exp(log_probabilities(scores))

    def formula(
        self, features: Sequence[str], classes: Sequence[str], positive: str | None = None
    ) -> str | dict[str, str]:
        """The log-odds of `positive` or, with more than two classes, a score for each class.

        `features` names the signature's own columns. The softmax of the scores gives the
        probabilities. Without classes, it is the number or the log hazard ratio.
        """
        if not classes:
            return expression(self.terms, features, self.weights[:, 0], self.intercepts[0])
        if len(classes) == 2:
            sign = _sign(classes, positive)
            weights, intercept = sign * self.weights[:, 1], sign * self.intercepts[1]
            return expression(self.terms, features, weights, intercept)
        return {
            name: expression(self.terms, features, weights, intercept)
            for name, weights, intercept in zip(
                classes, self.weights.T, self.intercepts, strict=True
            )
        }

    def table(
        self, features: Sequence[str], classes: Sequence[str], positive: str | None = None
    ) -> pl.DataFrame:
        """A row a feature. With more than two classes, a row shows the class that it moves most.

        The normalisers share equally the coefficient that cancels those of the markers.
        """
        n_markers, n_normalisers = self.terms.n_markers, self.terms.n_normalisers
        share = -self.weights[~self.terms.as_given].sum(axis=0) / max(n_normalisers, 1)
        weights = np.vstack([self.weights, np.tile(share, (n_normalisers, 1))])
        shown = np.abs(weights).argmax(axis=1)
        coefficients = weights[np.arange(len(weights)), shown]
        table = pl.DataFrame(
            {
                "feature": pl.Series(features, dtype=pl.String),
                "role": ["marker"] * n_markers + ["normaliser"] * n_normalisers,
                "coefficient": coefficients
                * (_sign(classes, positive) if len(classes) == 2 else 1),
                "fill": self.terms.fills,
            }
        )
        if len(classes) <= 2:
            return table
        return table.with_columns(pl.Series("class", [classes[code] for code in shown]))

    def is_sound(self, n_features: int, n_classes: int) -> bool:
        return (
            self.terms.is_sound(n_features)
            and self.weights.shape == (self.terms.n_markers, n_classes)
            and self.intercepts.shape == (n_classes,)
            and bool(np.isfinite(self.weights).all() and np.isfinite(self.intercepts).all())
            and not (n_classes == 2 and (self.weights[:, 0].any() or self.intercepts[0]))
        )


def _sign(classes: Sequence[str], positive: str | None) -> int:
    """The second class is the positive one, unless another is named."""
    return 1 if positive is None or list(classes).index(positive) else -1
