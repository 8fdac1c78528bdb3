"""A Prefect server of our own: on loopback, behind a password, and reporting to no one.

Prefect reads its settings when it is imported, so this module sets them and does not import it.
"""

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from fsrank._runtime import durable
from fsrank.errors import FsrankError
from fsrank.flows import processes
from fsrank.repository.store.layout import Layout

LOOPBACK = "127.0.0.1"

_ALWAYS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "false",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}
_OWN_SERVER = {
    "PREFECT_CLIENT_CSRF_SUPPORT_ENABLED": "false",
    "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false",
    "PREFECT_SERVER_DATABASE_TIMEOUT": "60",
    "PREFECT_SERVER_EVENTS_RETENTION_PERIOD": "P1D",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
    "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "10",
    "PREFECT_SERVER_SERVICES_SCHEDULER_MIN_SCHEDULED_TIME": "PT30S",
    "PREFECT_SERVER_UI_API_URL": "/api",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


@dataclass(frozen=True)
class Server:
    """`process` is None for a server that the user runs."""

    address: str
    process: processes.Child | None = None
    password_file: Path | None = None

    def wait_until_ready(self) -> None:
        if self.process is None:
            _check_reachable()
            return
        try:
            self.process.relay(lambda _: None)
        except processes.ChildDied:
            raise FsrankError(f"The Prefect server did not start. {self._last_words()}") from None

    def check_alive(self) -> None:
        if self.process and not self.process.process.is_alive():
            raise FsrankError(f"The Prefect server stopped. {self._last_words()}")

    def _last_words(self) -> str:
        log = Path(os.environ["PREFECT_HOME"], "server.log")
        lines = log.read_text(errors="replace").splitlines() if log.exists() else []
        return "\n".join(["Check that the disk is not full. Its log ends:", *lines[-3:]])


@contextmanager
def prefect_server(folder: Path, port: int = 0, blank: Path | None = None) -> Iterator[Server]:
    """Point Prefect at `PREFECT_API_URL`, or else at a new server whose state is in `folder`.

    Given a place to keep a `blank` database, the server is a temporary one, and starts from that.
    """
    if address := os.environ.get("PREFECT_API_URL"):
        os.environ.update(_ALWAYS, PREFECT_HOME=str(folder))
        yield Server(address)
        return
    with _listen(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        folder.mkdir(mode=0o700, exist_ok=True)
        password_file = _password_file(folder)
        _configure(folder, address, password_file.read_text().strip())
        with processes.child(_serve, listener, folder, blank) as process:
            listener.close()
            yield Server(address, process, password_file)


@contextmanager
def temporary_server(repository: Layout) -> Iterator[Server]:
    """A server with no UI, scheduler or history."""
    blank = repository.private / f"blank-prefect-{version('prefect')}.db"
    with (
        TemporaryDirectory(prefix="fsrank-", ignore_cleanup_errors=True) as folder,
        prefect_server(Path(folder), blank=blank) as server,
    ):
        yield server


@contextmanager
def explaining_outages() -> Iterator[None]:
    import httpx

    try:
        yield
    except (httpx.HTTPError, RuntimeError) as error:  # Prefect wraps some in a RuntimeError
        fault = error.__cause__ if isinstance(error, RuntimeError) else error
        if not isinstance(fault, httpx.HTTPError):
            raise
        raise FsrankError(
            f"Cannot use the Prefect server at {os.environ['PREFECT_API_URL']}: "
            f"{str(fault).partition(chr(10))[0] or 'no answer'}\nIf it is your own, start it, give "
            "its password in PREFECT_API_AUTH_STRING, or unset PREFECT_API_URL."
        ) from None


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise FsrankError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port."
        ) from None
    # asyncio sets this only if the socket names its protocol. Without it, answers wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _password_file(folder: Path) -> Path:
    file = folder / "password"
    if not file.exists() or not file.read_text().strip():
        with durable.replacing(file) as partial:
            partial.touch(mode=0o600)
            partial.write_text(f"fsrank:{secrets.token_urlsafe(24)}\n")
    file.chmod(0o600)
    return file


def _configure(folder: Path, address: str, password: str) -> None:
    for name in [name for name in os.environ if name.startswith("PREFECT_")]:
        del os.environ[name]
    unproxied = ",".join(
        filter(None, [os.environ.get("no_proxy", os.getenv("NO_PROXY")), LOOPBACK])
    )
    os.environ.update(
        _ALWAYS | _OWN_SERVER,
        no_proxy=unproxied,
        PREFECT_HOME=str(folder),
        PREFECT_API_URL=f"{address}/api",
        PREFECT_API_AUTH_STRING=password,
        PREFECT_SERVER_API_AUTH_STRING=password,
        PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS=address,
        PREFECT_SERVER_DATABASE_CONNECTION_URL=f"sqlite+aiosqlite:///{folder / 'prefect.db'}",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(folder / "ui"),
    )


def _serve(listener: socket.socket, folder: Path, blank: Path | None) -> None:
    with (folder / "server.log").open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    del os.environ["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"]
    started_once = folder / "started"
    if not started_once.exists():  # a kill may have left Prefect's database half made
        for file in folder.glob("prefect.db*"):
            file.unlink()

    import uvicorn
    from prefect.server.api.server import create_app

    from fsrank.flows import server_database

    server_database.make_writers_wait()
    if blank:
        server_database.start_from(blank, folder / "prefect.db")
    app = create_app(ephemeral=blank is not None, final=True)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="on"))
    # Off the main thread, uvicorn leaves signals alone.
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.02)
    if server.started:
        started_once.touch()
        processes.report("ready")
        thread.join()
    os._exit(1)


def _check_reachable() -> None:
    from prefect.client.orchestration import get_client

    with explaining_outages(), get_client(sync_client=True) as client:
        client.read_flows(limit=1)
