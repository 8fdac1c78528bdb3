"""The design of a study: each sample's outcome, subject and batch, and what confounds them."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Mask, Texts
from fsrank._runtime.numerics import is_whole
from fsrank.data.dataset import free_name
from fsrank.data.options import CLASSES, InputOptions, is_none
from fsrank.errors import InputError, counted, listing
from fsrank.io.tables import labels, screening
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.columns import plainly_written
from fsrank.io.tables.endpoints import may_be_follow_up_times
from fsrank.io.tables.labels import Fields, tidied
from fsrank.io.tables.outcome import FoundOutcome, find_outcome
from fsrank.io.tables.subjects import (
    batch_fields,
    find_batches,
    find_subjects,
    suffix_note,
    tcga_patients,
    unnamed_groupings,
)
from fsrank.io.tables.table import Table

TECHNICAL = "technical sample"
_EDGE_COLUMNS = 20


@dataclass
class Design(FoundOutcome):
    classes: tuple[str, ...] = ()
    groupings: tuple[str, ...] = ()


def study_design(
    table: Table, options: InputOptions, samples: list[str], verbatim: Collection[str]
) -> Design:
    """Read the design off a table whose rows are the samples, adding to its notes."""
    _read_amounts(table, options)
    dropped = {labels.find_field(table.rows.fields, name) for name in options.drop}
    fields = {
        name: texts[table.rows.kept]
        for name, texts in table.rows.fields.items()
        if name not in dropped
    }
    design = Design(classes=options.classes)
    covariates = [labels.named_field(fields, name, "--covariates") for name in options.covariates]
    is_real = np.equal(fields.pop(TECHNICAL, np.full(len(samples), None)), None)  # type: ignore[call-overload]
    real = {name: np.where(is_real, texts, None) for name, texts in fields.items()}  # type: ignore[call-overload]
    find_outcome(design, table, real, options)
    label, taken, y = design.roles.label, design.roles.outcome_columns, None
    if both := [name for name in taken if name in covariates]:
        what = "the label" if label else "part of the outcome"
        raise InputError(f"{both[0]!r} is {what}, so it cannot be a covariate too.")
    if not taken and not design.label_help:
        design.label_help = labels.label_help(fields, list(design.candidates), samples)
        if not design.candidates and table.values.size:
            design.label_help += _label_hint(table)
    elif label and design.roles.outcome == CLASSES:
        y = fields[label] if label in verbatim else _tidied_labels(fields[label], options, table)
        labels.check_labels(y, label)
        design.classes = labels.chosen_classes(y, options.classes)
        y = design.columns[label] = _without_technical(y, is_real, design.classes, table)
    subject = _stated(fields, options.subject or table.subject, "subject", taken, table)
    batch = _stated(fields, options.batch or table.batch, "batch", taken, table)
    others = {name: texts for name, texts in fields.items() if name not in taken}
    free = {name: others[name] for name in others if name not in (subject, batch, *covariates)}
    if subject is None and not is_none(options.subject):
        subject = find_subjects(
            {
                name: free[name]
                for name in free
                if name != table.rows.title or names.is_named(name, names.SUBJECT)
            },
            y,
            table.notes,
        )
    if batch is None and not is_none(options.batch):
        batch = find_batches({name: free[name] for name in free if name != subject}, y, table.notes)
    for name in filter(None, (subject, batch)):
        design.columns[name] = fields[name] if name in verbatim else tidied(fields[name])[0]
    if subject is not None:
        table.notes += filter(None, [suffix_note(design.columns[subject], f"{subject!r} ids")])
    elif not is_none(options.subject) and (ids := _subjects_in_names(table, others, y)) is not None:
        subject = free_name("subject", list(table.rows.fields))
        design.columns[subject] = ids
    design.groupings = unnamed_groupings(free)
    design.roles = replace(
        design.roles, subject=subject, batch=batch, covariates=tuple(dict.fromkeys(covariates))
    )
    if y is not None:
        table.notes += _screen(design, y, others, table)
    return design


def _read_amounts(table: Table, options: InputOptions) -> None:
    """A sheet's columns stay as they are written, but for those that may be used as numbers."""
    named = filter(None, (options.label, options.time, *options.covariates))
    used = {labels.find_field(table.sheet_fields, name) for name in named}
    for name in table.sheet_fields.intersection(table.rows.fields):
        if name in used or (not options.names_an_outcome and may_be_follow_up_times(name)):
            table.rows.fields[name] = plainly_written(name, table.rows.fields[name])


