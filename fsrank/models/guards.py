"""The checks that every prediction passes first, from the command, a function or an estimator."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.numerics import centred_ranks
from fsrank.data.batches import is_raw, logged
from fsrank.data.cohorts import by_symbol
from fsrank.data.dataset import Dataset
from fsrank.data.kinds import Kind, kind_of
from fsrank.data.matching import match_features
from fsrank.data.problem import check_values
from fsrank.errors import InputError, counted, listing
from fsrank.models.fitted import joint_prediction
from fsrank.models.saved import Predictor, SavedModel
from fsrank.preprocessing.depth import log_depths

_SMALL_PANEL = 50
_MOST_LOST = 0.1
"""Of what a model rests on, the share that may be blank throughout a file."""
_MOST_ABSENT = 0.25
_FEWEST_FOR_BLANK = 3
_FEWEST_TO_ADAPT = 10


@dataclass(frozen=True)
class Checked:
    X: Floats
    """The values of the model's features, as it takes them."""
    scaled: Floats
    """Those values on the scale of the model's reference."""
    predicted: Floats
    usable: Mask
    """A sample that is not has no prediction, and equal probabilities or NaN."""
    notes: list[str]


def checked_prediction(
    model: SavedModel, predictor: Predictor, data: Dataset, adapt: bool = False
) -> Checked:
    """Refuse a dataset that the model cannot judge, and set aside single such samples."""
    notes: list[str] = []
    X, reference = _matched(model, predictor, data, adapt, notes), predictor.reference
    covariates = _covariates(predictor, data)
    _check_blanks(predictor, data, X, notes)
    scaled = reference.preprocessor(X)
    empty = reference.mostly_missing(X)
    off = reference.off_scale(X, scaled) & ~empty & (not predictor.any_scale)
    if off.sum() > (~empty).sum() / 2:
        furthest = reference.preprocessor.kept[np.argsort(-np.abs(reference.shifts(scaled[off])))]
        raise InputError(
            f"{data.name} is on a different scale from the model's training data, whose kind was "
            f"{model.kind}. Furthest off: {listing(predictor.features[i] for i in furthest[:4])}. "
            "Process the new samples as the training samples were: same units, normalisation and "
            "logarithm. For a whole cohort from another platform, see --adapt."
        )
    if empty.all():
        raise InputError(f"Most of the model's features have no values in {data.name}.")
    reasons = (
        (empty, "most of what the model needs is missing"),
        (off, "the values are on another scale"),
    )
    notes += [
        f"No prediction for {named(data, mask)}: {why}." for mask, why in reasons if mask.any()
    ]
    predicted = joint_prediction(predictor.omics, predictor.clinical, X, covariates)
    predicted[empty | off] = np.nan if model.numeric else 1 / len(model.classes)
    return Checked(X, scaled, predicted, ~(empty | off), notes)


def named(data: Dataset, mask: Mask) -> str:
    return (
        f"{counted(int(mask.sum()), 'sample')} ({listing(np.array(data.samples, object)[mask], 4)})"
    )


def _matched(
    model: SavedModel, predictor: Predictor, data: Dataset, adapt: bool, notes: list[str]
) -> Floats:
    check_values(data)
    data, columns = _columns(predictor, data, notes)
    X, absent = data.marked(), columns < 0
    if adapt:
        X = _without_depth(X, kind_of(data.X, data.options.kind))
    elif model.takes_raw and (raw := is_raw(X)).any():
        X = logged(X, raw)
        notes.append(f"Took the logarithm of {named(data, raw)}, as the model was trained on logs.")
    X = np.ascontiguousarray(X[:, columns], np.float64)
    if absent.any():
        X[:, absent] = _for_absent(model, predictor, data, absent, notes)
    return _adapted(predictor, X, notes) if adapt else X


def _columns(predictor: Predictor, data: Dataset, notes: list[str]) -> tuple[Dataset, Integers]:
    """By id or, if that finds more of them, by gene symbol."""
    columns = match_features(predictor.features, data.features)
    if (columns >= 0).all() or not (predictor.symbols or data.symbols):
        return data, columns
    genes = by_symbol(data)
    symbols = predictor.symbols or predictor.features
    wanted = [symbol or name for symbol, name in zip(symbols, predictor.features, strict=True)]
    distinct, places = np.unique(wanted, return_inverse=True)
    found = match_features(distinct.tolist(), genes.features)[places]
    if (found >= 0).sum() <= (columns >= 0).sum():
        return data, columns
    notes.append("Features were matched by gene symbol, and a gene's probes were averaged.")
    return genes, found


