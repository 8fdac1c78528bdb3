"""Keep Prefect's list of runs true and short."""

from pathlib import Path
from uuid import UUID

from prefect import get_run_logger
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.runtime import flow_run as current
from prefect.states import Crashed, State

_IDLE = "idle"
_UNDER_WAY = {"type": {"any_": [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]}}
_DIED = "Its process died. The next run takes up the work."

_named: set[str] = set()


def name_run(name: str) -> None:
    """Name the current run after the first datasets that it works on."""
    if current.id not in _named:
        _named.add(current.id)
        with get_client(sync_client=True) as client:
            client.set_flow_run_name(current.id, f"sync {name}")


def end_as_idle(reason: str) -> None:
    """Of a deployment's runs that found nothing to do, only the latest is kept."""
    get_run_logger().info("Nothing to do: %s.", reason)
    with get_client(sync_client=True) as client:
        run = client.read_flow_run(current.id)
        if run.deployment_id:
            for earlier in _runs(client, name=_any(_IDLE), deployment_id=_any(run.deployment_id)):
                client.delete_flow_run(earlier.id)
        client.set_flow_run_name(run.id, _IDLE)


def close_dead_runs_of(home: Path) -> None:
    """It is the current run's turn, so any other that says it works on `home` is dead."""
    with get_client(sync_client=True) as client:
        for run in _runs(client, state={"type": _any(StateType.RUNNING)}):
            request = run.parameters.get("request")
            ours = isinstance(request, dict) and request.get("home") == str(home)
            if ours and str(run.id) != current.id:
                close(client, run.id)


def close_dead_runs(client: SyncPrefectClient, deployment: UUID) -> None:
    for run in _runs(client, state=_UNDER_WAY, deployment_id=_any(deployment)):
        close(client, run.id)


def close(client: SyncPrefectClient, run: UUID, state: State | None = None) -> None:
    """End a run whose process is gone, with its subflows and tasks."""
    state = state or Crashed(message=_DIED)
    for subflow in _runs(client, state=_UNDER_WAY, parent_flow_run_id=_any(run)):
        close(client, subflow.id, state)
    unfinished = TaskRunFilter.model_validate({"flow_run_id": _any(run), "state": _UNDER_WAY})
    for task_run in client.read_task_runs(task_run_filter=unfinished):
        client.set_task_run_state(task_run.id, state.fresh_copy(), force=True)
    client.set_flow_run_state(run, state.fresh_copy(), force=True)


def _runs(client: SyncPrefectClient, **criteria: object) -> list[FlowRun]:
    return client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(criteria))


def _any(value: object) -> dict[str, list[object]]:
    return {"any_": [value]}
