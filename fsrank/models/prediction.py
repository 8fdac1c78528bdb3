"""Apply a saved model to new samples, and validate it where they have labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.display import Displayed
from fsrank.data.batches import batch_codes
from fsrank.data.dataset import Dataset
from fsrank.data.grouping import sample_groups
from fsrank.errors import InputError, counted, listing
from fsrank.model_selection.assessment import VALIDATION, Assessment, Target, figure_table
from fsrank.model_selection.scoring import Estimate, Scorer
from fsrank.models.guards import checked_prediction, named
from fsrank.models.numeric_prediction import NumericReading
from fsrank.models.reference import outcome_effects
from fsrank.models.saved import Predictor, SavedModel

_MARKERS_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Validation(Displayed):
    """How a model did on labelled samples that it was not trained on.

    Attributes
    ----------
    performance : polars.DataFrame
        Balanced accuracy, AUC and the Brier score, or R², or the concordance, with 95% intervals.
    markers : polars.DataFrame
        For each marker, how much higher it is in the positive class, in standard deviations: in
        the training samples and in these. For another outcome, its correlation with the number or
        with an early event.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(60, 50, shift=3)
    >>> model = fsrank.Signature(random_state=0).fit(data.X[:30], data.y[:30])
    >>> validation = fsrank.predict(model, data.X[30:], data.y[30:]).validation
    >>> validation.n_samples, validation.auc > 0.9
    (30, True)
    """

    shown_tables = ("performance", "markers")

    assessment: Any
    markers: pl.DataFrame

    @property
    def n_samples(self) -> int:
        return len(self.assessment.samples)

    @property
    def n_subjects(self) -> int:
        return len(np.unique(self.assessment.scorer.groups))

    @property
    def estimate(self) -> Estimate | None:
        """Of classes: the balanced accuracy, and what goes with it."""
        return getattr(self.assessment, "estimate", None)

    @property
    def recalls(self) -> dict[str, float]:
        if self.estimate is None:
            return {}
        names = [self.assessment.target.classes[c] for c in np.unique(self.assessment.scorer.y)]
        return dict(zip(names, self.estimate.recalls, strict=True))

    @property
    def auc(self) -> float | None:
        area = self.assessment.figures.get("auc")
        return area and area.estimate

    @property
    def performance(self) -> pl.DataFrame:
        return figure_table([(self.assessment, self.assessment.figures)])

    @property
    def other_figures(self) -> pl.DataFrame:
        """The mean absolute error; or Uno's concordance up to the last time, and the AUC at it."""
        return figure_table([(self.assessment, getattr(self.assessment, "other_figures", {}))])

    def __repr__(self) -> str:
        figures = [f"{name} {each}" for name, each in self.assessment.figures.items()]
        return f"Validation on {self.n_samples} new samples: {', '.join(figures)}"


@dataclass(frozen=True, repr=False)
class Prediction(Displayed):
    """What a model says of new samples.

    Attributes
    ----------
    predictions : polars.DataFrame
        A row for each sample: `predicted` is the most probable class, `at_cutoff` the call at the
        model's saved cutoff, and there is a `p_` column for each class. `in_training` marks the
        samples that the model has seen. One that is mostly missing, or on another scale, has nulls.
        A number has `predicted`, with a 95% range from `low` to `high`. Survival has `risk`, a log
        hazard ratio, its `risk_group`, and a `survival_` column of probabilities for each time.
    positive : str
        The class that the cutoff detects.
    drift : polars.DataFrame
        The features whose mean has moved, and by how many training standard deviations.
    validation : Validation or None
        Where new samples have labels.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(40, 50, shift=3)
    >>> model = fsrank.Signature(random_state=0).fit(data.X[:30], data.y[:30])
    >>> fsrank.predict(model, data.X[30:]).predictions.columns
    ['sample', 'predicted', 'p_class_0', 'p_class_1', 'at_cutoff', 'in_training']
    """

    shown_tables = ("predictions", "drift")

    name: str
    predictions: pl.DataFrame
    positive: str | None
    drift: pl.DataFrame
    validation: Validation | None
    notes: list[str]

    def __repr__(self) -> str:
        lines = [f"Prediction for {self.name}: {len(self.predictions)} samples"]
        if self.positive is not None:
            calls = self.predictions["predicted"].value_counts(sort=True).rows()
            counts = listing(f"{name or 'no prediction'} ({count})" for name, count in calls)
            lines = [f"Prediction for {self.name}: {counts}", f"positive class: {self.positive}"]
        return "\n    ".join(lines + [repr(self.validation)] * bool(self.validation))


def apply_model(
    model: SavedModel,
    data: Dataset,
    signature: bool = False,
    adapt: bool = False,
    prevalence: float | None = None,
    times: Sequence[float] = (),
) -> Prediction:
    """The labels are not looked at until every prediction has been made."""
    predictor, target = model.predictor(signature), model.target(prevalence, times)
    checked = checked_prediction(model, predictor, data, adapt)
    usable, reading = checked.usable, _reading(model, predictor, target, checked.predicted)
    notes = [*filter(None, [model.warning]), *checked.notes]
    seen, has_known_id = predictor.reference.was_trained_on(checked.scaled, data.subjects)
    predictions = reading.table().select(pl.when(pl.lit(usable)).then(pl.all()).name.keep())
    predictions = pl.DataFrame({"sample": data.samples}).hstack(predictions)

    drift = _drift(predictor, checked.scaled[usable])
    if drift.height:
        moved = listing(f"{feature} ({shift:+.1f})" for feature, shift in drift.rows())
        notes.append(
            f"Found {counted(drift.height, 'drifted feature')}, in standard deviations: {moved}."
        )
    if seen.any():
        notes.append(
            f"The model was trained on {named(data, seen)}, or on their subjects. Their "
            "predictions flatter it, and are left out of any validation."
        )
    if (namesakes := has_known_id & ~seen).any():
        notes.append(
            f"The subject ids of {named(data, namesakes)} occur in the training data too, but "
            "their values do not show the same subjects, so they count as new. If they are the "
            "same subjects, leave them out."
        )
    name = "combined" if predictor.clinical else "ensemble"
    name = "signature" if predictor is model.signature else name
    validation = None
    if assessment := reading.assessed(name, data, usable & ~seen, notes):
        scaled = checked.scaled[np.isin(data.samples, assessment.samples)]
        validation = Validation(assessment, _markers(model, predictor, scaled, assessment.scorer))
    predictions = predictions.with_columns(in_training=seen)
    positive = None if model.numeric else target.name
    return Prediction(data.name, predictions, positive, drift, validation, notes)


