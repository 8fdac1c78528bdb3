"""Results as tables in the Prefect UI."""

import polars as pl
from prefect.artifacts import create_table_artifact

from fsrank.repository.jobs.request import Request
from fsrank.repository.store.queries import query

_MOST_ROWS = 300
_TABLES = {
    "leaderboard": ("leaderboard", "Each pair's mean Gmean, and its mean gap to the best pair."),
    "metamodel-comparison": ("metamodel_comparison", "Each metamodel on studies it has not seen."),
    "key-features": ("gene_panels", "Key features, with their nested balanced accuracy."),
    "failures": ("what_failed", "What failed, and why."),
}


def publish_results(request: Request) -> None:
    for key, (name, description) in _TABLES.items():
        table = query(request.repository, name)
        if len(table) > _MOST_ROWS:
            description += f" These are the first {_MOST_ROWS} rows of `fsrank sql {name}`."
        rows = table.head(_MOST_ROWS).with_columns(pl.selectors.float().round(3).fill_nan(None))
        create_table_artifact(rows.to_dicts(), key=key, description=description)
