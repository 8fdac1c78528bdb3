"""The one pair to use, and what choosing it is expected to cost."""

from dataclasses import dataclass

import polars as pl

from fsrank.model_selection.protocols import METRIC_WORDS, Protocol


@dataclass(frozen=True)
class Pick:
    selector: str
    classifier: str
    n_features: int | None
    """Where the pair did best in the probe, if there was one."""
    expected_loss: float | None
    """How far its score is expected to fall short of the best pair's in a full evaluation."""
    n_tied: int | None
    """How many of the other pairs may well score as high."""
    sentence: str


def pick_from(ranking: pl.DataFrame, protocol: Protocol) -> Pick:
    first = ranking.row(0, named=True)
    selector, classifier, size = first["selector"], first["classifier"], first["n_features"]
    loss = first["expected_gap"]
    n_tied = None if loss is None else int(ranking["tied"].sum()) - 1
    top = "top features" if size is None else "top feature" if size == 1 else f"top {size} features"
    features = "all features" if selector == "none" else f"the {top} by {selector}"
    sentence = f"Use {classifier} on {features}."
    if loss is not None:
        amount = "under 0.001" if loss < 0.0005 else f"{loss:.3f}"
        sentence += (
            f" It is expected to lose {amount} in {METRIC_WORDS[protocol.metric]} against the best "
            f"of the {len(ranking)} pairs."
        )
    if n_tied:
        sentence += f" It is the best bet and no proven winner: {n_tied} of them may do as well."
    return Pick(selector, classifier, size, loss, n_tied, sentence)
