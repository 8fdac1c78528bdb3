"""A classification problem: the samples of a dataset that can be cross-validated."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsrank.arrays import Floats, Integers, Mask, Texts
from fsrank.dataset import Dataset
from fsrank.errors import InputError, listing
from fsrank.grouping import numbered_by_first_appearance, sample_groups
from fsrank.preprocessing.kinds import Kind, kind_of

SMALLEST_CLASS = 5


@dataclass(frozen=True, eq=False)
class Problem:
    """`y` indexes `classes`. Samples with one value in `groups` stay on one side of any split.

    `X` may hold NaN: imputing is learned inside each fold.
    """

    X: Floats
    y: Integers
    groups: Integers
    classes: list[str]
    samples: list[str]
    features: list[str]
    kind: Kind
    batches: Texts | None = None
    study: str | None = None
    name: str = "dataset"
    subjects: frozenset[str] = frozenset()
    notes: tuple[str, ...] = ()

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def n_subjects(self) -> int:
        return len(np.unique(self.groups))

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.X.min()))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the values, and of how labels and subjects partition the samples."""
        digest = hashlib.sha256(np.ascontiguousarray(self.X, dtype="<f8").data)
        for partition in (self.y, self.groups):
            digest.update(numbered_by_first_appearance(partition).astype("<i8").data)
        return digest.hexdigest()

    def subset(self, rows: Integers) -> "Problem":
        """The same problem on some of its samples, and on the classes that those have."""
        present, y = np.unique(self.y[rows], return_inverse=True)
        return replace(
            self,
            X=self.X[rows],
            y=y,
            groups=numbered_by_first_appearance(self.groups[rows]),
            classes=[self.classes[label] for label in present],
            samples=[self.samples[row] for row in rows],
            batches=None if self.batches is None else self.batches[rows],
        )

    def with_features(self, columns: Integers) -> "Problem":
        names = [self.features[column] for column in columns]
        return replace(self, X=self.X.take(columns, axis=1), features=names)


def prepare(data: Dataset) -> Problem:
    """Leave out what cannot be cross-validated, say so in `notes`, and refuse what is unusable."""
    if data.y is None:
        raise InputError(
            data.source.label_help
            or f"{data.name} has no labels. Name the column or row that holds the classes with "
            "--label, or give a sample sheet with --sheet."
        )
    labels, data = data.y, replace(data, X=np.ascontiguousarray(data.X, dtype=np.float64))
    check_values(data)
    groups, notes = sample_groups(data.X, data.subjects)
    usable, reasons = _usable_samples(data, labels, groups)
    classes, y = np.unique(labels[usable].astype(str), return_inverse=True)
    if len(classes) < 2:
        found = Counter(label for label in labels if label is not None)
        raise InputError(
            f"fsrank needs two or more classes, each with at least {SMALLEST_CLASS} samples from "
            f"two or more subjects. Classes in {data.name}: "
            f"{listing(f'{name} ({count})' for name, count in found.most_common()) or 'none'}."
        )
    X = data.X if usable.all() else data.X[usable]
    return Problem(
        X=X,
        y=y,
        groups=numbered_by_first_appearance(groups[usable]),
        classes=classes.tolist(),
        samples=[name for name, kept in zip(data.samples, usable, strict=True) if kept],
        features=data.features,
        kind=kind_of(X, data.options.kind),
        batches=None if data.batches is None else data.batches[usable],
        study=data.options.study,
        name=data.name,
        subjects=frozenset([] if data.subjects is None else data.subjects[usable]) - {None},
        notes=(*data.notes, *reasons, *notes),
    )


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


def _usable_samples(data: Dataset, y: Texts, groups: Integers) -> tuple[Mask, list[str]]:
    usable = np.array([label is not None for label in y], dtype=bool)
    reasons = []
    if not usable.all():
        names = [data.samples[row] for row in np.flatnonzero(~usable)]
        reasons.append(f"Left out {len(names)} unlabelled sample(s): {listing(names)}.")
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
        usable &= ~members
        reasons.append(f"Left out class {name} ({count} sample(s)): {reason}.")
    return usable, reasons
