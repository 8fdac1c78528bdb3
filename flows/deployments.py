"""Register the flow with a Prefect server."""

import hashlib
import socket
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from typing import cast
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.deployments.runner import EntrypointType, RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.schedules import Interval
from pydantic_core import to_jsonable_python

from fsrank.flows.sync import sync
from fsrank.repository.jobs.request import Request


def register(
    client: SyncPrefectClient, request: Request, interval: float, *, shared_server: bool
) -> UUID:
    """Create or update the deployment that syncs the inbox. What a user paused stays paused."""
    place = hashlib.sha256(f"{socket.gethostname()}:{request.home}".encode()).hexdigest()[:6]
    name = f"inbox-{place}" if shared_server else "inbox"
    paused, active = False, True
    with suppress(ObjectNotFound):
        earlier = client.read_deployment_by_name(f"{sync.name}/{name}")
        paused, active = earlier.paused, all(each.active for each in earlier.schedules)
    deployment = RunnerDeployment.from_flow(
        sync,
        name=name,
        schedule=Interval(timedelta(seconds=interval), active=active),
        paused=paused,
        parameters={"request": to_jsonable_python(asdict(request))},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    return cast(UUID, deployment.apply())


def is_paused(client: SyncPrefectClient, deployment: UUID) -> bool:
    """The UI has a switch for the deployment, and one for its schedule."""
    found = client.read_deployment(deployment)
    return found.paused or not any(schedule.active for schedule in found.schedules)


def unschedule(client: SyncPrefectClient, deployment: UUID) -> None:
    """Pausing would do as well, but the next start could not tell it from a user's wish."""
    for schedule in client.read_deployment_schedules(deployment):
        if schedule.active:
            client.delete_deployment_schedule(deployment, schedule.id)
