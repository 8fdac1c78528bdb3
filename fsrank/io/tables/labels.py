"""Which field holds the classes, and what they are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from fsrank._runtime.arrays import Texts
from fsrank.errors import InputError, listing
from fsrank.io.limits import MOST_CLASSES, MOST_SAMPLES, check_classes
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.vocabulary import NUMBER, PLACEHOLDER, is_named, name_key

Fields = Mapping[str, Texts]
_MOST_CODES = 10


def find_field(fields: Collection[str], name: str) -> str | None:
    """The field that a user named: exactly, or else but for case, spaces and punctuation."""
    if name in fields:
        return name
    found = [field for field in fields if name_key(field) == name_key(name) != ""]
    return found[0] if len(found) == 1 else None


def named_field(fields: Fields, name: str, option: str) -> str:
    field = find_field(fields, name)
    if field is None:
        choices = f"Choose from: {listing(fields, 60)}." if fields else "Give a sheet with --sheet."
        raise InputError(f"There is no column, row or key {name!r} for {option}. {choices}")
    if (twin := fields.get(f"{field} (2)")) is not None and list(twin) != list(fields[field]):
        raise InputError(f"Two columns or rows are called {field!r}, and they differ. Rename one.")
    return field


def tidied(texts: Texts, classes: Iterable[str] = ()) -> tuple[Texts, list[str]]:
    """One spelling for each value, and None for NA. Also the spellings that were merged.

    `classes` are spellings that the user chose, which are neither missing nor merged together.
    """
    chosen = set(classes)
    chosen_keys = Counter(map(_spelling_key, chosen))
    groups: dict[str, list[str]] = {}
    for text, _ in Counter(text for text in texts.tolist() if text).most_common():
        key = _spelling_key(text)
        if not PLACEHOLDER.fullmatch(text.lower()) or key in chosen_keys:
            groups.setdefault(text if chosen_keys[key] > 1 else key, []).append(text)
    spelling = {text: _plain(group[0]) for group in groups.values() for text in group}
    merged = [" = ".join(group) for group in groups.values() if len(set(map(_plain, group))) > 1]
    return np.array([spelling.get(text) for text in texts.tolist()], dtype=object), merged


@lru_cache(maxsize=MOST_SAMPLES)
def _plain(text: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", " ".join(unicodedata.normalize("NFC", text).split()))


def _spelling_key(text: str) -> str:
    key = "".join(unicodedata.normalize("NFKC", _plain(text)).casefold().split()).removesuffix(".")
    # In a genotype such as Aa, the letter case is the meaning.
    return text if len(key) == 2 and key[0] == key[1] and key.isalpha() else key


def chosen_classes(y: Texts, classes: tuple[str, ...]) -> tuple[str, ...]:
    """The classes that the user named, as the labels spell them."""
    found = class_sizes(y)
    spelling = {_spelling_key(label): label for label in found}
    chosen = [
        name if name in found else spelling.get(_spelling_key(name), name) for name in classes
    ]
    if unknown := [name for name in chosen if name not in found]:
        raise InputError(f"There is no class {listing(unknown)}. Classes: {class_counts(y, 50)}.")
    return tuple(dict.fromkeys(chosen))


def class_sizes(y: Texts) -> dict[str, int]:
    """The size of each class, the largest first."""
    return dict(Counter(label for label in y if label is not None).most_common())


def class_counts(y: Texts, most: int = 6) -> str:
    return listing((f"{name[:40]} ({count})" for name, count in class_sizes(y).items()), most)


def could_be_classes(texts: Texts) -> bool:
    """Whether a field puts the samples in a few groups."""
    if len(set(texts[:2000].tolist())) > 3 * MOST_CLASSES:
        return False
    counts = class_sizes(tidied(texts)[0])
    is_numeric = all(map(NUMBER.fullmatch, counts))
    n_labelled = sum(counts.values())
    most = min(_MOST_CODES if is_numeric else MOST_CLASSES, max(2, n_labelled // 2))
    return 2 <= len(counts) <= most and n_labelled > len(counts)


def could_be_events(texts: Texts) -> bool:
    return 1 <= len(class_sizes(tidied(texts)[0])) <= 5


def label_candidates(fields: Fields) -> list[str]:
    """The fields that could hold the classes, less those that repeat an earlier one."""
    other_roles = (names.SUBJECT, names.BATCH_FIELD, names.FEATURE_ID)
    by_grouping: dict[tuple[int, ...], str] = {}
    for field in sorted(
        fields,
        key=lambda name: (not is_named(name, names.CLASS), is_named(name, names.MAYBE_BATCH)),
    ):
        labels = fields[field]
        is_called_so = is_named(field, names.CLASS) and tidied(labels)[0].any()
        if is_called_so or (not is_named(field, *other_roles) and could_be_classes(labels)):
            numbers: dict[object, int] = {}
            grouping = tuple(numbers.setdefault(label, len(numbers)) for label in tidied(labels)[0])
            by_grouping.setdefault(grouping, field)
    found = list(by_grouping.values())
    # A `cohort` may be the classes or a batch: beside a `diagnosis`, it is the batch.
    if any(is_named(field, names.LABEL) for field in found):
        found = [field for field in found if not is_named(field, names.MAYBE_BATCH)]
    # Ids that repeat are a last resort: a column called "sample" may hold tumour and normal.
    return [field for field in found if not names.names_an_id(field)] or found


def evident_label(fields: Fields, candidates: list[str]) -> str | None:
    """The only candidate called class or label, or else the only one that there is."""
    called_so = [field for field in candidates if is_named(field, names.CLASS)]
    if len(called_so or candidates) == 1:
        field = (called_so or candidates)[0]
        return None if is_named(field, names.DEMOGRAPHIC) else field
    if not candidates:
        # One class alone, or a sample or two: the name still says what the field is.
        named = [field for field in fields if is_named(field, names.LABEL) and fields[field].any()]
        return named[0] if len(named) == 1 else None
    return None


def check_labels(y: Texts, field: str) -> None:
    classes = set(y.tolist()) - {None}
    fractions = [name for name in classes if NUMBER.fullmatch(name) and re.search(r"[.,]", name)]
    if len(fractions) > _MOST_CODES and 2 * len(classes) > len(y):
        raise InputError(
            f"{field!r} holds measurements ({listing(sorted(fractions), 3)}), not classes. "
            "Name the column of classes with --label, or analyse this one as continuous."
        )
    check_classes(len(classes))


def label_help(
    fields: Fields, candidates: list[str], samples: list[str], amounts: Sequence[str] = ()
) -> str:
    """What to tell a user whose file has no evident labels. `amounts` are fields of numbers."""
    lines = [f"  {field}: {class_counts(tidied(fields[field])[0])}" for field in candidates]
    lines += [f"  {field}: numbers ({listing(class_sizes(fields[field]), 3)})" for field in amounts]
    if lines:
        lead = "Several columns or rows" if len(lines) > 1 else "Only this"
        what = "outcome" if amounts else "classes"
        return "\n".join([f"{lead} could hold the {what}. Choose with --label:", *lines])
    example = "".join(
        f"\n  {name},{group}"
        for name, group in zip(
            dict.fromkeys([*samples[:1], *samples[-1:]]), ("control", "case"), strict=False
        )
    )
    return (
        "No labels were found. Name the column or row of classes with --label. If they stand "
        "elsewhere, or only in the sample names, write a sample sheet with a line for each "
        f"sample, and give it with --sheet samples.csv:\n  sample,class{example}"
    )
