"""The one cross-validation: fit on each training fold, and predict its test samples."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsrank._runtime.threads import Progress, parallel_stream
from fsrank.model_selection.splitters import Samples, Seed, Split, Splitter, no_split

type FitAndPredict[Fitted] = Callable[[Split], tuple[NDArray[Any], Fitted]]
"""Gives a row for each test sample, and whatever of the fit the caller wants to keep."""


@dataclass(frozen=True)
class HeldOut[Fitted]:
    predictions: NDArray[Any]
    """Repeats by samples by the rest of a row. NaN for a sample that no split tests."""
    fits: list[Fitted]
    """One for each split, in the splitter's order."""
    refitted: Any = None
    """The fit on all samples, if one was asked for."""


def cross_validate[Fitted](
    samples: Samples,
    splitter: Splitter,
    fit_and_predict: FitAndPredict[Fitted],
    threads: int | None = None,
    progress: Progress | None = None,
    refit: Seed | None = None,
) -> HeldOut[Fitted]:
    """Given a seed to `refit` with, all samples are fitted too, side by side with the folds."""
    whole = [] if refit is None else [[no_split(samples, refit)]]
    splits = whole + splitter.split(samples)
    with each_repeat(samples, splits, fit_and_predict, threads, progress) as stream:
        repeats = list(stream)
    predictions = np.concatenate([repeat.predictions for repeat in repeats])[len(whole) :]
    fits = [fit for repeat in repeats for fit in repeat.fits]
    return HeldOut(predictions, fits[len(whole) :], *fits[: len(whole)])


@contextmanager
def each_repeat[Fitted](
    samples: Samples,
    repeats: list[list[Split]],
    fit_and_predict: FitAndPredict[Fitted],
    threads: int | None = None,
    progress: Progress | None = None,
) -> Iterator[Iterator[HeldOut[Fitted]]]:
    """As `cross_validate`, one repeat at a time, for predictions too large to hold at once."""

    def in_sample_order(folds: list[Split], results: Iterator[Any]) -> HeldOut[Fitted]:
        rows, fits = zip(*islice(results, len(folds)), strict=True)
        tested, shape = np.concatenate([split.test for split in folds]), rows[0].shape[1:]
        dtype = rows[0].dtype if len(tested) == len(samples.groups) else float
        predictions = np.empty((len(samples.groups), *shape), dtype)
        if len(tested) < len(predictions):
            predictions.fill(np.nan)
        for split, predicted in zip(folds, rows, strict=True):
            predictions[split.test] = predicted
        return HeldOut(predictions[None], list(fits))

    every_split = [split for folds in repeats for split in folds]
    with parallel_stream(fit_and_predict, every_split, threads, progress) as results:
        yield (in_sample_order(folds, results) for folds in repeats)
