"""`fsrank inspect`."""

import warnings
from typing import TYPE_CHECKING, Any

from fsrank.cli.parameters import File, Json, with_input_options
from fsrank.cli.printing import print_json, say
from fsrank.data.options import InputOptions
from fsrank.errors import DataWarning, InputError, listing

if TYPE_CHECKING:
    from fsrank.data.dataset import Dataset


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
    from fsrank.io.tables.labels import counted

    source = data.source
    classes = {} if data.y is None else counted(data.y)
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
        "label": data.roles.label,
        "classes": classes,
        "n_unlabelled": len(data.samples) - sum(classes.values()),
        "label_candidates": source.candidates,
        "subject": data.roles.subject,
        "n_subjects": None if data.subjects is None else len(counted(data.subjects)),
        "batch": data.roles.batch,
        "batches": {} if data.batches is None else counted(data.batches),
        "left_out": source.left_out,
        **_verdict(data),
    }


def _verdict(data: "Dataset") -> dict[str, Any]:
    from fsrank.data.problem import prepare

    try:
        problem = prepare(data)
    except InputError as error:
        verdict = data.source.label_help or str(error)
        return {"notes": data.notes, "enough": False, "verdict": verdict}
    verdict = f"{len(problem.samples):,} samples in {problem.n_classes} classes can be used."
    return {"notes": problem.notes, "enough": True, "verdict": verdict}


def _show(facts: dict[str, Any]) -> None:
    say(facts["name"], style="bold")
    for heading, text in _lines(facts):
        say(f"  {heading:<10}{text}")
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
    lines.append(("Label", facts["label"] or "none"))
    if facts["label"]:
        unlabelled = f"; {facts['n_unlabelled']} unlabelled" if facts["n_unlabelled"] else ""
        lines.append(("Classes", (counts(facts["classes"]) or "none") + unlabelled))
    if facts["n_subjects"]:
        lines.append(("Subjects", f"{facts['n_subjects']}, from {facts['subject'] or 'the names'}"))
    if facts["batch"]:
        lines.append(("Batches", f"{facts['batch']}: {counts(facts['batches'])}"))
    by_reason: dict[str, list[str]] = {}
    for name, reason in facts["left_out"].items():
        by_reason.setdefault(reason, []).append(name)
    for at, (reason, names) in enumerate(by_reason.items()):
        lines.append(("" if at else "Left out", f"{listing(names, 20)}: {reason}"))
    return lines
