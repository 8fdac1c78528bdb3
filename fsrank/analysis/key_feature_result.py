"""What a search for key features found."""

from dataclasses import dataclass, replace

import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.display import Displayed
from fsrank.analysis.signal import SignalTest, WithVerdict
from fsrank.data.kinds import Kind
from fsrank.errors import listing
from fsrank.wrapper.settings import Settings


@dataclass(frozen=True)
class Evidence:
    """What the figures draw."""

    candidates: list[str]
    decisions: list[str]
    importances: Floats
    """Boruta's iterations by candidates; NaN once a candidate is rejected."""
    shadows: Floats
    """Iterations by the shadows' least, mean and greatest importance."""
    values: Floats
    """Samples by key features, standardised, in the order of `by_class`."""
    labels: list[str]


@dataclass(frozen=True, repr=False)
class KeyFeatures(WithVerdict, Displayed):
    """A few features that predict the outcome. Without signal, none is presented as key.

    Attributes
    ----------
    verdict : {"signal", "no signal", "cannot tell"}
        The same as that of `analyze`. `headline` puts it in words.
    metric : {"balanced_accuracy", "r2", "concordance"}
        What `accuracy` holds.
    features : polars.DataFrame
        A row for each classifier and key feature.
    by_class : polars.DataFrame
        Each key feature's effect and detection rate in each class, or part of another outcome.
    accuracy : polars.DataFrame
        A row for each classifier. `nested` is the score to expect on new samples. It
        is null where the classes coincide with the batches or the depth.
    recalls : polars.DataFrame
        Each class's nested recall.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> noise = fsrank.key_features(planted(12, 10, n_planted=0))
    >>> noise.signal, noise.features.height
    (False, 0)
    """

    shown_tables = ("features", "accuracy")

    test: SignalTest
    metric: str
    features: pl.DataFrame
    by_class: pl.DataFrame
    accuracy: pl.DataFrame
    recalls: pl.DataFrame
    curves: pl.DataFrame
    n_confirmed: int
    kind: Kind
    settings: Settings
    evidence: Evidence

    def as_the_test_allows(self) -> KeyFeatures:
        if self.signal:
            return self
        accuracy = self.accuracy.with_columns(n_features=pl.lit(0, pl.Int64))
        recalls, curves = self.recalls, self.curves
        if self.test.is_confounded:
            unknown = pl.when(False).then(pl.col(pl.Float64).exclude("chance")).name.keep()
            accuracy, recalls, curves = (
                accuracy.with_columns(unknown),
                recalls.clear(),
                curves.clear(),
            )
        empty = {"features": self.features.clear(), "by_class": self.by_class.clear()}
        return replace(self, accuracy=accuracy, recalls=recalls, curves=curves, **empty)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        names = listing(self.features["feature"].unique(maintain_order=True)) or "none"
        return f"KeyFeatures: {self.headline}\n    features: {names}"

    @property
    def p_value(self) -> float:
        return self.test.p_value

    @property
    def stability(self) -> float:
        """The mean over the classifiers of each one's stability index."""
        return float(self.accuracy["stability"].to_numpy().mean())

    @property
    def notes(self) -> list[str]:
        """What a reader must know of how the sets came about."""
        if not self.signal:
            return []
        notes = []
        if short := self.accuracy.filter(~pl.col("reached_threshold"))["classifier"].to_list():
            notes.append(
                f"No set reached the threshold of {self.settings.threshold:g} with "
                f"{', '.join(short)}; shown is the smallest within one standard error of the best."
            )
        if not self.features["confirmed"].all():
            notes.append("Some key features were not confirmed by Boruta; see `confirmed`.")
        return notes
