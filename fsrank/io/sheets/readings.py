"""Ways to join a sheet whose ids are only part of the samples' names, or the other way round."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

from fsrank.errors import InputError
from fsrank.io.sheets.sheet_files import Rows
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.naming import is_row_numbers
from fsrank.io.tables.table import Axis

Words = tuple[str, ...]
# An id within a longer one, and how many words stand before and after it.
Hit = tuple[Words, int, int]
_MOST_WORDS = 40
_GLIMPSED = 20
_MOST_LINES = 30


@dataclass(frozen=True)
class Reading:
    """`places` has, for each entry of the axis, its places in the sheet's lines."""

    axis: Axis
    lines: Rows
    id_lines: tuple[int, ...]
    places: list[tuple[int, ...]]

    @property
    def n_joined(self) -> int:
        return sum(map(bool, self.places))

    @property
    def n_distinct(self) -> int:
        return len(set(self.places) - {()})

    def id_of(self, entry: int) -> str:
        return " ".join(self.lines[at][self.places[entry][0]] for at in self.id_lines)

    def example(self, entry: int) -> str:
        columns = " and ".join(
            repr(self.lines[line][0] or f"column {line + 1}") for line in self.id_lines
        )
        return f"{self.axis.name(entry)} is {self.id_of(entry)} in {columns}"

    def check_against(self, other: Reading) -> None:
        """Stop if another reading gives some sample another row of the sheet."""
        if other.axis is self.axis and other.lines is self.lines:
            for entry, (own, others) in enumerate(zip(self.places, other.places, strict=True)):
                if own and others and set(own).isdisjoint(others):
                    raise InputError(
                        f"The sheet can be joined in two ways: either {self.example(entry)}, or "
                        f"{other.example(entry)}. Put the samples' full names in one column of the "
                        "sheet, and call it 'sample'."
                    )


def sole_reading(ways: list[Rows], axes: list[Axis]) -> Reading | None:
    """The one reading that fits. Of several that agree, the one that tells most samples apart."""
    found = [
        each for lines in ways for axis in axes for each in _readings(lines, axis) if _fits(each)
    ]
    if not found:
        return None
    best = max(found, key=lambda each: (each.n_distinct, each.n_joined, -len(each.id_lines)))
    for other in found:
        if best.n_joined < best.axis.kept.sum() or other.n_joined == best.n_joined:
            best.check_against(other)
    return best


def completed(whole: Reading) -> Reading:
    """Give a sample that has no row, such as P7_rerun, the unused row whose id it starts with."""
    axis, used = whole.axis, {place for places in whole.places for place in places}
    line = _body(whole.lines[whole.id_lines[0]])
    ids = _index(["" if at in used or cell.isdecimal() else cell for at, cell in enumerate(line)])
    lacking = [
        axis.name(at) if axis.kept[at] and not own else "" for at, own in enumerate(whole.places)
    ]
    lengths = sorted(set(map(len, ids)), reverse=True)
    claims: dict[Words, list[int]] = defaultdict(list)
    for words, entries in _index(lacking if ids else []).items():
        hits = _hits(words, ids, lengths)
        if len(hits) == 1 and hits[0][1] == 0:
            claims[hits[0][0]] += entries
    found = {entries[0]: ids[words] for words, entries in claims.items() if len(entries) == 1}
    places = [found.get(at, own) for at, own in enumerate(whole.places)]
    return replace(whole, places=places) if found else whole


def _fits(reading: Reading) -> bool:
    n_samples, n_distinct = int(reading.axis.kept.sum()), reading.n_distinct
    return 2 * reading.n_joined >= n_samples and n_distinct >= max(
        min(3, n_samples), reading.n_joined / 12
    )


