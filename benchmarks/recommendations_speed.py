"""Time `fsrank recommend` as a whole command, and retraining on generated repositories.

python benchmarks/recommendations_speed.py --protocol paper
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from timing import run_python, seconds

from fsrank.api.evaluation import evaluate
from fsrank.api.recommendation import recommend
from fsrank.metamodels.knowledge import ScoredDataset
from fsrank.metamodels.retraining import train
from fsrank.metamodels.starter import starter
from fsrank.model_selection.protocols import Protocol, protocol_named
from fsrank.model_selection.result import Evaluation
from fsrank.synthetic import planted


def time_commands(protocol: Protocol) -> None:
    data = planted(100, 2000, shift=1)
    with TemporaryDirectory() as folder:
        file = Path(folder) / "data.tsv"
        pl.DataFrame(data.X, data.features).with_columns(label=pl.Series(data.y)).write_csv(
            file, separator="\t"
        )
        command = ["-m", "fsrank", "recommend", file, "--home", folder, "--protocol", protocol.name]
        for model in ("instant", "probe", "network"):
            wall, megabytes = min(run_python(*command, "--model", model) for _ in range(3))
            print(f"recommend --model {model}: {wall:.2f} s, {megabytes:.0f} MB")


def time_probe(protocol: Protocol) -> None:
    data = planted(100, 2000, shift=1)
    probing, full = (
        seconds(partial(job, data, protocol=protocol.name, threads=1), budget=5)
        for job in (recommend, evaluate)
    )
    instant = seconds(partial(recommend, data, protocol=protocol.name, probe_repeats=0))
    print(
        f"probe, one thread: {(probing - instant) / full:.3f} of a full evaluation; "
        f"{probing / full:.3f} with the instant prior"
    )


def made_up_repeats(protocol: Protocol, scores: np.ndarray) -> Evaluation:
    """For the probe's replay, whose time does not depend on the values."""
    sizes = np.tile(protocol.sizes, (len(scores), 1))
    noise = np.random.default_rng(0).normal(0, 0.02, (protocol.repeats, *sizes.shape))
    return Evaluation(protocol, 0, protocol.pairs, sizes, {"gmean": scores[:, None] + noise})


def generated(protocol: Protocol, count: int) -> list[ScoredDataset]:
    """Noisy copies of real datasets, each a study of its own."""
    generator, real = np.random.default_rng(0), starter(protocol).knowledge.datasets
    return [
        replace(
            source,
            name=f"generated_{number}",
            study=None,
            aliases=(),
            starter=False,
            evaluation=made_up_repeats(protocol, source.scores),
            fingerprint=str(number),
            sample_hashes=generator.integers(
                2**32, size=len(source.sample_hashes), dtype=np.uint32
            ),
            metafeatures={
                name: value * generator.uniform(0.95, 1)
                for name, value in source.metafeatures.items()
            },
            scores=source.scores + generator.normal(0, 0.01, len(source.scores)),
        )
        for number, source in enumerate(real[index % len(real)] for index in range(count))
    ]


def time_training(protocol: Protocol, own: list[ScoredDataset]) -> None:
    start, cpu = time.perf_counter(), time.process_time()
    datasets = len(train(protocol, own).training_set)
    print(
        f"retrain, {len(own)} own of {datasets} datasets: {time.perf_counter() - start:.1f} s "
        f"({time.process_time() - cpu:.1f} s of CPU)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--protocol", type=protocol_named, default=protocol_named())
    parser.add_argument(
        "--generated", type=int, nargs="*", default=[100, 1000], help="numbers of rows"
    )
    arguments = parser.parse_args()
    protocol = arguments.protocol
    time_commands(protocol)
    time_probe(protocol)
    # The run on 3 datasets also imports TensorFlow, LightGBM and Optuna.
    for count in (1, 3, 12, *arguments.generated):
        time_training(protocol, generated(protocol, count))


if __name__ == "__main__":
    main()
