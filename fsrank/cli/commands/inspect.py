"""`fsrank inspect`."""

import warnings
from typing import Any

from fsrank.cli.parameters import File, Json, with_input_options
from fsrank.cli.printing import print_json, say
from fsrank.data.options import InputOptions
from fsrank.errors import DataWarning, counted, listing

_MOST_BATCHES = 30


@with_input_options
def inspect(file: File, options: InputOptions, json: Json = False) -> None:
    """Show what was understood from a file, and whether it is enough to analyse."""
    from fsrank.api.reading import read
    from fsrank.cli.facts import facts_of

    with warnings.catch_warnings(action="ignore", category=DataWarning):  # the verdict says it
        facts = facts_of(read(file, **options.stated()))
    if json:
        print_json(facts)
    else:
        _show(facts)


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
        lines.append(
            ("Replicates", f"{counted(len(sets), 'set')}, found by their values: {joined}")
        )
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
    lines = [
        "  ".join(map(str.rjust, row, widths, strict=True)) for row in rows[: _MOST_BATCHES + 1]
    ]
    n_more = len(counts) - _MOST_BATCHES
    return [*lines, f"and {n_more} more; --json has them all"] if n_more > 0 else lines
