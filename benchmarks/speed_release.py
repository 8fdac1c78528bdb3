"""The longest waits, beside those of an earlier release, each command in a new process."""

import argparse
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

from shapes import SHAPES, generated
from speed_interfaces import command, write
from timing import print_row, run_python

from fsrank.synthetic import planted

WIDE = "500,000 features, with signal"
INPUTS = SHAPES | {
    "2,000 x 10": lambda: generated(2000, 10),
    # Without signal, a report leaves out the pairs and the key features.
    WIDE: lambda: planted(60, 500_000, 2, 20, 2.0, correlation=0.3),
}
COLD = "100 x 2,000"
RUNS = (
    ("analyze", COLD),
    *(("analyze", shape) for shape in ("100 x 20,000", "500,000 features", WIDE)),
    *(("analyze", shape) for shape in ("20 classes", "2,000 samples")),
    ("recommend", "2,000 samples"),
    ("keygenes", "2,000 x 10"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="of an environment that has the earlier release")
    parser.add_argument("--inputs", nargs="+", default=INPUTS, help="only these")
    arguments = parser.parse_args()
    pythons = (arguments.python, sys.executable)
    print_row(("Command", "Input", "Earlier", "Now", "Times as fast"), True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # or both would import the checkout
        # An empty cache, so that the first run of each release compiles its kernels.
        os.environ |= {"FSRANK_HOME": folder, "NUMBA_CACHE_DIR": f"{folder}/kernels"}
        file = cache(lambda shape: write(INPUTS[shape](), Path(folder, shape)))
        for name, shape in (run for run in RUNS if run[1] in arguments.inputs):
            results = [run_python(*command(name, file(shape)), python=each) for each in pythons]
            cells = (f"{seconds:.1f} s, {megabytes:,.0f} MB" for seconds, megabytes in results)
            title = f"{shape}, the first run" if shape == COLD else shape
            print_row((f"`{name}`", title, *cells, f"{results[0][0] / results[1][0]:.1f}"))


if __name__ == "__main__":
    main()
