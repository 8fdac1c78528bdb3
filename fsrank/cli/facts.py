"""What `fsrank inspect` says of a dataset, as plain values."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl

from fsrank.data.dataset import Dataset
from fsrank.data.kinds import kind_of
from fsrank.data.numeric_outcomes import numeric_outcome
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError, listing
from fsrank.io.tables.labels import class_sizes
from fsrank.preprocessing.pipeline import describe


def facts_of(data: Dataset) -> dict[str, Any]:
    source = data.source
    classes = {} if data.labels is None else class_sizes(data.labels)
    numeric = None if data.y is None or data.labels is not None else numeric_outcome(data.y)
    n_known = int(numeric.is_known.sum()) if numeric else sum(classes.values())
    gaps = np.isnan(data.X)
    is_flat = ~(np.fmax.reduce(data.X, axis=0) > np.fmin.reduce(data.X, axis=0))
    return {
        "name": data.name,
        "format": source.format,
        "orientation": f"samples in {source.samples_in}",
        "n_samples": len(data.samples),
        "n_features": len(data.features),
        "first_samples": data.samples[:3],
        "first_features": data.features[:3],
        "kind": kind_of(data.X, data.options.kind).value,
        "n_missing": int(gaps.sum()),
        "n_constant_features": int(is_flat.sum()),
        "outcome": None if data.y is None else data.roles.outcome,
        "outcome_summary": numeric.subset(numeric.is_known).summary
        if numeric and n_known
        else None,
        "time": data.roles.time,
        "event": data.roles.event,
        "event_values": data.roles.event_values,
        "n_events": numeric.subset(numeric.is_known).counts.get("event") if numeric else None,
        "label": data.roles.label,
        "classes": classes,
        "n_unlabelled": len(data.samples) - n_known,
        "label_candidates": source.candidates,
        "subject": data.roles.subject,
        "n_subjects": None if data.subjects is None else len(class_sizes(data.subjects)),
        "batch": data.roles.batch,
        "batches": {} if data.batches is None else class_sizes(data.batches),
        "class_by_batch": _class_by_batch(data),
        "covariates": {name: _summary(data.obs[name]) for name in data.roles.covariates},
        "obs": data.obs.columns[1:],
        "var": data.var.columns[1:],
        "left_out": source.left_out,
        "n_left_out": dict(Counter(source.left_out.values())),
        **_verdict(data),
    }


def _class_by_batch(data: Dataset) -> dict[str, dict[str, int]]:
    if data.labels is None or data.batches is None:
        return {}
    pairs = Counter(p for p in zip(data.batches, data.labels, strict=True) if p[1] is not None)
    classes = sorted({label for _, label in pairs})
    return {
        batch or "(none)": {label: pairs[batch, label] for label in classes}
        for batch in dict.fromkeys(batch for batch, _ in pairs)
    }


def _summary(column: pl.Series) -> str:
    gaps = f"; {column.null_count()} missing" if column.null_count() else ""
    if column.dtype.is_numeric():
        return f"numbers from {column.min()!s} to {column.max()!s}{gaps}"
    sizes = Counter(column.drop_nulls()).most_common()
    return listing(f"{level} ({size})" for level, size in sizes) + gaps


def _replicates(problem: Problem) -> list[list[str]]:
    """The sets of samples that stay together, though no column gives them one subject."""
    members: dict[int, list[int]] = {}
    for row, group in enumerate(problem.groups.tolist()):
        members.setdefault(group, []).append(row)
    subjects = [None] * len(problem.X) if problem.subjects is None else problem.subjects
    return [
        [problem.samples[row] for row in rows]
        for rows in members.values()
        if len({subjects[row] or row for row in rows}) > 1
    ]


def _verdict(data: Dataset) -> dict[str, Any]:
    try:
        problem = prepare(data)
    except InputError as error:
        verdict = data.source.label_help or str(error)
        return {
            "replicates": [],
            "preprocessing": [],
            "notes": data.notes,
            "enough": False,
            "verdict": verdict,
        }
    verdict = f"{problem.outcome.summary} can be used."
    return {
        "replicates": _replicates(problem),
        "preprocessing": describe(problem),
        "notes": problem.notes,
        "enough": True,
        "verdict": verdict,
    }