@dataclass(frozen=True)
class _Calls:
    """What class probabilities come to: the counterpart of `NumericReading`."""

    target: Target
    probabilities: Floats
    is_called: Mask

    def table(self) -> pl.DataFrame:
        classes, probabilities = self.target.classes, self.target.in_population(self.probabilities)
        columns: dict[str, Any] = {"predicted": np.array(classes)[probabilities.argmax(axis=1)]}
        columns |= {f"p_{name}": each for name, each in zip(classes, probabilities.T, strict=True)}
        return pl.DataFrame(columns | {"at_cutoff": self.target.calls(self.is_called)})

    def assessed(
        self, model: str, data: Dataset, fresh: Mask, _notes: list[str]
    ) -> Assessment | None:
        y = _codes(self.target.classes, data)
        if not (rows := fresh & (y >= 0)).any():
            return None
        batches = batch_codes(data.batches, len(y))
        scorer = Scorer(y, sample_groups(data)[0], batches, widening=1).subset(rows)
        samples = np.array(data.samples, object)[rows].tolist()
        results = self.probabilities[None, rows], self.is_called[None, rows]
        return Assessment(model, VALIDATION, self.target, scorer, samples, *results)


def _reading(
    model: SavedModel, predictor: Predictor, target: Any, predicted: Floats
) -> _Calls | NumericReading:
    if model.numeric:
        return NumericReading(target, target.rows(predictor.scale, predicted[:, 0]))
    cutoff = predictor.cutoff or 1 / len(model.classes)
    return _Calls(target, predicted, predicted[:, target.positive] > cutoff)


def _drift(predictor: Predictor, scaled: Floats) -> pl.DataFrame:
    """A shift counts from one standard deviation beyond what chance gives among so many."""
    reference = predictor.reference
    shifts = reference.shifts(scaled)
    counts = 1 / len(scaled) + 1 / len(reference.projections)
    moved = np.flatnonzero(np.abs(shifts) > 1 + np.sqrt(2 * np.log(20 * len(shifts)) * counts))
    moved = moved[np.argsort(-np.abs(shifts[moved]))]
    names = [predictor.features[column] for column in reference.preprocessor.kept[moved]]
    return pl.DataFrame(
        {"feature": names, "shift": shifts[moved]}, {"feature": str, "shift": float}
    )


def _codes(classes: tuple[str, ...], data: Dataset) -> Integers:
    """Each sample's place among the model's classes, or -1."""
    # The codes of many classes, in a few samples, may have been taken for a measurement.
    written = data.texts(data.roles.label)
    if written is None:
        return np.full(len(data.X), -1)
    chosen = data.options.classes
    labels = [name if not chosen or name in chosen else None for name in written]
    codes = {name.casefold(): code for code, name in enumerate(classes)}
    codes |= {name: code for code, name in enumerate(classes)}
    y = np.array(
        [-1 if name is None else codes.get(name, codes.get(name.casefold(), -2)) for name in labels]
    )
    if unknown := sorted(set(written[y == -2])):
        raise InputError(
            f"The model does not know the class {listing(unknown)}; it knows "
            f"{listing(classes, 50)}. Rename the labels, or pick classes with --classes."
        )
    return y


def _markers(model: SavedModel, predictor: Predictor, scaled: Floats, scorer: Any) -> pl.DataFrame:
    """The signature's markers, or else the model's most telling features."""
    schema = {"feature": str, "training": float, "validation": float, "agrees": bool}
    reference, outcome = predictor.reference, scorer.outcome if model.numeric else scorer.y
    present = [0, 1] if model.numeric else np.unique(outcome).tolist()
    if (
        not reference.class_effects.size
        or len(present) < 2
        or model.positive not in present
        or model.warning
    ):
        return pl.DataFrame(schema=schema)
    names = np.array(predictor.features, object)[reference.preprocessor.kept]
    shown = np.argsort(-reference.importances[reference.preprocessor.kept])[:_MARKERS_SHOWN]
    if (signature := model.signature) is not None:
        table = signature.omics.table(*model.signature_names)
        markers = table.filter(role="marker")["feature"].unique(maintain_order=True)
        shown = np.concatenate([np.flatnonzero(names == name) for name in markers])
    contrast = np.where(np.array(present) == model.positive, 1, -1 / (len(present) - 1))
    contrast = np.array([0, 1]) if model.numeric else contrast
    before = contrast @ reference.class_effects[present][:, shown]
    now = contrast @ outcome_effects(scaled[:, shown], outcome, scorer.batches)
    columns = (names[shown].tolist(), before, now, before * now > 0)
    return pl.DataFrame(dict(zip(schema, columns, strict=True)), schema)