def _for_absent(
    model: SavedModel, predictor: Predictor, data: Dataset, absent: Mask, notes: list[str]
) -> float:
    """A table of taxa lists only those that were found, so a few rare ones may be left out."""
    names, reference = np.array(predictor.features, object)[absent], predictor.reference
    if (
        Kind(model.kind).is_by_total
        and len(absent) >= _SMALL_PANEL
        and reference.zero_shares.size
        and reference.zero_shares.mean() >= 0.3
        and absent.mean() <= _MOST_ABSENT
        and (reference.zero_shares[absent] > 0).all()
    ):
        notes.append(
            f"Took {counted(len(names), 'absent feature')} as zero, or not found: {listing(names)}."
        )
        return 0.0
    raise InputError(
        f"{data.name} lacks {len(names)} of the model's {len(absent)} features: {listing(names)}. "
        "Features are matched by name. The signature needs fewer (--signature), and "
        "`fsrank analyze --validate FILE` trains on the features that both files have."
    )


def _covariates(predictor: Predictor, data: Dataset) -> pl.DataFrame | None:
    if not (needed := predictor.covariates):
        return None
    everything = [*data.obs.columns, *data.features]
    places = match_features(needed, everything)
    if lacking := [name for name, place in zip(needed, places, strict=True) if place < 0]:
        raise InputError(
            f"The model needs the covariates {listing(lacking)}, which {data.name} lacks. Give "
            "them as columns of the file or of its sheet, or in Python as covariates=."
        )
    width = data.obs.width
    frame = pl.DataFrame(
        data.obs[:, int(at)].alias(name) if at < width else pl.Series(name, data.X[:, at - width])
        for name, at in zip(needed, places, strict=True)
    ).fill_nan(None)
    if len(frame) >= _FEWEST_FOR_BLANK and (blank := [c.name for c in frame if c.is_null().all()]):
        raise InputError(f"The model needs the covariates {listing(blank)}, which are blank.")
    return frame


def _check_blanks(predictor: Predictor, data: Dataset, X: Floats, notes: list[str]) -> None:
    """A feature that is blank in every sample was not measured, and filling it in is a guess."""
    lost = predictor.reference.reliance * np.isnan(X).all(axis=0)
    if not lost.any() or lost.all():
        return
    names = [predictor.features[i] for i in np.argsort(-lost)[: np.count_nonzero(lost)]]
    if lost.sum() > _MOST_LOST and len(X) >= _FEWEST_FOR_BLANK:
        raise InputError(
            f"Features that the model rests on are blank in every sample of {data.name}: "
            f"{listing(names)}. Measure them, or train a model without them (--drop)."
        )
    notes.append(
        f"Filled in {counted(len(names), 'feature')} that no sample has: {listing(names)}."
    )


def _without_depth(X: Floats, kind: Kind) -> Floats:
    if (depths := log_depths(X, kind)) is None or kind is Kind.COMPOSITIONS:
        return X
    return X - depths[:, None] if kind is Kind.LOG else X / np.exp2(depths[:, None])


def _adapted(predictor: Predictor, X: Floats, notes: list[str]) -> Floats:
    """Each value becomes the training value that has the same rank among its cohort."""
    quantiles = predictor.reference.quantiles.astype(np.float64)
    if not quantiles.size:
        raise InputError("This model is too old for --adapt. Run `fsrank analyze` again.")
    if len(X) < _FEWEST_TO_ADAPT:
        raise InputError(f"--adapt needs a whole cohort, of at least {_FEWEST_TO_ADAPT} samples.")
    places = (centred_ranks(X.T).T * (1 - 1 / len(X)) + 0.5) * (len(quantiles) - 1)
    below = places.astype(int)
    low, high = (np.take_along_axis(quantiles, below + step, axis=0) for step in (0, 1))
    notes.append(
        "Each feature was aligned to its distribution in the training data, without the labels. "
        "That assumes that this cohort has about the same mix of classes as the training samples, "
        "or the same spread of another outcome, and makes each prediction depend on the other "
        "samples in the file."
    )
    return np.where(np.isnan(X), np.nan, low + (places - below) * (high - low))
