"""GenePattern's CLS file: the classes, in the order of the samples."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from fsrank._runtime.arrays import Texts
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing, look_up
from fsrank.io.formats.registry import format_of
from fsrank.io.limits import check_shape
from fsrank.io.tables import vocabulary
from fsrank.io.tables.orientation import likely_samples
from fsrank.io.tables.table import Table
from fsrank.io.text import lines as text


def is_cls(path: Path) -> bool:
    if ".cls" in path.name.lower():
        return bool(re.search(r"\.cls(\.gz)?$", path.name.lower()))
    if format_of(path) != "spreadsheet":
        return False
    return bool(re.match(r"\W*\d+[ \t]+\d+[ \t]+1\s+#", text.start_of(path, 200)))


def attach_cls(table: Table, path: Path, options: InputOptions) -> None:
    """Label the side of the table that is as long as the file."""
    labels = _read_cls(path, options.cls)
    axes = [table.samples] if table.samples else [table.rows, table.columns]
    annotation = (vocabulary.FEATURE_ANNOTATION, vocabulary.FEATURE_ID, vocabulary.SUMMARY)
    entries = {
        axis: np.setdiff1d(np.flatnonzero(axis.kept), axis.named(*annotation)) for axis in axes
    }
    fitting = [axis for axis in axes if len(entries[axis]) == len(labels)]
    if not fitting:
        sizes = " and ".join(f"{len(entries[axis])} {axis.word}s" for axis in axes)
        raise InputError(
            f"It labels {len(labels)} samples, but the matrix has {sizes}. A CLS file goes by "
            "position, so it needs one label for each sample; a sample sheet goes by id."
        )
    samples = table.samples = fitting[0] if len(fitting) == 1 else likely_samples(table)[0]
    texts = np.full(len(samples.kept), None, dtype=object)
    texts[entries[samples]] = labels
    samples.fields["class"] = texts
    table.label = "class"


def _read_cls(path: Path, convention: str | None) -> Texts:
    lines = [line for line in islice(text.lines(path), 100_000) if line.strip(" \t\n,;")]
    start = next(
        (at for at, line in enumerate(lines) if re.match(r"\s*\d+\W+\d+\W+1\W*$", line)), -1
    )
    if start < 0:
        raise InputError(
            "A CLS file of classes has three lines: '6 2 1' (samples, classes, 1), "
            "'# control case', and '0 0 0 1 1 1'. This one lacks the first."
        )
    n_samples, n_classes = map(int, re.findall(r"\d+", lines[start])[:2])
    check_shape(n_samples, 1)
    rest = [line.strip() for line in lines[start + 1 :]]
    names = _items(rest.pop(0)[1:]) if rest and rest[0].startswith("#") else []
    codes = [code for line in rest if not line.startswith("#") for code in _items(line)]
    if len(codes) != n_samples:
        raise InputError(f"The first line says {n_samples} samples, but {len(codes)} are labelled.")
    if names and len(names) != n_classes:
        raise InputError(
            f"The first line says {n_classes} classes, but the second names {listing(names)}. "
            "A name may not hold a space."
        )
    return np.array(_named(codes, names, convention) if names else codes, dtype=object)


def _items(line: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', line)


def _named(codes: list[str], names: list[str], convention: str | None) -> list[str]:
    """GenePattern takes a code as the place of a name; GSEA goes by order of first appearance."""
    found = list(dict.fromkeys(codes))
    if {code.casefold() for code in found} <= {name.casefold() for name in names}:
        return codes
    numberings = ({str(at): name for at, name in enumerate(names, first)} for first in (0, 1))
    by_number = next((each for each in numberings if each.keys() >= set(found)), None)
    by_appearance = dict(zip(found, names, strict=True)) if len(found) == len(names) else None
    readings = {"genepattern": by_number, "gsea": by_appearance}
    chosen = look_up(readings, convention, "CLS convention") if convention else None
    if by_number and by_appearance and by_number != by_appearance and not chosen:
        first = next(code for code in found if by_number[code] != by_appearance[code])
        raise InputError(
            f"It can be read in two ways. GSEA goes by order of first appearance, so "
            f"code {first} is {by_appearance[first]!r}; GenePattern goes by the code, so it is "
            f"{by_number[first]!r}. Say which with --cls gsea or --cls genepattern, or write the "
            "names in place of the codes."
        )
    reading = chosen or by_number or by_appearance
    if reading is None:
        raise InputError(
            f"The labels ({listing(found)}) do not match the classes ({listing(names)})."
        )
    return [reading[code] for code in codes]
