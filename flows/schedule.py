"""The scheduled deployment of `fsrank serve`, and the loop that carries out its runs.

Prefect's own runner starts a process for every tick, and after a kill waits minutes for a lease.
This one looks for work first, and deletes a tick that has none.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import cast
from uuid import UUID

import httpx
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.objects import FlowRun
from prefect.exceptions import FailedRun, ObjectNotFound
from prefect.flow_engine import run_flow
from prefect.states import Cancelled, Pending

from fsrank.errors import FsrankError
from fsrank.flows import artifacts, history, launch, processes
from fsrank.flows.deployments import is_paused, register, unschedule
from fsrank.flows.messages import Listener
from fsrank.flows.server import Server, explaining_outages
from fsrank.flows.sync import sync
from fsrank.repository.jobs import backlog
from fsrank.repository.jobs.request import Request

_POLL_SECONDS = 2


def run_on_schedule(server: Server, request: Request, interval: float, listen: Listener) -> None:
    """Run until interrupted."""
    with get_client(sync_client=True) as client:
        deployment = register(client, request, interval, shared_server=server.process is None)
        if is_paused(client, deployment):
            listen("The schedule is paused. Resume it in the UI, under Deployments.")
        runner = _Runner(client, server, deployment, request, listen)
        try:
            runner.run_forever()
        finally:
            if server.process is None:  # it lives on, and would pile up late runs
                with suppress(httpx.HTTPError):
                    unschedule(client, deployment)
                    history.close_dead_runs(client, deployment)


@dataclass(frozen=True)
class _Runner:
    client: SyncPrefectClient
    server: Server
    deployment: UUID
    request: Request
    listen: Listener

    def run_forever(self) -> None:
        at_once = True
        while True:
            self.server.check_alive()
            try:
                at_once = self._tick(at_once)
            except (httpx.HTTPError, ObjectNotFound) as error:
                self.listen(f"The Prefect server failed to answer, so trying again: {error!r}")
            except (FsrankError, OSError) as error:
                self.listen(f"Error: {error}")
                at_once = False
            time.sleep(_POLL_SECONDS)

    def _tick(self, at_once: bool) -> bool:
        """Carry out the run that is due, if any. Return whether to go on without waiting."""
        if at_once:
            history.close_dead_runs(self.client, self.deployment)
        due = self._due()
        run = next((run for run in due if not run.auto_scheduled), None)
        if run is None and (due or at_once) and self._has_work():
            run = due[-1] if due else self.client.create_flow_run_from_deployment(self.deployment)
        self._drop_ticks([each for each in due if each is not run])
        return self._carry_out(run) if run else False

    def _due(self) -> list[FlowRun]:
        now = datetime.now(UTC)
        due = self.client.get_scheduled_flow_runs_for_deployments([self.deployment], now)
        return cast(list[FlowRun], due)

    def _drop_ticks(self, runs: list[FlowRun]) -> None:
        for run in runs:
            if run.auto_scheduled:
                self.client.delete_flow_run(run.id)

    def _has_work(self) -> bool:
        if is_paused(self.client, self.deployment):
            return False
        with backlog.turn(self.request.repository, wait=False) as ours:
            return ours and (backlog.has_work(self.request) or artifacts.are_stale(self.request))

    def _carry_out(self, run: FlowRun) -> bool:
        repository = self.request.repository
        self.client.set_flow_run_state(run.id, Pending(), force=True)
        try:
            with launch.supervised(repository, _run_in_child, run.id) as child:
                cancelled = self._follow(child, run)
        except processes.ChildDied as death:
            history.close(self.client, run.id)
            launch.blame(repository, death, self.listen)
            return True
        if cancelled:
            history.close(self.client, run.id, Cancelled())
        return False

    def _follow(self, child: processes.Child, run: FlowRun) -> bool:
        """Relay the child's reports until it ends. Return early, and True, if it is cancelled."""
        polled = time.monotonic()
        while child.relay(self.listen, _POLL_SECONDS):
            if time.monotonic() > polled + _POLL_SECONDS:
                self.server.check_alive()
                with suppress(httpx.HTTPError):  # an outage need not cost the work in flight
                    self._drop_ticks(self._due())
                    state = self.client.read_flow_run(run.id).state
                    if state and (state.is_cancelling() or state.is_cancelled()):
                        return True
                polled = time.monotonic()
        return False


def _run_in_child(run_id: UUID) -> None:
    with explaining_outages(), get_client(sync_client=True) as client, suppress(FailedRun):
        run_flow(sync, flow_run=client.read_flow_run(run_id))
