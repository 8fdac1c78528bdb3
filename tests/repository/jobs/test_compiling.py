import os
import subprocess
import sys

from fsrank.repository.jobs import compiling
from fsrank.repository.jobs.warming import USUAL

KERNELS = """
import sys
from numba.extending import is_jitted

def kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("fsrank.")]
    return {each for module in modules for each in vars(module).values() if is_jitted(each)}

def signatures():
    return {(each.__name__, types) for each in kernels() for types in each.signatures}
"""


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
fsrank.evaluate(planted(20, 40), repeats=1, threads=1)
print(len(before) > 20, {name for name, _ in signatures() - before} - {"_sentinel"})
"""
    assert run(KERNELS + program).stdout == "True set()\n"


def test_only_the_first_run_on_several_threads_takes_the_tasks(tmp_path):
    program = """
from fsrank.repository.jobs import compiling, warming
warming.USUAL = [lambda: print("first"), lambda: print("second")]
for threads in (1, 2, 2):
    print(threads)
    compiling.compile_if_first_run(threads)
"""
    first, second = (run(program, NUMBA_CACHE_DIR=str(tmp_path)).stdout.split() for _ in range(2))
    assert (first, second) == (["1", "2", "first", "second", "2"], ["1", "2", "2"])


def test_a_helper_leaves_its_task_compiled(tmp_path):
    subprocess.run(
        [sys.executable, "-m", compiling.__name__],
        input=bytes([len(USUAL) - 1]),
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        check=True,
    )
    assert list(tmp_path.rglob("splitters._deal*.nbc"))
    assert not list(tmp_path.rglob("growing.*.nbc"))
