import os
import subprocess
import sys

import pytest

KERNELS = """
import sys
from numba.extending import is_jitted

def kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("fsrank.")]
    return {each for module in modules for each in vars(module).values() if is_jitted(each)}

def signatures():
    return {(each.__name__, types) for each in kernels() for types in each.signatures}
"""
FIRST_RUN = f"""{KERNELS}
from fsrank.repository.jobs.compiling import compile_if_first_run
compile_if_first_run(2)
"""
MISSES = "sum(len(each.stats.cache_misses) for each in kernels() if each.stats.cache_path)"


def run(program, **environment):
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_usual_tasks_reach_every_kernel_of_a_usual_analysis():
    program = """
import fsrank
from fsrank.repository.jobs.warming import USUAL, planted
for task in USUAL:
    task()
before = signatures()
fsrank.analyze(planted(20, 40), threads=1)
print(len(before) > 20, {name for name, _ in signatures() - before} - {"_sentinel"})
"""
    assert run(KERNELS + program).stdout == "True set()\n"


@pytest.mark.slow
def test_the_first_run_shares_the_compiling_and_the_second_has_none(tmp_path):
    environment = {"NUMBA_CACHE_DIR": str(tmp_path)}
    first = run(f"{FIRST_RUN}print({MISSES})", **environment)
    assert "Compiling" in first.stderr
    assert 0 < int(first.stdout) < len(list(tmp_path.rglob("*.nbc")))
    every_task = "from fsrank.repository.jobs.warming import USUAL; [task() for task in USUAL]"
    assert run(FIRST_RUN + every_task, **environment).stderr == ""
