"""A stored dataset's analysis, as `analyze` would give it."""

from pathlib import Path

from fsrank.analysis.record import default_settings
from fsrank.analysis.study import Analysis, Stage, silent
from fsrank.data.problem import prepare
from fsrank.errors import InputError, listing
from fsrank.io.folder import dataset_name
from fsrank.repository.store import analyses, arrays
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.snapshot import published


def stored_analysis(
    layout: Layout, name: str, threads: int | None = None, stage: Stage = silent
) -> Analysis:
    """The recommendation, and key features that no sync has stored, are computed when asked for."""
    with published(layout) as session:
        names = sorted(row["name"] for row in session.run("dataset_names"))
        name = name if name in names else dataset_name(Path(name))  # a file's name will do
        rows = session.run("stored_analysis", name=name)
    if not rows:
        raise InputError(
            f"There is no dataset {name!r}. Datasets: {listing(names) or 'none'}. One that was "
            "just added needs `fsrank sync` first."
        )
    [row] = rows
    if row["failure"]:
        raise InputError(f"The analysis of {name} failed: {row['failure']}")
    if not row["is_current"]:
        state = "is outdated" if row["model"] else "has not been made yet"
        raise InputError(
            f"The analysis of {name} {state}. Run `fsrank sync`, without --no-analysis."
        )
    problem = prepare(arrays.load_dataset(layout, row["matrix"], name))
    record = analyses.load_record(layout, row["held_out"], row["model"])
    analysis = record.analysis(problem, default_settings(threads), stage)
    if row["key_features"]:  # into the place where a cached property looks first
        vars(analysis)["key_features"] = analyses.load_search(layout, row["key_features"])
    return analysis
