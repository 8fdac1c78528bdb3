"""Register the flow with a Prefect server."""

import hashlib
import socket
from dataclasses import asdict
from typing import cast
from uuid import UUID

from prefect.deployments.runner import EntrypointType, RunnerDeployment
from pydantic_core import to_jsonable_python

from fsrank.flows.sync import sync
from fsrank.repository.jobs.request import Request


def register(request: Request, interval: float, *, shared_server: bool) -> UUID:
    """Create or update the deployment that syncs the inbox every `interval` seconds."""
    place = hashlib.sha256(f"{socket.gethostname()}:{request.home}".encode()).hexdigest()[:6]
    deployment = RunnerDeployment.from_flow(
        sync,
        name=f"inbox-{place}" if shared_server else "inbox",
        interval=interval,
        paused=False,
        parameters={"request": to_jsonable_python(asdict(request))},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    return cast(UUID, deployment.apply())
