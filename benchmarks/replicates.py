"""Which samples of the public datasets are joined as replicates, and how often rightly.

Where a dataset names its subjects, they are hidden, and then say which joined pairs are right.
"""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpus import argument_parser

import fsrank
from fsrank.data.grouping import sample_groups
from fsrank.io.folder import dataset_files

LABELS = ("subtype", "diagnosis", "phenol", "er_status", "response")


def datasets(shared: Path) -> Iterator[fsrank.Dataset]:
    for part in ("paper", "extra"):
        yield from map(fsrank.read, sorted(dataset_files(shared / "corpus" / part)))
    for sheet in sorted(shared.glob("studies/*/samples.csv")):
        columns = sheet.read_text().partition("\n")[0].split(",")
        label = next((name for name in LABELS if name in columns[:3]), "none")
        data = fsrank.read(sheet.with_name("matrix.parquet"), label, sheet)
        yield replace(data, name=sheet.parent.name)


def report(data: fsrank.Dataset) -> None:
    hidden = replace(
        data, roles=replace(data.roles, subject=None), options=replace(data.options, subject=None)
    )
    start = time.process_time()
    groups, notes = sample_groups(hidden)
    seconds = time.process_time() - start
    sizes = [size for size in Counter(groups).values() if size > 1]
    if not sizes:
        return
    pairs = np.argwhere(np.triu(groups[:, None] == groups, 1)).T
    agreement = [
        f"{np.sum(levels[pairs[0]] == levels[pairs[1]])} of {pairs.shape[1]} pairs share a {what}"
        for what, levels in (("subject", data.subjects), ("class", data.y))
        if levels is not None
    ]
    print(
        f"{data.name}: {sum(sizes)} of {len(groups)} in {len(sizes)} sets of at most {max(sizes)};",
        f"{'; '.join(agreement)}; {seconds:.2f} s",
    )
    print(*(f"    {note.partition('. ')[0]}" for note in notes), sep="\n")


if __name__ == "__main__":
    for each in datasets(argument_parser(__doc__).parse_args().shared):
        report(each)
