"""The demo's datasets, and what the flows made of them."""

from typing import Any

import polars as pl

from fsrank._runtime import durable
from fsrank.errors import InputError
from fsrank.repository.store.queries import query
from fsrank.repository.store.repository import Repository
from fsrank.synthetic import PLANTED, planted

_DATASETS: dict[str, dict[str, Any]] = {
    "clear_tumours": {"n_samples": 50, "n_features": 400, "n_planted": 6, "shift": 2.5},
    "three_subtypes": {"n_samples": 60, "n_classes": 3, "n_planted": 9, "shift": 2.5},
    "four_tissues": {"n_samples": 64, "n_classes": 4, "n_planted": 8, "shift": 3.0},
    "rare_disease": {"n_samples": 70, "n_planted": 6, "imbalance": 4.0},
    "one_marker": {"n_samples": 40, "n_planted": 1, "shift": 4.0},
    "many_weak_genes": {"n_samples": 70, "n_planted": 30, "shift": 0.9},
    "gene_modules": {"n_samples": 50, "n_planted": 6, "correlation": 0.6},
    "small_pilot": {"n_samples": 24, "n_planted": 6, "shift": 3.0},
    "rna_counts": {"n_samples": 50, "n_features": 400, "n_planted": 8, "kind": "counts"},
    "gut_microbes": {"n_samples": 60, "n_features": 150, "n_planted": 6, "kind": "compositions"},
    "patchy_proteins": {"n_samples": 50, "n_planted": 8, "kind": "intensities", "missing": 0.1},
    "pure_noise": {"n_samples": 40, "n_planted": 0},
}


def fill_inbox(repository: Repository) -> int:
    """Write the datasets that are not there yet, and return how many there are."""
    mark = repository.home / ".demo"
    if not mark.exists() and repository.home.exists() and any(repository.home.iterdir()):
        raise InputError(
            f"{repository.home} holds other files, and the demo needs a folder of its own. "
            "Name a new one."
        )
    with repository.explaining_faults():
        repository.inbox.mkdir(parents=True, exist_ok=True)
        mark.touch()
    for seed, (name, design) in enumerate(_DATASETS.items()):
        file = repository.inbox / f"{name}.csv"
        if not file.exists():
            data = planted(**{"n_features": 300, **design}, seed=seed)
            values = pl.DataFrame(data.X, schema=data.features, orient="row", nan_to_null=True)
            names = pl.DataFrame({"sample": data.samples, "label": list(data.y)})  # type: ignore[arg-type]
            with durable.replacing(file) as partial:
                names.hstack(values).write_csv(partial)
    return len(_DATASETS)


def findings(repository: Repository) -> pl.DataFrame:
    """A row a dataset: its best pair, given signal, and how many key features were planted."""
    best = query(repository, "best_pairs").select(
        "dataset",
        best_pair=pl.when(verdict="signal").then(pl.format("{} + {}", "selector", "classifier")),
    )
    accuracy = query(repository, "optimism").select("dataset", "signal", "nested")
    feature = pl.col("feature").unique()
    genes = (
        query(repository, "FROM key_features")
        .group_by("dataset")
        .agg(key_genes=feature.len(), planted=feature.str.starts_with(PLANTED).sum())
    )
    joined = best.join(accuracy, "dataset", "left").join(genes, "dataset", "left")
    return joined.with_columns(pl.col("key_genes", "planted").fill_null(0)).sort("dataset")
