"""The repository under kills and interrupts. Each check prints its figures."""

import os
import random
import signal
import time
from pathlib import Path

import timing
from lab import ONCE, differing, fsrank, lab, run_check


def kills(folder: Path, _: Path) -> None:
    """30 kills, each at a random moment of the start or of the work that follows it."""
    for seed in range(12):
        lab.write_dataset(folder / "data" / f"set_{seed}.csv", seed, n_samples=30, n_features=40)
    lab.write(folder / "data" / "bad.csv", "")
    chance, killed, rounds, lost, last_steps = random.Random(0), 0, 0, 0, []
    sync = ("sync", folder / "data", *lab.QUICK, "--home")
    fsrank(*sync, folder / "clean")
    while killed < 30:
        rounds += 1
        home, reported, finished = folder / f"round_{rounds}", set[str](), False
        while not finished:
            with lab.started(*sync, home, start_new_session=True) as process:
                lines = []
                if killed < 30:
                    # After a random number of steps, and up to a step's length into the next.
                    lines = [process.stdout.readline() for _ in range(chance.randrange(12))]
                    time.sleep(chance.uniform(0, 0.3 if len(lines) > 1 else 3))
                    if process.poll() is None:
                        (os.killpg if killed % 2 else os.kill)(process.pid, signal.SIGKILL)
                lines += process.stdout.readlines()  # ends only when every child has gone too
                finished = process.wait() == 0
            done = [line.partition(":")[0] for line in lines if ": " in line]
            done = [
                step for step in done if step.startswith(("ingest", "char", "sco", "ret", "key"))
            ]
            lost += len(reported.intersection(done))
            reported.update(done)
            if not finished:
                assert process.returncode == -signal.SIGKILL, lines
                killed += 1
                last_steps.append(done[-1].split()[0] if done else "start")
        print(
            f"after {killed} kills, views unlike a clean run's: {differing(home, folder / 'clean')}"
        )
    print(f"finished steps that were repeated: {lost}")
    print("killed after:", {step: last_steps.count(step) for step in sorted(set(last_steps))})


def restart(folder: Path, _: Path) -> None:
    """How soon work resumes after `serve` is killed, and how soon Ctrl-C ends it."""
    for seed in range(12):
        lab.write_dataset(folder / "inbox" / f"set_{seed}.csv", seed)
    serve = ("serve", "--home", folder, "--port", 0)
    with lab.started(*serve) as process:
        lab.read_until(process, "ingest set_0")
        process.kill()
    start = time.perf_counter()
    with lab.started(*serve, start_new_session=True) as process:
        lab.read_until(process, " set_")
        print(f"restart to the first commit: {time.perf_counter() - start:.1f} s")
        lab.read_until(process, "score ")
        os.killpg(process.pid, signal.SIGINT)
        print(f"Ctrl-C to the end of serve: {timing.seconds(process.stdout.read, ONCE):.2f} s")
    with lab.started("sync", "--home", folder, start_new_session=True) as process:
        lab.read_until(process, "score ")
        os.killpg(process.pid, signal.SIGINT)
        print(f"Ctrl-C to the end of sync: {timing.seconds(process.stdout.read, ONCE):.2f} s")


if __name__ == "__main__":
    run_check(__doc__, kills, restart)
