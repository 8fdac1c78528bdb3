"""The time of `fsrank.read` on each public export, against twice pandas' time plus 0.3 s.

pandas is told the separator and where the table starts, and only parses. Each export is also timed
at ten times its size, with every row written ten times under new ids. A time is the better of two
reads in one process.
"""

import argparse
import csv
import gzip
import json
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import fastexcel
import pandas as pd
import xlsxwriter

import fsrank

Rows = list[list[str]]
# The heading of the ids, in each export that does not simply start with them on its first line.
IDS = {
    "biocrates": "Sample Bar Code",
    "geo_soft": "ID_REF",
    "methylation": "ID_REF",
    "mothur": "Group",
    "msdial": "Alignment ID",
    "nanostring": "Name",
    "olink": "OlinkID",
    "openarray": "SampleInfo.SampleID",
    "proteome_discoverer": "Accession",
    "qiime2": "#OTU ID",
    "somascan": "SampleId",
    "spectronaut": "R.FileName",
    "merged_abundance_table.txt": "clade_name",
    "matrix.txt": "Name",
    "matrix5.txt": "Protein Names",
}
NO_IDS = ("#", "!", "LOD", "Missing Data")


def opened(path: Path, mode: str) -> IO[Any]:
    return (gzip.open if path.suffix == ".gz" else open)(path, mode, encoding="utf-8", newline="")


def separator(path: Path) -> str:
    return "," if ".csv" in path.suffixes else "\t"


def rows_of(path: Path) -> Rows:
    if path.suffix == ".xlsx":
        sheet = fastexcel.read_excel(path).load_sheet(0, header_row=None, dtypes="string")
        return [list(row) for row in sheet.to_polars().fill_null("").iter_rows()]
    with opened(path, "rt") as file:
        return list(csv.reader(file, delimiter=separator(path)))


def header_and_ids(path: Path, rows: Rows) -> tuple[int, int]:
    heading = IDS.get(path.name) or IDS.get(path.parent.name) or rows[0][0]
    at = next(at for at, row in enumerate(rows) if heading in row and not row[0].startswith("!"))
    return at, rows[at].index(heading)


def tenfold(rows: Rows, header: int, ids: int) -> Iterator[list[str]]:
    for at, row in enumerate(rows):
        yield row
        if at > header and len(row) > ids and row[ids] and not row[0].startswith(NO_IDS):
            for copy in range(9):
                # A lineage changes at its root, so that each clade keeps its ancestors.
                name = row[ids].replace("__", f"__{copy}", 1) if "k__" in row[ids] else None
                yield [*row[:ids], name or f"{row[ids]}x{copy}", *row[ids + 1 :]]


def write_rows(path: Path, rows: Iterator[list[str]]) -> None:
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    else:
        with opened(path, "wt") as file:
            csv.writer(file, delimiter=separator(path), lineterminator="\n").writerows(rows)


def write_tenfold_biom(path: Path, large: Path) -> None:
    biom = json.loads(path.read_text())
    n_rows = biom["shape"][0]
    biom["shape"][0] *= 10
    biom["data"] = [[i + n_rows * copy, j, x] for copy in range(10) for i, j, x in biom["data"]]
    biom["rows"] = [row | {"id": f"{row['id']}x{n}"} for n in range(10) for row in biom["rows"]]
    large.write_text(json.dumps(biom))


def enlarged(path: Path, large: Path) -> Callable[[Path], object]:
    """Write the export at ten times its size, and return pandas' reader of both."""
    if path.suffix == ".biom":
        write_tenfold_biom(path, large)
        return partial(pd.read_json, typ="series")
    rows = rows_of(path)
    header, ids = header_and_ids(path, rows)
    write_rows(large, tenfold(rows, header, ids))
    if path.suffix == ".xlsx":
        return partial(pd.read_excel, header=None)
    names = range(max(map(len, rows[header:])))
    return partial(pd.read_csv, sep=separator(path), skiprows=header + 1, names=names)


def seconds(read: Callable[[Path], object], path: Path, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(2):
        start = clock()
        read(path)
        times.append(clock() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, help="the folder with MANIFEST.tsv")
    parser.add_argument("--only", default="", help="a part of the names of the files to time")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu else time.perf_counter
    csv.field_size_limit(10**8)
    warnings.simplefilter("ignore")
    with (arguments.exports / "MANIFEST.tsv").open(encoding="utf-8") as file:
        names = [record["file"] for record in csv.DictReader(file, delimiter="\t")]
    print(f"{'':52}{'fsrank':>8}{'pandas':>8}{'allowed':>8}")
    shares = []
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in names if arguments.only in name):
            path = arguments.exports / name
            theirs = enlarged(path, large := Path(folder, path.name))
            for size, file_path in (("1x", path), ("10x", large)):
                ours, pandas = (seconds(read, file_path, clock) for read in (fsrank.read, theirs))
                shares.append(ours / (allowed := 2 * pandas + 0.3))
                verdict = "  too slow" if ours > allowed else ""
                print(f"{name:48}{size:>4}{ours:8.2f}{pandas:8.2f}{allowed:8.2f}{verdict}")
    n_within = sum(share <= 1 for share in shares)
    print(
        f"{n_within} of {len(shares)} are within; the slowest takes {max(shares):.0%} of its time."
    )


if __name__ == "__main__":
    main()
