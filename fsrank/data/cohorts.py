"""Several datasets as the cohorts of one: on the features that they share, and on one scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Texts
from fsrank._runtime.numerics import centred_ranks, ratio
from fsrank.data.batches import logged
from fsrank.data.dataset import Dataset, Roles, free_name, names_frame, text_column
from fsrank.data.kinds import Kind, kind_of, some_columns
from fsrank.data.matching import match_features
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL
from fsrank.errors import InputError, counted, listing

_FEWEST_SHARED = 10
_LEAST_SHARED_SHARE = 0.05
_MOST_FOLLOW_UP_RATIO = 10
_DESIGN: dict[str, Any] = {"subject": "subject", "batch": "batch", "cohort": "cohort"}
_OUTCOME_ROLES = {
    CLASSES: Roles("label"),
    CONTINUOUS: Roles("label", outcome=CONTINUOUS),
    SURVIVAL: Roles(time="time", event="event", event_values=("1",), outcome=SURVIVAL),
}


def by_symbol(data: Dataset) -> Dataset:
    """With a feature for each gene: the mean of its probes. A feature without a symbol stays."""
    if data.symbols is None:
        return data
    names = [symbol or name for symbol, name in zip(data.symbols, data.features, strict=True)]
    genes, places = np.unique(names, return_inverse=True)
    X = data.X[:, np.argsort(places, kind="stable")]
    starts = np.cumsum(sizes := np.bincount(places)) - sizes
    sums, counts = (
        np.add.reduceat(v, starts, axis=1) for v in (np.nan_to_num(X), 1.0 * ~np.isnan(X))
    )
    means = np.where(counts > 0, ratio(sums, counts), np.nan)
    return replace(data, X=means, var=names_frame("feature", genes.tolist()), censored=None)


def on_shared_features(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Matched by id or, if that finds many more, by symbol. Each is told what it lost."""
    columns, how = _shared_columns(datasets), "id"
    if any(data.symbols for data in datasets):
        genes = [by_symbol(data) for data in datasets]
        if (by_gene := _shared_columns(genes)).shape[1] > 2 * columns.shape[1]:
            datasets, columns, how = genes, by_gene, "symbol, with a gene's probes averaged"
    n_shared, fewest = columns.shape[1], min(len(data.features) for data in datasets)
    if n_shared < max(min(_FEWEST_SHARED, fewest / 2), min(_LEAST_SHARED_SHARE * fewest, 100)):
        examples = (f"{data.name} has {listing(data.features[:2])}" for data in datasets)
        raise InputError(
            f"The cohorts share too few features ({n_shared}): {'; '.join(examples)}. If their "
            "ids differ by platform, give each file its symbols, with `annotation` in its sidecar."
        )
    var = datasets[0].var[columns[0]]
    return [
        replace(
            data,
            X=data.X.take(kept, axis=1),
            var=var,
            censored=None if data.censored is None else data.censored[:, kept],
            options=replace(data.options, kind=kind_of(data.X, data.options.kind)),
            notes=(*data.notes, *_loss_notes(data, n_shared, how)),
        )
        for data, kept in zip(datasets, columns, strict=True)
    ]


def _loss_notes(data: Dataset, n_shared: int, how: str) -> list[str]:
    n_lost = len(data.features) - n_shared
    if not n_lost and how == "id":
        return []
    return [
        f"Lost {n_lost:,} of its {len(data.features):,} features, leaving the {n_shared:,} that "
        f"every cohort has (matched by {how})."
    ]


def cohort_notes(datasets: Sequence[Dataset]) -> list[str]:
    """Each names its cohort, unless it is true of all."""
    notes = (
        note if all(note in each.notes for each in datasets) else f"{data.name}: {note}"
        for data in datasets
        for note in data.notes
    )
    return list(dict.fromkeys(notes))


