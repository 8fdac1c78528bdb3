"""Whose each sample is, and which batch it was in."""

import re
from collections import defaultdict

from fsrank._runtime.arrays import Texts
from fsrank.data.options import is_none
from fsrank.errors import InputError, listing
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.labels import Fields, named_field, tidied
from fsrank.io.tables.vocabulary import is_named

_YES_OR_NO = {"yes", "no", "y", "n", "true", "false"}
# P07 of P07a or P07_post. A stem ends in a digit, or every "sample_1" would have one.
_STEM = re.compile(r"(.*\d)(?:[A-Za-z]{1,2}|[-_. ][A-Za-z][\w.-]*)|(.*\d)[-_. ]\d{1,2}")


def find_subjects(fields: Fields, stated: str | None, notes: list[str]) -> str | None:
    """The field that was named, or else the evident one whose values repeat."""
    if is_none(stated):
        return None
    if stated:
        field = named_field(fields, stated, "--subject")
        if not _levels(fields[field]):
            raise InputError(f"The subject column {field!r} is empty. Fill it in, or name another.")
        return field
    repeating = [
        field
        for field, texts in fields.items()
        if is_named(field, names.SUBJECT) and _groups_samples(texts)
    ]
    repeating = [
        field
        for field in repeating
        if not {level.lower() for level in _levels(fields[field])} <= _YES_OR_NO
    ]
    if not repeating:
        return None
    field = min(repeating, key=lambda field: len(_levels(fields[field])))
    notes.append(
        f"Took {field!r} as the subject: {len(_levels(fields[field]))} subjects, some with "
        "several samples. No split separates a subject's samples."
    )
    return field


def find_batches(fields: Fields, stated: str | None, notes: list[str]) -> str | None:
    if stated:
        return None if is_none(stated) else named_field(fields, stated, "--batch")
    found = batch_fields(fields)
    if found:
        notes.append(f"Took {found[0]!r} as the batch: {len(_levels(fields[found[0]]))} batches.")
    return found[0] if found else None


def batch_fields(fields: Fields) -> list[str]:
    """The fields that are named like a batch or site and group the samples, the plainest first."""
    found = [
        field
        for field, texts in fields.items()
        if is_named(field, names.BATCH_FIELD) and _groups_samples(texts)
    ]
    return sorted(found, key=lambda field: not is_named(field, names.BATCH))


def suffix_note(ids: Texts, what: str) -> str | None:
    """A warning if ids such as P07a and P07b may belong to one subject."""
    levels = _levels(ids)
    by_stem = defaultdict(list)
    for name in levels:
        match = _STEM.fullmatch(name[:200])
        by_stem[(match[1] or match[2]) if match else name].append(name)
    shared = [group for group in by_stem.values() if len(group) > 1]
    # A few stems with many ids each are groups or plates, not people.
    if not shared or len(by_stem) < max(3, len(levels) / 5):
        return None
    return (
        f"{len(shared)} set(s) of {what} differ only by a suffix, such as "
        f"{listing(shared[0], 3)}. If each set is one subject, give it one id in a column or "
        "sheet and name that with --subject; until then, accuracy may be too high."
    )


def _levels(texts: Texts) -> list[str]:
    return [level for level in dict.fromkeys(tidied(texts)[0].tolist()) if level is not None]


def _groups_samples(texts: Texts) -> bool:
    filled = [level for level in tidied(texts)[0].tolist() if level is not None]
    return 1 < len(set(filled)) < len(filled)
