"""What a search for key features found."""

from dataclasses import dataclass, replace

import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank.analysis.signal import SignalTest
from fsrank.data.kinds import Kind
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


@dataclass(frozen=True)
class KeyFeatures:
    """Without signal, `features` and `by_class` are empty: no feature is presented as key."""

    signal: bool
    test: SignalTest
    features: pl.DataFrame
    """A row for each classifier and key feature."""
    by_class: pl.DataFrame
    accuracy: pl.DataFrame
    """A row for each classifier. `nested` is the balanced accuracy to expect on new samples."""
    recalls: pl.DataFrame
    curves: pl.DataFrame
    n_confirmed: int
    kind: Kind
    settings: Settings
    evidence: Evidence

    def without_signal(self) -> "KeyFeatures":
        accuracy = self.accuracy.with_columns(n_features=pl.lit(0, pl.Int64))
        empty = {"features": self.features.clear(), "by_class": self.by_class.clear()}
        return replace(self, signal=False, accuracy=accuracy, **empty)  # type: ignore[arg-type]

    @property
    def p_value(self) -> float:
        return self.test.p_value

    @property
    def stability(self) -> float:
        """The mean over the classifiers of each one's stability index."""
        return float(self.accuracy["stability"].to_numpy().mean())

    @property
    def headline(self) -> str:
        return self.test.verdict(self.signal)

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