def merged(datasets: Sequence[Dataset]) -> Dataset:
    """One dataset, in which each of these is a cohort."""
    if len(datasets) == 1:
        return datasets[0]
    names = reduce(lambda taken, d: [*taken, free_name(d.name, taken)], datasets, list[str]())
    datasets = on_shared_features(
        [replace(d, name=n) for d, n in zip(datasets, names, strict=True)]
    )
    _check_distinct_samples(datasets)
    kinds = [kind_of(data.X, data.options.kind) for data in datasets]
    notes, matrices = cohort_notes(datasets), [d.X for d in datasets]
    if len(set(kinds)) > 1:
        is_raw = [kind is not Kind.LOG for kind in kinds]
        matrices = [
            logged(X, np.full(len(X), raw)) for X, raw in zip(matrices, is_raw, strict=True)
        ]
        raw_names = [f"{n} ({k})" for n, k, raw in zip(names, kinds, is_raw, strict=True) if raw]
        notes.append(f"The cohorts differ in kind, so took the logarithm of {listing(raw_names)}.")
    obs = _joined_obs(datasets)
    outcome = _OUTCOME_ROLES[datasets[0].roles.outcome]
    censored = [
        np.zeros(d.X.shape, np.int8) if d.censored is None else d.censored for d in datasets
    ]
    return Dataset(
        X=np.vstack(matrices),
        obs=obs,
        var=datasets[0].var,
        roles=replace(outcome, **_DESIGN, covariates=_covariates(datasets)),
        name=listing(names, 4),
        notes=tuple(notes),
        censored=np.vstack(censored) if any(d.censored is not None for d in datasets) else None,
        options=replace(
            datasets[0].options, classes=(), kind=kinds[0] if len(set(kinds)) == 1 else Kind.LOG
        ),
    )


def scales_differ(first: Dataset, second: Dataset) -> bool:
    """Whether the same features lie at other levels in the two, beyond their own spread."""
    if first.options.kind != second.options.kind:
        return True
    if kind_of(first.X, first.options.kind).is_by_total:
        return False
    step = 1 + first.X.shape[1] // 1000
    a, b = (np.ma.masked_invalid(data.X[:, ::step]) for data in (first, second))
    shifts = np.abs(a.mean(axis=0) - b.mean(axis=0)) / a.std(axis=0)
    return bool(np.ma.median(shifts) > 0.3 + np.sqrt(1 / len(a) + 1 / len(b)))


def _shared_columns(datasets: Sequence[Dataset]) -> Integers:
    """Datasets by shared features."""
    columns = np.array([match_features(datasets[0].features, data.features) for data in datasets])
    return columns[:, (columns >= 0).all(axis=0)]


def _outcomes(datasets: Sequence[Dataset]) -> list[list[pl.Series]]:
    """Each cohort's outcome, in the columns that `_OUTCOME_ROLES` names."""
    for data in datasets:
        if data.y is None:
            raise InputError(f"{data.name} has no labels. {data.source.label_help}")
    if len(kinds := {data.roles.outcome for data in datasets}) > 1:
        found = "; ".join(f"{data.name}: {data.roles.outcome}" for data in datasets)
        raise InputError(
            f"The cohorts' outcomes are of different types ({found}). Name one for all, with "
            "--label and --outcome, or with --time and --event."
        )
    if kinds == {CLASSES}:
        return [[text_column("label", labels)] for labels in _labels(datasets)]
    if kinds == {CONTINUOUS}:
        return [[pl.Series("label", data.y, nan_to_null=True)] for data in datasets]
    longest = [float(np.nan_to_num(data.y["time"]).max()) for data in datasets]
    if max(longest) > _MOST_FOLLOW_UP_RATIO * min(longest):
        found = "; ".join(f"{d.name}: {t:g}" for d, t in zip(datasets, longest, strict=True))
        raise InputError(
            f"The cohorts' longest times lie too far apart to be in one unit ({found}). Give all "
            "in days, in months or in years."
        )
    return [
        [
            pl.Series("time", data.y["time"].copy(), nan_to_null=True),
            text_column("event", np.where(data.y["event"], "1", "0").tolist()),
        ]
        for data in datasets
    ]


