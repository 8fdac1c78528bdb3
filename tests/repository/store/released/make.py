"""Keep a small repository of this release's format. Run it once, when the format is released.

PYTHONPATH=tests python tests/repository/store/released/make.py
"""

import json
import tarfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import repositories as lab

from fsrank.repository.store.migrations import migrations
from fsrank.synthetic import cohorts

with TemporaryDirectory() as folder:
    request = lab.quick_request(Path(folder), repeats=2)
    first, second = cohorts((20, 20), n_features=12, n_planted=2, shift=3)
    lab.write_studies(
        request.source, [replace(first, name="first"), replace(second, name="second")]
    )
    lab.write(request.source / "bad.csv", "")
    lab.every_step(request)

    views = [view for (view,) in lab.rows(folder, "SHOW TABLES")]
    held = {
        view: json.loads(lab.query(request.repository, f"FROM {view}").write_json())
        for view in views
    }
    lab.write(request.home / "views.json", json.dumps(held))
    with tarfile.open(
        Path(__file__).with_name(f"format-{len(migrations())}.tar.xz"), "w:xz"
    ) as tar:
        for part in ("fsrank.duckdb", "store/arrays", "views.json"):
            tar.add(request.home / part, part)
