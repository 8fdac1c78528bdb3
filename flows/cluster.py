"""Computations on a Dask cluster.

A worker gets a matrix and returns a result. It needs no route to the repository, nor to the
Prefect server, which listens on loopback.
"""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from fsrank.errors import FsrankError
from fsrank.repository.jobs.attempts import PassingFault

_CONNECT_SECONDS = 10
# Work waiting at the scheduler keeps workers busy, and makes an adaptive cluster grow.
_QUEUED = 4


class ClusterError(FsrankError):
    """A cluster that cannot be used, through no fault of a dataset."""


class Cluster:
    def __init__(self, client: Any, address: str, tell: Callable[[str], None]) -> None:
        self._client, self._address, self._tell = client, address, tell
        self._had_workers = True

    def capacity(self) -> int:
        """How many datasets to have under way, each with its matrix in our memory."""
        if self._client.status != "running":
            raise self._lost()
        try:
            threads = sum(self._client.nthreads().values())
        except OSError:
            raise self._lost() from None
        if self._had_workers and not threads:
            self._tell("The Dask cluster has no workers. Waiting for one.")
        self._had_workers = threads > 0
        return threads + _QUEUED

    def compute(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        # The matrix travels inside the task, so that the scheduler can give it to another worker.
        call = partial(function, *arguments, **options, threads=1, progress=None)
        try:
            return self._client.submit(_on_same_release(call), pure=False).result()
        except KilledWorker:
            raise PassingFault(
                "Several Dask workers died on this step. Give them more memory."
            ) from None
        except ImportError as error:
            raise ClusterError(
                f"A Dask worker cannot do the work: {error}. "
                f"Install fsrank {version('fsrank')} on every worker."
            ) from None
        except CancelledError, ClosedClientError:
            raise self._lost() from None

    def _lost(self) -> ClusterError:
        return ClusterError(
            f"Lost the Dask scheduler at {self._address}. Finished datasets are stored; "
            "start it again and run the same command."
        )


@contextmanager
def connected(address: str, tell: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        import dask
        from prefect_dask import DaskTaskRunner
    except ImportError:
        raise ClusterError("--dask needs prefect-dask: pip install prefect-dask.") from None

    with ExitStack() as stack:
        stack.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
        )
        runner = DaskTaskRunner(address=address, client_kwargs={"timeout": _CONNECT_SECONDS})
        try:
            cluster = Cluster(stack.enter_context(runner).client, address, tell)
        except OSError, ValueError:
            raise ClusterError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and "
                "give the address that it prints, such as tcp://127.0.0.1:8786."
            ) from None
        yield cluster


def _on_same_release(call: Callable[[], Any]) -> Callable[[], Any]:
    """Seal the call, since a worker that receives what it cannot import exits."""
    ours, sealed = version("fsrank"), pickle.dumps(call, pickle.HIGHEST_PROTOCOL)

    def compute() -> Any:
        if version("fsrank") != ours:
            raise ImportError(f"it has fsrank {version('fsrank')}")
        return pickle.loads(sealed)()

    return compute
