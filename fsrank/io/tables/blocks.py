"""Several blocks of columns for the same samples, such as `S1 count` and `S1 FPKM`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from fsrank.errors import InputError, listing
from fsrank.io.limits import MOST_SAMPLES
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.table import Axis, Table

# Each block's name, and in it each sample's entry of the axis.
Blocks = dict[str, dict[str, int]]

ALL_COLUMNS = "all"
_PLAIN = "plain"
_GAP = re.compile(r"[\s_.:|/()\[\]-]+")
# Short words that also name groups, such as CT, RT and SD, are left to the scale of the values.
_QUANTITY = re.compile(
    r"(?<![a-z])(counts?|reads|[frt]pkm|[tc]pm|intensity|intensities|lfq|ibaq|abundances?|area"
    r"|height|signal|ratio|peptides|psms?|spectra|spectral|coverage|[pq].?val(ue)?s?|fdr|score"
    r"|detection|raw|norm(ali[sz]ed)?|log2|stdev|stderr|nbeads|(un)?methylated|quantity|conc"
    r"|concentration|expression|value|length)(?![a-z])"
)


def find_blocks(axis: Axis) -> Blocks:
    """The likeliest split of the names into a block and a sample, or nothing."""
    entries = np.flatnonzero(axis.kept).tolist()
    if not 4 <= len(entries) <= MOST_SAMPLES:
        return {}
    found = [
        blocks
        for blocks in (*_by_affix(axis, entries), *_by_field(axis, entries), _paired(axis, entries))
        if len(blocks) > 1 and 3 * sum(map(len, blocks.values())) >= len(entries)
    ]

    def fit(blocks: Blocks) -> tuple[bool, int, int]:
        sizes = [len(block) for block in blocks.values()]
        return are_quantities(blocks), sum(sizes), max(sizes)

    return max(found, key=fit, default={})


def quantity_words(name: str) -> tuple[str, ...]:
    return tuple(word[0] for word in _QUANTITY.finditer(name.lower()))


def names_a_quantity(name: str) -> bool:
    return bool(quantity_words(name))


def are_quantities(blocks: Blocks) -> bool:
    """Whether the blocks are named as different measurements, and not as groups or visits."""
    named = [name for name in blocks if name == _PLAIN or names_a_quantity(name)]
    return len(set(map(quantity_words, named))) > 1


def _by_affix(axis: Axis, entries: list[int]) -> Iterator[Blocks]:
    prefixes: Blocks = defaultdict(dict)
    suffixes: Blocks = defaultdict(dict)
    whole = {axis.name(entry): entry for entry in entries}
    for name, entry in whole.items():
        for gap in list(_GAP.finditer(name[:200]))[:10]:
            before, after = name[: gap.start()], name[gap.end() :]
            if before and (after := after.rstrip(")]") if gap[0][-1] in "([" else after):
                prefixes[before][after] = suffixes[after][before] = entry
    fewest = max(2, len(entries) // 30)
    for affixes in (prefixes, suffixes):
        large = {affix: block for affix, block in affixes.items() if len(block) >= fewest}
        for block in large.values():
            alike = {affix: other for affix, other in large.items() if _alike(block, other)}
            plain = {sample: whole[sample] for sample in block if sample in whole}
            yield ({_PLAIN: plain} if _alike(block, plain) else {}) | alike


def _alike(block: dict[str, int], other: dict[str, int]) -> bool:
    return len(block.keys() & other.keys()) >= 0.75 * max(len(block), len(other))


def _by_field(axis: Axis, entries: list[int]) -> Iterator[Blocks]:
    """A header of two lines has the samples in one, and the quantities in the other."""
    own = [axis.name(entry) for entry in entries]
    for texts in list(axis.fields.values())[:3]:
        other = [text or "" for text in texts[entries].tolist()]
        for quantities, samples in ((own, other), (other, own)):
            blocks: Blocks = defaultdict(dict)
            for quantity, sample, entry in zip(quantities, samples, entries, strict=True):
                blocks[quantity][sample] = entry
            if 2 * len(blocks) <= len(entries) and all(map(names_a_quantity, blocks)):
                first = next(iter(blocks.values()))
                if len(first) > 1 and all(_alike(first, block) for block in blocks.values()):
                    yield dict(blocks)


def _paired(axis: Axis, entries: list[int]) -> Blocks:
    """Each sample's column is followed by others of one name, such as `Detection Pval`."""
    stems = [re.sub(r"\.+\d+$", "", axis.name(entry)) for entry in entries]
    repeated = {stem for stem, n in Counter(stems).items() if n > 1 and names_a_quantity(stem)}
    blocks: Blocks = defaultdict(dict)
    sample = ""
    for stem, entry in zip(stems, entries, strict=True):
        sample = sample if stem in repeated else axis.name(entry)
        blocks[stem if stem in repeated else _PLAIN][sample] = entry
    followers = [block for name, block in blocks.items() if name != _PLAIN]
    if not followers or any(len(block) < 2 for block in followers):
        return {}
    plain = {sample: entry for sample, entry in blocks[_PLAIN].items() if sample in followers[0]}
    return {**blocks, _PLAIN: plain}


def block_question(axis: Axis, blocks: Blocks) -> InputError:
    examples = (
        f"{name!r} (as in {axis.name(next(iter(block.values())))})"
        for name, block in blocks.items()
        if block
    )
    return InputError(
        f"The same samples seem to stand in {len(blocks)} blocks of {axis.word}s: "
        f"{listing(examples, 12)}. Which holds the values? Name it with --layer. If every "
        f"{axis.word} is a sample of its own, give --layer {ALL_COLUMNS}."
    )


def take_block(table: Table, layer: str) -> None:
    """Keep the block that the user named, and call its entries by their samples."""
    choices: list[str] = []
    for side in (table, table.T):
        axis = side.columns
        blocks = find_blocks(axis)
        choices += blocks if are_quantities(blocks) or side is table else []
        if (chosen := find_field(blocks, layer)) is None:
            continue
        samples = {entry: sample for sample, entry in blocks[chosen].items()}
        in_blocks = {entry for block in blocks.values() for entry in block.values()}
        for entry in np.flatnonzero(axis.kept).tolist():
            if entry not in in_blocks:
                side.set_aside(entry, "annotation")
            elif entry not in samples:
                side.leave_out(entry, "another block")
        axis.rename([samples.get(entry, name) for entry, name in enumerate(axis.names or ())])
        table.samples = axis
        table.notes.append(f"Read the block {chosen!r}, of {listing(blocks, 12)}.")
        return
    advice = f"Choose from: {listing(choices, 12)}" if choices else "The table has only one"
    raise InputError(f"There is no block of values {layer!r} for --layer. {advice}.")
