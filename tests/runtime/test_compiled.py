import os
import subprocess
import sys

from fsrank._runtime import kernel_cache

PROGRAM = """
import sys
import numpy as np
from fsrank.methods.forest.ranks import averaged
print(averaged(np.array([[1], [0]], np.uint16)).tolist(), "scipy.linalg" in sys.modules)
"""


def run(program, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_kernel_compiles_once_and_then_loads_without_the_compiler(tmp_path):
    first, second = run(PROGRAM, tmp_path), run(PROGRAM, tmp_path)
    assert first.stdout.startswith("[[0.75], [0.25]]")
    assert "Compiling" in first.stderr
    assert (second.stdout, second.stderr) == ("[[0.75], [0.25]] False\n", "")

    # If numba's private parts have changed, it loads the same kernel in its usual, slower way.
    changed = run(f"import numba; numba.core.runtime.rtsys = None\n{PROGRAM}", tmp_path)
    assert (changed.stdout, changed.stderr) == ("[[0.75], [0.25]] True\n", "")


def test_a_kernel_is_compiled_again_when_a_step_that_it_inlines_changes(monkeypatch):
    def checksum_after_editing(edited):
        monkeypatch.setattr(
            kernel_cache, "_source", lambda name: source(name) + "#" * (name == edited)
        )
        return kernel_cache.inlined_checksum.__wrapped__("fsrank.methods.forest.gini")

    source = kernel_cache._source
    before = checksum_after_editing(None)
    for inlined in ("methods.forest.sorting", "_runtime.lanes", "_runtime.compiled"):
        assert checksum_after_editing(f"fsrank.{inlined}") != before
    assert checksum_after_editing("fsrank.methods.classifiers.lane_algebra") == before