def _readings(lines: Rows, axis: Axis) -> Iterator[Reading]:
    written = [
        name if kept else "" for name, kept in zip(axis.names or (), axis.kept, strict=False)
    ]
    filled = list(filter(None, written))
    if not filled:
        return
    glimpse = _index(filled[:: 1 + len(filled) // _GLIMPSED])
    windows = {words[start:end] for words in glimpse for start, end in _spans(words)}
    usable = [
        at
        for at, line in enumerate(lines[:200])
        if (at < _MOST_LINES or names.names_an_id(line[0])) and not is_numbering(line)
    ]
    columns = {at: _index(_body(lines[at])) for at in usable}
    inside = [at for at in usable if not windows.isdisjoint(columns[at])]
    samples = _index(written) if inside else {}
    for id_lines in [*((at,) for at in inside), *permutations(inside[:6], 2)]:
        cells = zip(*(_body(lines[at]) for at in id_lines), strict=True)
        ids = _index([" ".join(parts) if all(parts) else "" for parts in cells])
        for pairs in _pairings(ids, samples):
            if len(id_lines) > 1 or _may_identify(lines[id_lines[0]][0], ids, pairs):
                places = {at: ids[inner] for outer, inner in pairs.items() for at in samples[outer]}
                yield Reading(
                    axis, lines, id_lines, [places.get(at, ()) for at in range(len(written))]
                )
    if is_row_numbers(filled) or len(filled) > 2 * len(lines[0]):
        return
    samples = samples or _index(written)
    for at in usable:
        for pairs in _pairings(samples, columns[at]):
            rows: dict[int, tuple[int, ...]] = defaultdict(tuple)
            for outer, inner in pairs.items():
                rows[samples[inner][0]] += columns[at][outer]
            yield Reading(axis, lines, (at,), [rows[entry] for entry in range(len(written))])


def _may_identify(
    heading: str, ids: dict[Words, tuple[int, ...]], pairs: dict[Words, Words]
) -> bool:
    """Classes and replicate numbers stand in names too, but say nothing of which sample it is."""
    n_used = len(set(pairs.values()))
    is_one_each = n_used == len(pairs)
    if all(len(words) == 1 and words[0].isdecimal() for words in ids):
        return is_one_each and names.names_an_id(heading)
    leads = all(outer[: len(inner)] == inner for outer, inner in pairs.items())
    return is_one_each or (
        not names.is_named(heading, names.LABEL) and (leads or 2 * n_used > len(ids))
    )


def _pairings(
    inner: dict[Words, tuple[int, ...]], outer: dict[Words, tuple[int, ...]]
) -> Iterator[dict[Words, Words]]:
    """Each way to find the inner ids in the outer ones: anywhere, or at one place from an end."""
    lengths = sorted(set(map(len, inner)), reverse=True)
    hits = {words: found for words in outer if (found := _hits(words, inner, lengths))}
    anywhere = {words: found[0][0] for words, found in hits.items()}
    is_plain = all(hit[0] == anywhere[words] for words in hits for hit in hits[words])
    if is_plain and len(set(anywhere.values())) == len(anywhere):
        yield anywhere
        return
    anchored: dict[tuple[str, int], dict[Words, Words]] = defaultdict(dict)
    for words, found in hits.items():
        for part, before, after in found:
            anchored["start", before][words] = anchored["end", after][words] = part
    yield from anchored.values()


def _hits(words: Words, ids: dict[Words, tuple[int, ...]], lengths: list[int]) -> list[Hit]:
    """The longest go first, so that P1 is not found where P1_2 is."""
    found: list[Hit] = []
    for length in lengths:
        for before in range(len(words) - length + 1):
            part, after = words[before : before + length], len(words) - length - before
            if part in ids and not any(start <= before and end <= after for _, start, end in found):
                found.append((part, before, after))
    return found


def _spans(words: Words) -> Iterator[tuple[int, int]]:
    return ((start, end) for end in range(len(words) + 1) for start in range(end))


def _index(cells: list[str]) -> dict[Words, tuple[int, ...]]:
    """The places of each id, cut into runs of letters and of digits, so that P1 is not in P10."""
    places = defaultdict(list)
    for at, cell in enumerate(cells):
        words = tuple(re.findall(r"[^\W\d_]+|\d+|\+", cell[:400].casefold()))
        if 0 < len(words) <= _MOST_WORDS:
            places[words].append(at)
    return {words: tuple(found) for words, found in places.items()}


def _body(line: list[str]) -> list[str]:
    """A heading such as `sample` is no id, though it stands in every sample's name."""
    return [line[0] if re.search(r"\d", line[0]) else "", *line[1:]]


def is_numbering(line: list[str]) -> bool:
    """Whether a line is the row numbers that R and pandas add, which identify nothing."""
    return names.is_named(line[0], names.ROW_NUMBER) and is_row_numbers(line[1:])
