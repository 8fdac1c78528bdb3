"""Every timing, one after the other. See docs/benchmarks.md for the peers that it needs."""

import subprocess
import sys
from pathlib import Path

RUNS = (
    ("speed_fold.py",),
    ("speed_boruta.py",),
    ("speed_methods.py",),
    ("speed_interfaces.py",),
    ("reading.py",),
    *(("repository_speed.py", check) for check in ("paper", "overhead", "demo", "scale")),
    ("repository_speed.py", "cluster", "--every", "4"),
    ("repository_kills.py", "restart"),
    ("recommendations_speed.py", "--protocol", "paper", "--cache", "build/scores"),
)

if __name__ == "__main__":
    for script, *arguments in RUNS:
        print(f"\n## {script} {' '.join(arguments)}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(script), *arguments], check=True)
