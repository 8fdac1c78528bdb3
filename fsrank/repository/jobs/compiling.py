"""A command that had to compile some kernels compiles the rest, so that no later one must."""

import sys


def finish_compiling() -> None:
    compiled = sys.modules.get("fsrank._runtime.compiled")  # importing it would load numba
    if compiled and compiled.announcer.has_compiled:
        from fsrank.repository.jobs.warming import run_every_kernel

        sys.stdout.flush()
        run_every_kernel()
