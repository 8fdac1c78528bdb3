"""What cross-validating the pairs of a protocol gave."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.display import Displayed
from fsrank.errors import counted
from fsrank.model_selection.protocols import Pair, Protocol


def pair_table(pairs: Sequence[Pair]) -> pl.DataFrame:
    return pl.DataFrame(pairs, schema=Pair._fields, orient="row")


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Displayed):
    """Each pair is scored at its best size, so a score ranks pairs and overstates accuracy.

    Attributes
    ----------
    scores : polars.DataFrame
        A row for each pair, best first.
    mean_curves : array
        Pairs by numbers of features: the mean Gmean, R² or concordance.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> fsrank.evaluate(planted(30, 50), protocol="paper", repeats=2).repeat_scores().shape
    (2, 12)
    """

    shown_tables = ("scores",)

    protocol: Protocol
    seed: int
    pairs: tuple[Pair, ...]
    sizes: Integers
    """Pairs by sizes: the number of features at each point of a curve."""
    curves: dict[str, Floats]
    """For each metric, with the protocol's own first: repeats by pairs by sizes."""

    def __repr__(self) -> str:
        repeats = counted(self.repeats, "repeat")
        run = f"{len(self.pairs)} pairs, {self.protocol.name} protocol, {repeats}"
        return f"Evaluation of {run}\n{self.scores.head(3)}"

    @property
    def repeats(self) -> int:
        return len(self.curves[self.protocol.metric])

    @cached_property
    def mean_curves(self) -> Floats:
        """Pairs by sizes."""
        return self.curves[self.protocol.metric].mean(axis=0)

    @cached_property
    def best_points(self) -> Integers:
        """For each pair, where its mean curve first peaks."""
        return self.mean_curves.argmax(axis=1)

    def repeat_scores(self, metric: str | None = None) -> Floats:
        """Repeats by pairs: the metric at each pair's best size."""
        curves = self.curves[metric or self.protocol.metric]
        return curves[:, np.arange(len(self.pairs)), self.best_points]

    @cached_property
    def scores(self) -> pl.DataFrame:
        """A row a pair, best first. The last column is the spread between repeats."""
        spread = self.repeat_scores().std(axis=0, ddof=1) if self.repeats > 1 else None
        return (
            pair_table(self.pairs)
            .with_columns(
                **{metric: self.repeat_scores(metric).mean(axis=0) for metric in self.curves},
                n_features=self.sizes[np.arange(len(self.pairs)), self.best_points],
                **{f"{self.protocol.metric}_sd": pl.lit(spread, dtype=pl.Float64)},
            )
            .sort(self.protocol.metric, descending=True, maintain_order=True)
        )

    def extended(self, later: Evaluation) -> Evaluation:
        """These repeats, followed by later ones of the same pairs."""
        curves = {
            metric: np.concatenate([values, later.curves[metric]])
            for metric, values in self.curves.items()
        }
        return replace(self, curves=curves)
