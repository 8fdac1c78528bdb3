"""Whose each sample is, and which batch it was in, going by the names and cells of columns."""

import re
from collections import Counter, defaultdict

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Texts
from fsrank.errors import counted, listing
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.descriptors import describes_samples
from fsrank.io.tables.labels import Fields, tidied
from fsrank.io.tables.screening import link
from fsrank.io.tables.vocabulary import is_named, name_key

_YES_OR_NO = {"yes", "no", "y", "n", "true", "false"}
# P07 of P07a or P07_post. A stem ends in a digit, or every "sample_1" would have one.
_STEM = re.compile(r"(.*\d)(?:[A-Za-z]{1,2}|[-_. ][A-Za-z][\w.-]*)|(.*\d)[-_. ]\d{1,2}")
_LIKE_A_BATCH = re.compile(
    r"(batch|run|plate|lane|site|cohort|flowcell)(\d+|[a-z])|(gse|prj[a-z]{2})\d+"
)
_LIKE_A_SUBJECT = re.compile(r"(subject|subj|patient|pat|pt|donor|participant|mouse|animal|rat)\d+")
_SMALLEST_BATCH = 3


def find_subjects(fields: Fields, y: Texts | None, notes: list[str]) -> str | None:
    """The evident field whose values repeat. Of several, the one that joins the most samples."""
    repeating = {field: _levels(texts) for field, texts in fields.items() if _groups_samples(texts)}
    found = [field for field in repeating if is_named(field, names.SUBJECT)]
    found += [field for field in repeating if _may_be_subjects(field, repeating[field])]
    found = [field for field in found if not _restates(field, fields[field], y)]
    if not found:
        return None
    field = min(
        found, key=lambda field: (not is_named(field, names.SUBJECT), len(repeating[field]))
    )
    notes.append(
        f"Took {field!r} as the subject: {len(repeating[field])} subjects, some with "
        "several samples. No split separates a subject's samples."
    )
    return field


def _may_be_subjects(field: str, levels: list[str]) -> bool:
    """A column called `mouse` or `sample` may hold ids, or else a few strains or tissues."""
    if is_named(field, names.MAYBE_SUBJECT, names.ANY_ID, names.SAMPLE_ID):
        has_digits = all(re.search(r"\d", level) for level in levels)
        return len(levels) >= (3 if has_digits else 6) and not is_named(field, names.MAYBE_BATCH)
    return all(_LIKE_A_SUBJECT.fullmatch(name_key(level)) for level in levels)


def unnamed_groupings(fields: Fields) -> tuple[str, ...]:
    """The fields whose values repeat, and whose names say nothing of what they are."""
    meanings = (names.LABEL, names.BATCH_FIELD, names.MAYBE_BATCH, names.DEMOGRAPHIC)
    headings = pl.Series(list(fields), dtype=pl.String)
    return tuple(
        field
        for field in headings.filter(~describes_samples(headings))
        if not is_named(field, *meanings) and _groups_samples(fields[field])
    )


def find_batches(fields: Fields, y: Texts | None, notes: list[str]) -> str | None:
    """The plainest batch field, unless another goes more with the classes and so matters more."""
    found = batch_fields(fields, y)
    if not found:
        return None
    field = max(found, key=lambda field: 0.0 if y is None else link(tidied(fields[field])[0], y))
    others = [other for other in found if other != field]
    notes.append(
        f"Took {field!r} as the batch: {len(_levels(fields[field]))} batches."
        + (f" {listing(map(repr, others))} could be too; --batch chooses." if others else "")
    )
    return field


def batch_fields(fields: Fields, y: Texts | None) -> list[str]:
    """The fields that group the samples as a batch or site does, the plainest first."""
    found = [
        field
        for field, texts in fields.items()
        if _groups_samples(texts)
        and (is_named(field, names.BATCH_FIELD) or _may_be_batches(field, texts))
        and not _restates(field, texts, y)
    ]
    return sorted(found, key=lambda field: not is_named(field, names.BATCH))


def _may_be_batches(field: str, texts: Texts) -> bool:
    sizes = Counter(level for level in tidied(texts)[0].tolist() if level is not None)
    in_batches = sum(size for size in sizes.values() if size >= _SMALLEST_BATCH)
    says_so = is_named(field, names.MAYBE_BATCH) or all(
        _LIKE_A_BATCH.fullmatch(name_key(level)) for level in sizes
    )
    return says_so and 4 * in_batches >= 3 * sizes.total()


def _restates(field: str, texts: Texts, y: Texts | None) -> bool:
    """Whether a field is the outcome over again, as a `cohort` of "case" and "control" is.

    One that coincides with the classes under names of its own, such as run1 and run2, is not.
    """
    levels = {name_key(level) for level in _levels(texts)}
    if levels <= _YES_OR_NO:
        return not is_named(field, names.BATCH_FIELD)
    has_outcome_words = any(map(names.OUTCOME_WORD.fullmatch, levels))
    if y is None:
        return has_outcome_words
    cells = zip(tidied(texts)[0].tolist(), y.tolist(), strict=True)
    pairs = {(name_key(level), name_key(label)) for level, label in cells if level and label}
    is_nested = any(len(pairs) == len({pair[side] for pair in pairs}) for side in (0, 1))
    has_class_names = any(
        level == label and len(level) > 1 and not level.isdecimal() for level, label in pairs
    )
    is_a_copy = all(level == label for level, label in pairs) and not is_named(field, names.BATCH)
    return is_nested and (has_outcome_words or has_class_names or is_a_copy)


def tcga_patients(samples: list[str]) -> Texts | None:
    """The patient in each TCGA barcode, if some patient has several samples."""
    barcodes = [names.TCGA_BARCODE.search(name) for name in samples]
    patients = [
        f"TCGA-{found['site']}-{found['patient']}".upper() if found else None for found in barcodes
    ]
    filled = list(filter(None, patients))
    return np.array(patients, dtype=object) if len(set(filled)) < len(filled) else None


def suffix_note(ids: Texts, what: str) -> str | None:
    """A warning if ids such as P07a and P07b may belong to one subject."""
    levels = _levels(ids)
    by_stem = defaultdict(list)
    for name in levels:
        # The last letters of a TCGA barcode are part of the patient's id.
        match = None if names.TCGA_BARCODE.search(name) else _STEM.fullmatch(name[:200])
        by_stem[(match[1] or match[2]) if match else name].append(name)
    shared = [group for group in by_stem.values() if len(group) > 1]
    # A few stems with many ids each are groups or plates, not people.
    if not shared or len(by_stem) < max(3, len(levels) / 5):
        return None
    return (
        f"In {counted(len(shared), 'set')}, the {what} differ only by a suffix, such as "
        f"{listing(shared[0], 3)}. If each set is one subject, give it one id in a column or "
        "sheet and name that with --subject; until then, accuracy may be too high."
    )


def _levels(texts: Texts) -> list[str]:
    return [level for level in dict.fromkeys(tidied(texts)[0].tolist()) if level is not None]


def _groups_samples(texts: Texts) -> bool:
    filled = [level for level in tidied(texts)[0].tolist() if level is not None]
    return 1 < len(set(filled)) < len(filled)
