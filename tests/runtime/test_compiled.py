import os
import subprocess
import sys

PROGRAM = """
import sys
import numpy as np
from fsrank.methods.forest.ranks import averaged
print(averaged(np.array([[1], [0]], np.uint16)).tolist(), "scipy.linalg" in sys.modules)
"""


def test_a_kernel_compiles_once_and_then_loads_without_the_compiler(tmp_path):
    first, second = (
        subprocess.run(
            [sys.executable, "-c", PROGRAM],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
            capture_output=True,
            text=True,
        )
        for _ in range(2)
    )
    assert first.stdout.startswith("[[0.75], [0.25]]")
    assert "Compiling" in first.stderr
    assert (second.stdout, second.stderr) == ("[[0.75], [0.25]] False\n", "")
