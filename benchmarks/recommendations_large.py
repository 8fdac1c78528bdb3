"""What the pick loses on large studies, where the probe saves most, and on other outcomes.

    python benchmarks/recommendations_large.py

The truth is a full evaluation on other folds, cut to `--repeats`. Times are CPU seconds.
"""

import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from corpus import argument_parser
from shapes import generated

import fsrank
from fsrank.io.arrays import as_dataset


def studies(shared: Path) -> Iterator[tuple[str, fsrank.Dataset]]:
    yield "generated, 1,200 x 500", generated(1200, 500)
    for name, y, subjects in (
        ("breast_metabric", ["er_ihc"], None),
        ("riboflavin", ["log_riboflavin_rate"], "fermentation"),
        ("liver_alt", ["alt"], None),
        ("breast_sorlie", ["event", "time"], None),
        ("bladder_imvigor210", ["event", "time"], None),
    ):
        folder = shared / "studies" / name
        samples = pl.read_csv(folder / "samples.csv", infer_schema_length=None)
        X = pl.read_parquet(folder / "matrix.parquet").drop("sample").to_numpy()
        yield (
            f"{name}, {y[-1]}",
            as_dataset(
                X,
                samples[y[0]] if len(y) == 1 else samples.select(y),
                subjects=subjects and samples[subjects],
                study=name,
            ),
        )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=4)
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name, data in studies(arguments.shared):
        start = time.process_time()
        truth = fsrank.evaluate(data, repeats=arguments.repeats, threads=1)
        a_repeat = (time.process_time() - start) / arguments.repeats
        scores = dict(zip(truth.pairs, truth.mean_curves.max(axis=1), strict=True))
        for seed in range(arguments.seeds):
            start = time.process_time()
            result = fsrank.recommend(data, seed=seed, threads=1)
            cost = (time.process_time() - start) / a_repeat
            first = result.ranking.row(0, named=True)
            loss = max(scores.values()) - scores[first["selector"], first["classifier"]]
            print(
                f"{name}: loses {loss:.4f}, stated {first['expected_gap']:.4f}; costs {cost:.2f} "
                f"repeats of {a_repeat:.1f} s ({result.method})",
                flush=True,
            )


if __name__ == "__main__":
    main()
