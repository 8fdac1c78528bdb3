"""`fsrank inspect`."""

import warnings
from collections import Counter
from typing import TYPE_CHECKING, Any

from fsrank.cli.parameters import File, Json, with_input_options
from fsrank.cli.printing import print_json, say
from fsrank.data.options import InputOptions
from fsrank.errors import DataWarning, InputError, listing

if TYPE_CHECKING:
    import polars as pl

    from fsrank.data.dataset import Dataset
    from fsrank.data.problem import Problem

_MOST_BATCHES = 30


@with_input_options
def inspect(file: File, options: InputOptions, json: Json = False) -> None:
    """Show what was understood from a file, and whether it is enough to analyse."""
    from fsrank.api.reading import read

    with warnings.catch_warnings(action="ignore", category=DataWarning):  # the verdict says it
        facts = _facts(read(file, **options.stated()))
    if json:
        print_json(facts)
    else:
        _show(facts)


def _facts(data: "Dataset") -> dict[str, Any]:
    import numpy as np

    from fsrank.data.kinds import kind_of
    from fsrank.data.numeric_outcomes import numeric_outcome
    from fsrank.io.tables.labels import counted

    source = data.source
    classes = {} if data.labels is None else counted(data.labels)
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
        "n_subjects": None if data.subjects is None else len(counted(data.subjects)),
        "batch": data.roles.batch,
        "batches": {} if data.batches is None else counted(data.batches),
        "class_by_batch": _class_by_batch(data),
        "covariates": {name: _summary(data.obs[name]) for name in data.roles.covariates},
        "obs": data.obs.columns[1:],
        "var": data.var.columns[1:],
        "left_out": source.left_out,
        "n_left_out": dict(Counter(source.left_out.values())),
        **_verdict(data),
    }


def _class_by_batch(data: "Dataset") -> dict[str, dict[str, int]]:
    if data.labels is None or data.batches is None:
        return {}
    pairs = Counter(p for p in zip(data.batches, data.labels, strict=True) if p[1] is not None)
    classes = sorted({label for _, label in pairs})
    return {
        batch or "(none)": {label: pairs[batch, label] for label in classes}
        for batch in dict.fromkeys(batch for batch, _ in pairs)
    }


def _summary(column: "pl.Series") -> str:
    gaps = f"; {column.null_count()} missing" if column.null_count() else ""
    if column.dtype.is_numeric():
        return f"numbers from {column.min()!s} to {column.max()!s}{gaps}"
    sizes = Counter(column.drop_nulls()).most_common()
    return listing(f"{level} ({size})" for level, size in sizes) + gaps


def _replicates(problem: "Problem") -> list[list[str]]:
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


def _verdict(data: "Dataset") -> dict[str, Any]:
    from fsrank.data.problem import prepare
    from fsrank.preprocessing.pipeline import describe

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


def _show(facts: dict[str, Any]) -> None:
    say(facts["name"], style="bold")
    for heading, text in _lines(facts):
        say(f"  {heading:<12}{text}")
    say()
    for note in facts["notes"]:
        say(f"Note: {note}")
    if facts["enough"]:
        say(f"Enough to analyse: {facts['verdict']}", style="green")
    else:
        say(f"Not ready to analyse. {facts['verdict']}", style="yellow")


def _lines(facts: dict[str, Any]) -> list[tuple[str, str]]:
    def counts(sizes: dict[str, int]) -> str:
        return listing((f"{name} ({count})" for name, count in sizes.items()), 50)

    def shape(what: str) -> str:
        first = ", ".join(name[:30] for name in facts[f"first_{what}"])
        return f"{facts[f'n_{what}']:,} ({first}{', ...' if facts[f'n_{what}'] > 3 else ''})"

    share = facts["n_missing"] / (facts["n_samples"] * facts["n_features"])
    lines = [
        ("Format", f"{facts['format']}, {facts['orientation']}"),
        ("Samples", shape("samples")),
        ("Features", shape("features")),
        ("Kind", facts["kind"]),
        ("Missing", f"{facts['n_missing']:,} values ({share:.1%})" if share else "none"),
    ]
    if facts["n_constant_features"]:
        lines.append(("Constant", f"{facts['n_constant_features']:,} features, or empty"))
    if facts["time"]:
        values = " or ".join(facts["event_values"]) or "no value"
        lines.append(
            ("Survival", f"time {facts['time']}; event where {facts['event']} is {values}")
        )
    else:
        lines.append(("Label", facts["label"] or "none"))
    unlabelled = f"; {facts['n_unlabelled']} unlabelled" if facts["n_unlabelled"] else ""
    if facts["outcome_summary"]:
        lines.append(("Outcome", f"{facts['outcome']}, {facts['outcome_summary']}{unlabelled}"))
    elif facts["label"]:
        lines.append(("Classes", (counts(facts["classes"]) or "none") + unlabelled))
    if facts["n_subjects"]:
        lines.append(("Subjects", f"{facts['n_subjects']}, from {facts['subject'] or 'the names'}"))
    if sets := facts["replicates"]:
        joined = listing(map(" + ".join, sets), 5)
        lines.append(("Replicates", f"{len(sets)} set(s), found by their values: {joined}"))
    if facts["batch"]:
        lines.append(("Batches", f"{facts['batch']}: {counts(facts['batches'])}"))
    lines += _block("", _table(facts["class_by_batch"]))
    lines += _block("Covariates", [f"{name}: {text}" for name, text in facts["covariates"].items()])
    by_reason: dict[str, list[str]] = {}
    for name, reason in facts["left_out"].items():
        by_reason.setdefault(reason, []).append(name)
    left_out = [
        f"{listing(names, 20 if len(names) <= 20 else 3)}: {reason}"
        + (f" ({len(names):,} in all)" if len(names) > 1 else "")
        for reason, names in by_reason.items()
    ]
    return lines + _block("Left out", left_out) + _block("Processing", facts["preprocessing"])


def _block(heading: str, texts: list[str]) -> list[tuple[str, str]]:
    return [("" if at else heading, text) for at, text in enumerate(texts)]


def _table(counts: dict[str, dict[str, int]]) -> list[str]:
    if not counts:
        return []
    rows = [["", *next(iter(counts.values()))]]
    rows += [[batch, *map(str, sizes.values())] for batch, sizes in counts.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows[: _MOST_BATCHES + 1]]
    n_more = len(counts) - _MOST_BATCHES
    return [*lines, f"and {n_more} more; --json has them all"] if n_more > 0 else lines
