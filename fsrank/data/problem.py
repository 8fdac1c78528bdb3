"""A problem: the samples of a dataset that can be cross-validated."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask, Texts
from fsrank.data.batches import (
    batch_codes,
    coincidence,
    is_raw,
    logged,
    named,
    within_batch_weights,
)
from fsrank.data.dataset import AnnotatedMatrix, Dataset
from fsrank.data.grouping import numbered_by_first_appearance, sample_groups
from fsrank.data.kinds import Kind, kind_of
from fsrank.data.numeric_outcomes import Numeric, numeric_outcome
from fsrank.data.options import CLASSES, SURVIVAL
from fsrank.data.outcomes import Classes, Outcome
from fsrank.errors import InputError, counted, listing

SMALLEST_CLASS = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Problem(AnnotatedMatrix):
    """Samples with one value in `groups` stay on one side of any split.

    `X` may hold NaN: imputing is learned inside each fold.
    """

    outcome: Outcome
    groups: Integers
    stated_groups: Integers
    """Those of named subjects and exact copies, without the replicates found by their values."""
    kind: Kind
    normalise: bool = True
    has_references: bool = False
    """A panel that was chosen with steady features, so that its own total shows the depth."""
    study: str | None = None
    across_scales: bool = False
    """Whether its models must work on data of another scale than this."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """The dataset's other samples, by the reason why they cannot be used."""

    @property
    def y(self) -> Integers:
        """The classes' codes. Of another outcome, only its strata."""
        return self.outcome.strata

    @property
    def numeric(self) -> Numeric | None:
        """The outcome, unless it is classes."""
        return None if isinstance(self.outcome, Classes) else self.outcome

    @property
    def class_outcome(self) -> Classes:
        if not isinstance(self.outcome, Classes):
            raise InputError(
                f"This needs classes, and {self.name} has a {self.outcome.kind} outcome."
            )
        return self.outcome

    @property
    def classes(self) -> list[str]:
        return self.class_outcome.names

    @property
    def n_scores(self) -> int:
        """How many a model gives each sample."""
        return 1 if self.numeric else self.n_classes

    @property
    def strata(self) -> Integers:
        return self.outcome.strata

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def n_subjects(self) -> int:
        return len(np.unique(self.groups))

    @cached_property
    def batch_codes(self) -> Integers:
        """All 0 where there are no batches."""
        return batch_codes(self.batches, len(self.X))

    @cached_property
    def cohorts(self) -> Texts | None:
        """What is left out in turn to test on a new site: the files, or else the batches."""
        names = self.texts(self.roles.cohort or self.roles.batch)
        return None if names is None or len(set(names)) < 2 else named(names)

    @cached_property
    def weights(self) -> Floats:
        """Each sample's, for comparing the classes within batches. They add up to 1."""
        return within_batch_weights(self.y, self.batch_codes)

    @property
    def coincidence(self) -> str | None:
        """Why the outcome cannot be told from the batches, if it cannot."""
        if self.numeric is None:
            return coincidence(self.y, self.batch_codes, self.classes)
        if self.numeric.differs_within(self.batch_codes):
            return None
        return "outcome and batch coincide: within no batch do the outcomes differ"

    def without_covariates(self) -> Problem:
        roles = replace(self.roles, covariates=())
        return self if roles == self.roles else replace(self, roles=roles)

    def unadjusted(self) -> Problem:
        """With neither batches nor covariates to allow for."""
        return replace(self, roles=replace(self.roles, batch=None, cohort=None, covariates=()))

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.X.min()))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the values, and of how labels and subjects partition the samples."""
        digest = hashlib.sha256(np.ascontiguousarray(self.X, dtype="<f8").data)
        for partition in (self.y, self.stated_groups):
            digest.update(numbered_by_first_appearance(partition).astype("<i8").data)
        for values in self.numeric.columns.values() if self.numeric else ():
            digest.update(values.astype("<f8").data)
        return digest.hexdigest()

    def subset(self, rows: Integers) -> Problem:
        """The same problem on some of its samples, and on the classes that those have."""
        return replace(
            self,
            X=self.X[rows],
            obs=self.obs[rows],
            censored=None if self.censored is None else self.censored[rows],
            outcome=self.outcome.subset(rows),
            groups=numbered_by_first_appearance(self.groups[rows]),
            stated_groups=numbered_by_first_appearance(self.stated_groups[rows]),
        )

    def with_features(self, columns: Integers) -> Problem:
        censored = None if self.censored is None else self.censored[:, columns]
        X = self.X.take(columns, axis=1)
        return replace(self, X=X, var=self.var[columns], censored=censored)


def prepare(data: Dataset, classes: list[str] | None = None) -> Problem:
    """Leave out what cannot be cross-validated, say so in `notes`, and refuse what is unusable.

    Given `classes`, these are the classes, in this order, and no sample is left out. For another
    outcome, an empty list likewise waives the least sizes.
    """
    if data.y is None:
        raise InputError(
            data.source.label_help
            or f"{data.name} has no labels. Name the column or row that holds the classes with "
            "--label, or give a sample sheet with --sheet."
        )
    data = replace(data, X=np.ascontiguousarray(data.X, dtype=np.float64))
    check_values(data)
    groups, notes = sample_groups(data)
    as_stated = replace(data, options=replace(data.options, subject="none"))
    stated_groups = sample_groups(as_stated)[0] if notes else groups
    find = _usable_classes if data.roles.outcome == CLASSES else _usable_numbers
    outcome, usable, left_out, reasons = find(data, groups, classes)
    if len(np.unique(groups[usable])) == usable.sum():
        notes = []  # the replicates were all left out, as pooled controls are
    X, names = data.X if usable.all() else data.X[usable], np.array(data.samples, object)
    X, kind, scale_notes = _on_one_scale(X, data, usable)
    return Problem(
        X=X,
        obs=data.obs.filter(usable),
        var=data.var,
        roles=data.roles,
        name=data.name,
        notes=(*data.notes, *reasons, *notes, *scale_notes),
        censored=None if data.censored is None else data.censored[usable],
        outcome=outcome,
        groups=numbered_by_first_appearance(groups[usable]),
        stated_groups=numbered_by_first_appearance(stated_groups[usable]),
        kind=kind,
        normalise=data.options.normalise is not False,
        study=data.options.study,
        left_out={reason: names[mask].tolist() for reason, mask in left_out.items()},
    )


_Usable = tuple[Outcome, Mask, dict[str, Mask], list[str]]
"""The outcome of the usable samples, which those are, the others by reason, and notes on them."""


def _usable_classes(data: Dataset, groups: Integers, classes: list[str] | None) -> _Usable:
    labels = data.y
    left_out: dict[str, Mask] = {}
    reasons: list[str] = []
    if classes is None:
        left_out, reasons = _unusable_samples(data, labels, groups)
    usable = ~np.any([np.zeros(len(labels), bool), *left_out.values()], axis=0)
    classes = classes or sorted(set(labels[usable]))
    if len(classes) < 2:
        found = Counter(label for label in labels if label is not None)
        raise InputError(
            f"fsrank needs two or more classes, each with at least {SMALLEST_CLASS} samples from "
            f"two or more subjects. Classes in {data.name}: "
            f"{listing(f'{name} ({count})' for name, count in found.most_common()) or 'none'}."
        )
    codes = np.array([classes.index(label) for label in labels[usable]])
    return Classes(codes, classes), usable, left_out, reasons


def _usable_numbers(data: Dataset, groups: Integers, waived: list[str] | None) -> _Usable:
    outcome, names = numeric_outcome(data.y), np.array(data.samples, object)
    usable = outcome.is_known
    if data.roles.outcome == SURVIVAL:
        check_times(data)
    if not usable.any():
        raise InputError(f"No sample of {data.name} has an outcome: its cells are all empty.")
    outcome = outcome.subset(usable)
    outcome.check(groups[usable], lenient=waived is not None)
    if usable.all():
        return outcome, usable, {}, []
    lacking = names[~usable]
    note = f"Left out {counted(len(lacking), 'sample')} with no outcome: {listing(lacking, 20)}."
    return outcome, usable, {"no outcome": ~usable}, [note]


def check_times(data: Dataset) -> None:
    time, event, column = data.y["time"], data.y["event"], data.roles.time
    if (negative := np.flatnonzero(time < 0)).size:
        found = listing(f"{data.samples[row]} ({time[row]:g})" for row in negative)
        raise InputError(
            f"A follow-up time cannot be negative, but {column!r} has {found}. Correct these "
            "times, or leave their cells empty."
        )
    has_status = data.obs[str(data.roles.event)].is_not_null().to_numpy()
    for side, words in ((event, "with the event"), (has_status & ~event, "that are censored")):
        if side.sum() >= SMALLEST_CLASS and np.isnan(time[side]).all() and np.any(time >= 0):
            raise InputError(
                f"None of the samples {words} has a time in {column!r}, and leaving them all out "
                "would distort the result. Give one column that has the time of the event or, "
                "without one, the time of the last follow-up."
            )


def _on_one_scale(X: Floats, data: Dataset, usable: Mask) -> tuple[Floats, Kind, list[str]]:
    """Cohorts pasted into one matrix may be raw in one place, and logged in another."""
    if data.batches is None or data.options.kind:
        return X, kind_of(X, data.options.kind), []
    batches, raw = named(data.batches[usable]), is_raw(X)
    members = {name: batches == name for name in sorted(set(batches))}
    kinds = {
        name: kind_of(X[rows]) for name, rows in members.items() if rows.sum() >= SMALLEST_CLASS
    }
    raw_names = [name for name, rows in members.items() if raw[rows].all()]
    has_logs = any(
        kind is Kind.LOG and not raw[members[name]].any() for name, kind in kinds.items()
    )
    if has_logs and raw_names and raw.sum() == sum(members[name].sum() for name in raw_names):
        note = f"Took the logarithm of batch {listing(raw_names)}, since the others are logged."
        return logged(X, raw), Kind.LOG, [note]
    return X, Kind.LOG if set(kinds.values()) == {Kind.LOG} else kind_of(X), []


def check_values(data: Dataset) -> None:
    if data.X.shape[1] == 0:
        raise InputError(f"{data.name} has no features: no column of numbers was found.")
    for sample, values in zip(data.samples, data.X, strict=True):
        infinite = np.flatnonzero(np.isinf(values))
        if infinite.size:
            raise InputError(
                f"{data.name} has an infinite value (sample {sample}, feature "
                f"{data.features[infinite[0]]}). Replace it with a number or leave it empty; "
                "if it is the logarithm of zero, give the values before the logarithm."
            )
    if all(np.isnan(values).all() for values in data.X):
        raise InputError(f"{data.name} has no values: every cell is missing.")


def _unusable_samples(
    data: Dataset, y: Texts, groups: Integers
) -> tuple[dict[str, Mask], list[str]]:
    usable = np.array([label is not None for label in y], dtype=bool)
    left_out, reasons = {}, []
    if not usable.all():
        left_out["no label"] = ~usable
        names = [data.samples[row] for row in np.flatnonzero(~usable)]
        reasons.append(f"Left out {counted(len(names), 'unlabelled sample')}: {listing(names)}.")
    counts = Counter(y[usable])
    chosen = data.options.classes
    if unknown := [name for name in chosen if name not in counts]:
        raise InputError(f"There is no class {listing(unknown)}. Classes: {listing(counts, 50)}.")
    for name, count in sorted(counts.items()):
        members = y == name
        if chosen and name not in chosen:
            reason = "not among the chosen classes"
        elif count < SMALLEST_CLASS:
            reason = f"under {SMALLEST_CLASS} samples is too few to cross-validate"
        elif len(np.unique(groups[members])) < 2:
            reason = "all from one subject, so it cannot be cross-validated"
        else:
            continue
        left_out[f"class {name}: {reason}"] = members
        reasons.append(f"Left out class {name} ({counted(count, 'sample')}): {reason}.")
    return left_out, reasons
