"""One `fsrank serve` that was killed at work and started again, which the tests share."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest
from repositories import (
    QUICK,
    alive,
    column,
    environment_with,
    eventually,
    family,
    read_until,
    rows,
    started,
    write,
    write_dataset,
)

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals"),
    pytest.mark.xdist_group("serve"),
]
DEPLOY = Path(__file__).parents[2] / "deploy"

STUCK_READER = """
import sys, time

if "--multiprocessing-fork" in sys.argv:
    from fsrank.data import problem

    problem.prepare = lambda data: time.sleep(600)
"""


def api_of(address, home):
    login = (home / "prefect" / "password").read_text().strip()
    client = httpx.Client(
        base_url=f"{address}/api",
        auth=tuple(login.split(":")),
        timeout=60,
        limits=httpx.Limits(max_keepalive_connections=0),  # the server closes idle ones
        event_hooks={"response": [httpx.Response.raise_for_status]},
    )
    return client, login


def listed(api, kind):
    return api.post(f"/{kind}/filter", json={}).json()


def states(api, kind="flow_runs"):
    return [(run["name"], run["state_type"]) for run in listed(api, kind)]


def is_at_rest(api):
    return "RUNNING" not in {state for _, state in states(api)}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    home, profile = folder / "home", folder / "users-prefect"
    command = ("serve", "--home", home, "--port", "0", "--interval", "2", *QUICK, "--no-analysis")
    write_dataset(home / "inbox" / "a.csv", shift=3)
    write(home / "inbox" / "bad.csv", "gene,label\n1,x\n2,x\n")

    with ExitStack() as stack:
        first = stack.enter_context(started(*command, env=environment_with(folder, STUCK_READER)))
        api, _ = api_of(read_until(first, "Prefect UI").split()[-1], home)
        eventually(lambda: ("ingest a", "RUNNING") in states(api, "task_runs"))
        killed = family(first)
        first.kill()
        eventually(lambda: not alive(killed), seconds=10)

        environment = os.environ | {"PREFECT_HOME": str(profile)}
        process = stack.enter_context(started(*command, env=environment))
        address = read_until(process, "Prefect UI").split()[-1]
        api, login = api_of(address, home)
        read_until(process, "ingest a")
        eventually(lambda: "failures" in [each["key"] for each in listed(api, "artifacts")], 240)
        eventually(lambda: is_at_rest(api))
        yield SimpleNamespace(**locals())


def test_files_in_the_inbox_reach_every_table(served):
    for view in ("pair_scores", "recommendations", "metamodel_evaluations", "key_features"):
        assert "a" in column(served.home, f"SELECT dataset FROM {view}"), view


def test_the_killed_runs_are_marked_as_crashed(served):
    runs, tasks = states(served.api), states(served.api, "task_runs")
    assert {name.split()[0] for name, state in runs if state == "CRASHED"} == {"sync", "ingest"}
    assert ("ingest a", "CRASHED") in tasks
    assert ("ingest a", "RUNNING") not in tasks


def test_the_server_is_private(served):
    assert httpx.post(f"{served.address}/api/flow_runs/filter", json={}).status_code == 401
    asking = {"Origin": "http://elsewhere.example", "Access-Control-Request-Method": "POST"}
    answer = httpx.options(f"{served.address}/api/flow_runs/filter", headers=asking)
    assert "access-control-allow-origin" not in answer.headers
    assert (served.home / "prefect" / "password").stat().st_mode & 0o077 == 0
    sockets = [each for process in family(served.process) for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert psutil.CONN_LISTEN in {each.status for each in sockets}
    assert not served.profile.exists()


def test_runs_asked_for_at_the_same_moment_are_all_accepted(served):
    [inbox] = [each for each in listed(served.api, "deployments") if each["name"] == "inbox"]
    never = {"type": "SCHEDULED", "state_details": {"scheduled_time": "2999-01-01T00:00:00Z"}}

    def ask_and_withdraw(_):
        run = served.api.post(f"/deployments/{inbox['id']}/create_flow_run", json={"state": never})
        return run.status_code, served.api.delete(f"/flow_runs/{run.json()['id']}").status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask_and_withdraw, range(40))) == {(201, 204)}


def test_a_second_serve_and_a_port_in_use_are_refused(served, tmp_path, cli):
    assert "already running" in cli("serve", "--home", served.home, "--port", 0, ok=False).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = cli("serve", "--home", tmp_path, "--port", taken.getsockname()[1], ok=False)
    assert "--port" in refusal.stderr


def test_idle_ticks_leave_no_history_and_a_dropped_file_is_picked_up(served):
    def runs(scheduled):
        found = listed(served.api, "flow_runs")
        return {run["id"] for run in found if (run["state_type"] == "SCHEDULED") == scheduled}

    history, ticks = runs(scheduled=False), eventually(lambda: runs(scheduled=True))
    eventually(lambda: not ticks <= runs(scheduled=True))
    assert runs(scheduled=False) == history
    write_dataset(served.home / "inbox" / "copy.csv", shift=3)
    eventually(lambda: rows(served.home, "FROM files WHERE is_copy"))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_ui_shows_a_bad_file_with_its_cause(served):
    from playwright.sync_api import expect, sync_playwright

    [run] = [
        run
        for run in listed(served.api, "flow_runs")
        if run["name"].startswith("sync a") and run["state_type"] == "FAILED"
    ]
    [cause] = column(served.home, "SELECT cause FROM failures")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(served.address)
        page.fill("input", served.login)
        page.keyboard.press("Enter")
        page.wait_for_url("**/dashboard*")
        page.goto(page.url.partition("dashboard")[0] + f"runs/flow-run/{run['id']}")
        expect(page.get_by_text(cause[:50]).first).to_be_visible(timeout=30_000)


def test_the_failures_artifact_follows_a_bad_file_that_is_deleted(served):
    def shown():
        latest = served.api.get("/artifacts/failures/latest").json()
        return [row["dataset"] for row in json.loads(latest["data"])]

    eventually(lambda: is_at_rest(served.api))  # a run under way would publish the list itself
    assert shown() == ["bad"]
    (served.home / "inbox" / "bad.csv").unlink()
    eventually(lambda: shown() == [])
    eventually(lambda: ("sync the list of failures", "COMPLETED") in states(served.api))


@pytest.mark.parametrize("switch", ["deployment", "schedule"])
def test_a_restart_runs_nothing_while_paused(served, tmp_path, switch):
    write(tmp_path / "inbox" / f"{switch}.csv", "")
    environment = os.environ | {
        "PREFECT_API_URL": f"{served.address}/api",
        "PREFECT_API_AUTH_STRING": served.login,
    }
    place = hashlib.sha256(f"{socket.gethostname()}:{tmp_path}".encode()).hexdigest()[:6]
    earlier = {
        "name": f"inbox-{place}",
        "flow_id": served.api.get("/flows/name/sync").json()["id"],
        "paused": switch == "deployment",
        "schedules": [{"schedule": {"interval": 30}, "active": switch != "schedule"}],
    }
    deployment = served.api.post("/deployments/", json=earlier).json()["id"]
    with started("serve", "--home", tmp_path, env=environment) as process:
        read_until(process, "The schedule is paused")
        time.sleep(1)  # its first tick comes at once
    assert [
        run for run in listed(served.api, "flow_runs") if run["deployment_id"] == deployment
    ] == []
    served.api.delete(f"/deployments/{deployment}")


def test_a_worker_runs_the_deployments_for_an_existing_server(served, tmp_path):
    home = tmp_path / "home"
    write(home / "inbox" / "bad.csv", "")
    environment = os.environ | {
        "PREFECT_API_URL": f"{served.address}/api",
        "PREFECT_API_AUTH_STRING": served.login,
        "PREFECT_HOME": str(tmp_path / "prefect"),
        "PREFECT_WORKER_QUERY_SECONDS": "1",
        "DO_NOT_TRACK": "1",
        "FSRANK_HOME": str(home),
    }
    options = {"env": environment, "cwd": tmp_path}
    worker = ("worker", "start", "--pool", "fsrank", "--type", "process")
    with started(*worker, "--install-policy", "never", module="prefect", **options) as process:
        read_until(process, "started!")
        deploy = ("--no-prompt", "deploy", "--all", "--prefect-file", DEPLOY / "prefect.yaml")
        subprocess.run([sys.executable, "-m", "prefect", *deploy], check=True, **options)
        deployments = {each["name"]: each for each in listed(served.api, "deployments")}
        assert deployments["every-minute"]["schedules"][0]["schedule"]["interval"] == 60
        served.api.delete(f"/deployments/{deployments['every-minute']['id']}")

        def run_by_hand():
            path = f"/deployments/{deployments['by-hand']['id']}/create_flow_run"
            run = f"/flow_runs/{served.api.post(path, json={}).json()['id']}"
            eventually(lambda: served.api.get(run).json()["state_type"] in ("COMPLETED", "FAILED"))
            return served.api.get(run).json()["name"]

        assert [run_by_hand() for _ in range(3)] == ["sync bad", "idle", "idle"]
    assert states(served.api).count(("idle", "COMPLETED")) == 1
    assert column(home, "SELECT dataset FROM failures") == ["bad"]


def test_serve_uses_the_server_in_prefect_api_url(served, tmp_path):
    write(tmp_path / "inbox" / "elsewhere.csv", "")
    environment = os.environ | {
        "PREFECT_API_URL": f"{served.address}/api",
        "PREFECT_API_AUTH_STRING": served.login,
    }
    with started("serve", "--home", tmp_path, env=environment) as process:
        eventually(lambda: ("sync elsewhere", "FAILED") in states(served.api))
        process.terminate()
        assert process.wait(timeout=20) == 0
    [ours] = [each for each in listed(served.api, "deployments") if "inbox-" in each["name"]]
    assert (ours["paused"], ours["schedules"]) == (False, [])
    assert not (tmp_path / "prefect" / "prefect.db").exists()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_systemd_unit_is_valid(tmp_path):
    unit = (DEPLOY / "fsrank.service").read_text().replace("/opt/fsrank", sys.prefix)
    (tmp_path / "fsrank.service").write_text(unit)
    command = ["systemd-analyze", "verify", tmp_path / "fsrank.service"]
    verdict = subprocess.run(command, capture_output=True, text=True)
    assert verdict.returncode == 0
    assert "fsrank.service" not in verdict.stderr


def test_a_sync_beside_serve_repeats_no_work(served, cli):
    write_dataset(served.home / "inbox" / "beside.csv", seed=1)
    told = cli("sync", "--home", served.home, *QUICK, "--no-analysis").stderr

    def times_done():
        by_serve = [name for name, _ in states(served.api, "task_runs")]
        steps = ("ingest", "characterise", "score paper", "key features")
        return {told.count(f"{step} beside:") + by_serve.count(f"{step} beside") for step in steps}

    eventually(lambda: 0 not in times_done())  # the server records tasks a little later
    assert times_done() == {1}
    assert rows(served.home, "SELECT count(*) FROM pair_scores") == [(24,)]