def _stated(
    fields: Fields, name: str | None, role: str, outcome: list[str], table: Table
) -> str | None:
    """The subject's or the batch's field, as the user or the format names it."""
    if not name or is_none(name) or (name in (table.subject, table.batch) and name not in fields):
        return None
    field = labels.named_field(fields, name, f"--{role}")
    if field in outcome:
        table.notes.append(f"{field!r} is the label, so it is not taken as the {role}.")
        return None
    if role == "subject" and not tidied(fields[field])[0].any():
        if name == table.subject:
            return None
        raise InputError(f"The subject column {field!r} is empty. Fill it in, or name another.")
    return field


def _tidied_labels(texts: Texts, options: InputOptions, table: Table) -> Texts:
    y, merged = tidied(texts, options.classes)
    if merged:
        table.notes.append(f"Merged labels that differ only in case or spaces: {listing(merged)}.")
    pairs = zip(texts.tolist(), y.tolist(), strict=True)
    if words := {text: None for text, label in pairs if text and not label and len(text) > 4}:
        table.notes.append(
            f"Took {listing(map(repr, words))} as no label; --classes can ask for it."
        )
    return y


def _without_technical(y: Texts, is_real: Mask, classes: tuple[str, ...], table: Table) -> Texts:
    unasked = ~is_real & np.array([label not in (None, *classes) for label in y], dtype=bool)
    if unasked.any():
        table.notes.append(
            f"The file marks {counted(unasked.sum(), 'sample')} as blanks, pools or calibrators, "
            "so they have no class unless --classes names it: "
            f"{labels.class_counts(y[unasked])}."
        )
    return np.where(unasked, None, y)  # type: ignore[call-overload]


def _label_hint(table: Table) -> str:
    """Point to a line at the table's edge that may hold classes, but is no evident label."""
    sides = [table] if table.samples else [table, table.T]
    found = [name for name in sides[-1].rows.fields if names.is_named(name, names.LABEL)]
    for side in sides:
        kept = np.flatnonzero(side.columns.kept)
        ends = [side.numbers(column) for column in kept[[0, len(kept) // 2, -1]]]
        are_codes = [
            is_whole(values) and 1 < len(np.unique(values)) <= min(5, len(values) / 2)
            for values in ends
        ]
        if not are_codes[1] and side.columns.names:
            found += [side.columns.name(kept[at]) for at in (0, -1) if are_codes[at]]
    return f"\nIf {found[0]!r} holds the classes, give it with --label." if found else ""


def _subjects_in_names(table: Table, fields: Fields, y: Texts | None) -> Texts | None:
    """With no subject column, samples of one name are one subject. Suffixes are noted."""
    written = np.array(table.rows.kept_names("sample_"), dtype=object)
    if (patients := tcga_patients(written.tolist())) is not None:
        table.notes.append("Took the patient in each TCGA barcode as the subject.")
        return patients
    columns = {
        f"{name!r} ids": fields[name] for name in fields if names.is_named(name, names.SUBJECT)
    }
    for what, ids in (columns or {"sample names": written}).items():
        table.notes += filter(None, [suffix_note(ids, what)])
    n_names = len(set(written.tolist()))
    if n_names == len(written) or (y is not None and n_names <= len(set(y.tolist()))):
        return None
    table.notes.append(
        f"Found {counted(len(written) - n_names, 'repeated sample name')}. Samples of one name "
        "count as one subject, and no split separates them."
    )
    return written


def _screen(design: Design, y: Texts, fields: Fields, table: Table) -> list[str]:
    if design.classes:
        y = np.array([label if label in design.classes else None for label in y], dtype=object)
    screened = {
        name: texts
        for name, texts in fields.items()
        if name not in (design.roles.subject, design.roles.batch, *design.roles.covariates)
        and name != table.rows.title
        and not names.names_an_id(name)
    }
    batches = dict.fromkeys(filter(None, [design.roles.batch, *batch_fields(fields, y)]))
    notes = [
        screening.tracking_note(screened, y),
        *(
            screening.one_class_note(name, tidied(fields[name])[0], y)
            for name in batches
            if name in fields
        ),
        *_doubtful_features(table, y),
    ]
    return [note for note in notes if note]


def _doubtful_features(table: Table, y: Texts) -> list[str]:
    """Notes on features that may be the classes over again, as codes."""
    columns, kept, notes = table.columns, np.flatnonzero(table.columns.kept), []
    labelled = np.flatnonzero(table.rows.kept)[[label is not None for label in y]]
    classes = [label for label in y if label is not None]
    n_classes = len(set(classes))
    for column in dict.fromkeys([*kept[:_EDGE_COLUMNS], *kept[-_EDGE_COLUMNS:]]):
        values = np.nan_to_num(table.values[labelled, column]).tolist()
        pairs = set(zip(values, classes, strict=True))
        if len(classes) >= 10 and 1 < n_classes == len(pairs) == len(set(values)):
            notes.append(
                f"The feature {columns.name(column)} takes one value for each class, as a copy of "
                "the labels would. If it is one, leave it out with --drop."
            )
    return notes[:3]
