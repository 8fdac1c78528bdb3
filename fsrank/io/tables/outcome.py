"""Which fields hold the outcome, and of which type it is."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Texts
from fsrank.data.dataset import Roles, text_column
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL, InputOptions, is_none
from fsrank.errors import InputError
from fsrank.io.tables import endpoints, labels, measured
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.descriptors import describes_samples
from fsrank.io.tables.labels import Fields, tidied
from fsrank.io.tables.table import Table


@dataclass
class FoundOutcome:
    """`columns` has the values of the fields that have a role, each in one spelling."""

    roles: Roles = field(default_factory=Roles)
    columns: dict[str, Texts] = field(default_factory=dict)
    candidates: dict[str, dict[str, int]] = field(default_factory=dict)
    label_help: str = ""


def find_outcome(found: FoundOutcome, table: Table, fields: Fields, options: InputOptions) -> None:
    """Set the outcome's roles. A label wins over a pair of survival columns that nobody named."""
    kind = _stated_type(options)
    if options.time or options.event:
        pair = endpoints.stated_endpoint(fields, options.time, options.event_column)
        return _take_endpoint(found, table, fields, pair, options)
    if is_none(options.label):
        return None
    wants_a_label = options.label or options.classes or kind in (CLASSES, CONTINUOUS)
    free = _without_a_role(fields, options)
    pairs = [] if wants_a_label else endpoints.usual_endpoints(free)
    if kind == SURVIVAL or (pairs and not _has_a_label(table, free, pairs)):
        return _take_usual_endpoint(found, table, fields, pairs, options)
    others = {name: fields[name] for name in fields if not any(name in pair for pair in pairs)}
    if (label := _find_label(found, table, others, options)) is None:
        if pairs:
            advice = found.label_help or labels.label_help(others, list(found.candidates), [])
            found.label_help = f"{advice}\nFor survival, give {pairs[0]}."
        return None
    if pairs:
        table.notes.append(f"{label!r} is the outcome. For survival, give {pairs[0]}.")
    if kind == CONTINUOUS or (
        not (kind or options.classes) and measured.is_continuous(fields[label])
    ):
        found.roles, found.columns[label] = Roles(label, outcome=CONTINUOUS), fields[label]
        if not kind:
            table.notes.append(f"Took {label!r} as a continuous outcome.")
    else:
        found.roles = Roles(label)
        if not (kind or options.classes or label == table.label):
            table.notes += filter(None, [measured.either_note(fields[label], label)])
    return None


def _stated_type(options: InputOptions) -> str | None:
    kind = options.outcome and options.outcome.strip().lower()
    if kind not in (None, CLASSES, CONTINUOUS, SURVIVAL):
        raise InputError(f"--outcome is {CLASSES} or {CONTINUOUS}, not {options.outcome!r}.")
    is_survival = options.time or options.event or kind == SURVIVAL
    has_label = options.label and not is_none(options.label)
    if is_survival and (has_label or kind in (CLASSES, CONTINUOUS)):
        raise InputError("Give one outcome: either a label, or --time and --event for survival.")
    if options.classes and (is_survival or kind == CONTINUOUS):
        raise InputError("--classes chooses among classes, and this outcome has none.")
    return kind


def _without_a_role(fields: Fields, options: InputOptions) -> Fields:
    taken = {labels.find_field(fields, name) for name in options.field_names}
    return {name: texts for name, texts in fields.items() if name not in taken}


def _has_a_label(table: Table, fields: Fields, pairs: list[endpoints.Endpoint]) -> bool:
    """Whether a field that is no part of a survival outcome is named as labels are."""
    others = {name: fields[name] for name in fields if not endpoints.is_follow_up(name, pairs)}
    candidates = labels.label_candidates(others)
    evident = labels.evident_label(others, candidates)
    return (
        (table.label in others and not table.sheet_fields)
        or (evident is not None and names.is_named(evident, names.LABEL))
        or any(names.is_named(name, names.CLASS, names.DIAGNOSIS) for name in candidates)
    )


def _take_usual_endpoint(
    found: FoundOutcome,
    table: Table,
    fields: Fields,
    pairs: list[endpoints.Endpoint],
    options: InputOptions,
) -> None:
    """What is unclear is no error yet, since a prediction needs no outcome."""
    if len(pairs) > 1:
        lines = ["There are several survival outcomes. Choose one:", *map(str, pairs)]
        found.label_help = "\n  ".join(lines)
    else:
        try:
            pair = pairs[0] if pairs else endpoints.stated_endpoint(fields, None, None)
            return _take_endpoint(found, table, fields, pair, options)
        except InputError as error:
            found.label_help = str(error)
    found.candidates = {event: labels.class_sizes(tidied(fields[event])[0]) for _, event in pairs}
    return None


def _take_endpoint(
    found: FoundOutcome,
    table: Table,
    fields: Fields,
    pair: endpoints.Endpoint,
    options: InputOptions,
) -> None:
    event = tidied(fields[pair.event])[0]
    values = endpoints.event_values(event, pair.event, options.event_values)
    measured.measurements(text_column(pair.time, fields[pair.time]))
    found.roles = Roles(time=pair.time, event=pair.event, event_values=values, outcome=SURVIVAL)
    found.columns = {pair.time: fields[pair.time], pair.event: event}
    happened = np.array([value in values for value in event], dtype=bool)
    table.notes.append(
        f"The outcome is survival, with the times in {pair.time!r}. In {pair.event!r}, the event "
        f"is {labels.class_counts(event[happened]) or 'never seen'}, and censoring is "
        f"{labels.class_counts(event[~happened]) or 'never seen'}."
    )


def _find_label(
    found: FoundOutcome, table: Table, fields: Fields, options: InputOptions
) -> str | None:
    if options.label:
        return labels.named_field(fields, options.label, "--label")
    if table.label in fields and not table.sheet_fields:
        return table.label
    free = _without_a_role(fields, options)
    in_sheet = {name: texts for name, texts in free.items() if name in table.sheet_fields}
    candidates = labels.label_candidates(in_sheet) or labels.label_candidates(free)
    label = labels.evident_label(free, candidates)
    if label is None and table.label in fields and not candidates:
        label = table.label
    kind = _stated_type(options)
    amounts = [] if options.classes or kind == CLASSES else _amounts(in_sheet or free, candidates)
    if kind == CONTINUOUS and amounts and not (label and names.is_named(label, names.CLASS)):
        candidates = [name for name in candidates if measured.are_numbers(free[name])]
        label = amounts[0] if len(amounts + candidates) == 1 else None
    elif label and amounts and not names.is_named(label, names.LABEL):
        label = None
    if label is None:
        found.candidates = {name: labels.class_sizes(tidied(free[name])[0]) for name in candidates}
        if amounts:
            found.label_help = labels.label_help(free, candidates, [], amounts)
    elif not names.is_named(label, names.CLASS):
        table.notes.append(f"Took {label!r} as the label; --label chooses another.")
    return label


def _amounts(fields: Fields, candidates: list[str]) -> list[str]:
    """The fields of numbers that could be the outcome. Age and depth stand in any sheet."""
    usual = describes_samples(pl.Series(list(fields), dtype=pl.String))
    return [
        name
        for name, is_usual in zip(fields, usual, strict=True)
        if not (is_usual or name in candidates or names.names_an_id(name))
        and not names.is_named(name, names.BATCH_FIELD, names.MAYBE_BATCH, names.SUMMARY)
        and measured.is_continuous(fields[name])
    ]