def _labels(datasets: Sequence[Dataset]) -> list[Texts]:
    """In one spelling. A cohort may lack classes, but not have others in their place."""
    spelling: dict[str, str] = {}
    labels = []
    for data in datasets:
        chosen = data.options.classes or set(data.y) - {None}
        own = {name: spelling.get(name.casefold(), name) for name in chosen}
        spelling |= {name.casefold(): name for name in own.values()}
        labels.append(np.array([own.get(name) for name in data.y], object))
    classes = [set(each) - {None} for each in labels]
    n_cohorts = Counter(name for each in classes for name in each)
    alone = [{name for name in each if n_cohorts[name] == 1} for each in classes]
    if sum(map(bool, alone)) > 1 and any(len(each) > 1 for each in classes):
        found = (
            f"{d.name} has {listing(sorted(c))}" for d, c in zip(datasets, classes, strict=True)
        )
        raise InputError(
            f"The cohorts' classes do not match: {'; '.join(found)}. Spell them alike, or choose "
            "among them with --classes."
        )
    return labels


def _covariates(datasets: Sequence[Dataset]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for data in datasets for name in data.roles.covariates))


def _joined_obs(datasets: Sequence[Dataset]) -> pl.DataFrame:
    """Subjects and batches belong to their cohort, since every study counts from 1."""
    names = [name for data in datasets for name in data.samples]
    frames = []
    for data, outcome in zip(datasets, _outcomes(datasets), strict=True):
        blank = [None] * len(data.X)
        subjects, batches = (blank if v is None else v for v in (data.subjects, data.batches))
        columns: dict[str, Any] = {
            "sample": data.samples
            if len(set(names)) == len(names)
            else [f"{data.name}: {name}" for name in data.samples],
            "cohort": [data.name] * len(data.X),
            "subject": [name and f"{data.name}: {name}" for name in subjects],
            "batch": [f"{data.name}: {name}" if name else data.name for name in batches],
        }
        roles = data.roles
        used = (data.obs.columns[0], *roles.outcome_columns, roles.subject, roles.batch)
        used += tuple(column.name for column in outcome)
        others = [column for column in data.obs if column.name not in (*used, *columns)]
        texts = [text_column(*each) for each in columns.items()]
        frames.append(pl.DataFrame([*texts[:2], *outcome, *texts[2:], *others]))
    return pl.concat(frames, how="diagonal_relaxed")


def _check_distinct_samples(datasets: Sequence[Dataset]) -> None:
    """By the order of their values, which logarithms and scaling leave as it is."""
    X = some_columns(np.vstack([data.X[:, :: 1 + data.X.shape[1] // 2000] for data in datasets]))
    if X.shape[1] < 2 * _FEWEST_SHARED:
        return
    ranks: Floats = np.nan_to_num(np.where(np.isnan(X), np.nan, centred_ranks(X)))
    ranks = ratio(ranks, np.linalg.norm(ranks, axis=1, keepdims=True)).astype(np.float32)
    cohorts = np.repeat(np.arange(len(datasets)), [len(data.X) for data in datasets])
    names = [f"{sample} of {data.name}" for data in datasets for sample in data.samples]
    twins = []
    for row, distances in enumerate(1 - ranks @ each for each in ranks):
        later = np.flatnonzero(cohorts > cohorts[row])
        if len(later) and distances[nearest := later[distances[later].argmin()]] < (
            np.median(distances[later]) / 50
        ):
            twins.append(f"{names[row]} is {names[nearest]}")
    if twins:
        raise InputError(
            f"Found {counted(len(twins), 'sample')} in two cohorts, to judge by the values: "
            f"{listing(twins, 3)}. A cohort that is left out must be new, so keep each sample in "
            "one file alone."
        )
