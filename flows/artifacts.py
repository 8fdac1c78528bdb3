"""Results as tables in the Prefect UI."""

import json
from typing import Any

import polars as pl
from prefect.artifacts import create_table_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import ArtifactFilter
from prefect.client.schemas.sorting import ArtifactSort

from fsrank.repository.jobs.request import Request
from fsrank.repository.store.queries import query

_MOST_ROWS = 300
_MOST_REPOSITORIES = 20  # that share a server, and have run since this one did
_TABLES = {
    "leaderboard": ("leaderboard", "Each pair's mean Gmean, and its mean gap to the best pair."),
    "metamodel-comparison": ("metamodel_comparison", "Each metamodel on studies it has not seen."),
    "key-features": ("gene_panels", "Each verdict, and key features with their nested accuracy."),
    "performance": ("accuracy", "How well each dataset's models do on unseen samples."),
    "transfers": ("what_travels", "Each study's model, tested on the others of its question."),
    "recurring-genes": ("recurring_genes", "Genes with an effect in several datasets."),
    "failures": ("what_failed", "What failed, and why."),
}


def publish_results(request: Request) -> None:
    for key in _TABLES:
        rows, description = _table(request, key)
        create_table_artifact(rows, key=key, description=description)


def are_stale(request: Request) -> bool:
    """Whether the latest `failures` is out of date, as when a bad file has been deleted."""
    with get_client(sync_client=True) as client:
        latest = client.read_artifacts(
            artifact_filter=ArtifactFilter.model_validate({"key": {"any_": ["failures"]}}),
            sort=ArtifactSort.CREATED_DESC,
            limit=_MOST_REPOSITORIES,
        )
    ours = (each for each in latest if (each.description or "").endswith(_place(request)))
    shown: object = next((json.loads(str(each.data)) for each in ours), [])
    return shown != _table(request, "failures")[0]


def _table(request: Request, key: str) -> tuple[list[dict[str, Any]], str]:
    name, description = _TABLES[key]
    table = query(request.repository, name)
    if len(table) > _MOST_ROWS:
        description += f" These are the first {_MOST_ROWS} rows of `fsrank sql {name}`."
    rows = table.head(_MOST_ROWS).with_columns(pl.selectors.float().round(3).fill_nan(None))
    return rows.to_dicts(), description + _place(request)


def _place(request: Request) -> str:
    return f" From the repository in {request.home}."
