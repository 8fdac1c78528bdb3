"""The files from which a dataset's report is drawn again, field by field and with no pickle."""

from typing import Any

import polars as pl

from fsrank.analysis.key_feature_result import Evidence, KeyFeatures
from fsrank.analysis.record import Record
from fsrank.analysis.signal import SignalTest
from fsrank.data.kinds import Kind
from fsrank.models.model_file import load_model, model_bytes
from fsrank.repository.store import arrays
from fsrank.repository.store.forms import as_fields, search_form
from fsrank.repository.store.layout import Layout
from fsrank.wrapper.settings import Settings

TEST = ("verdict", "p_value", "n_subjects", "reason", "is_confounded", "given", "permutations")
KEY_TABLES = ("features", "by_class", "accuracy", "recalls", "curves")
EVIDENCE_LISTS = ("candidates", "decisions", "labels")
EVIDENCE_ARRAYS = ("importances", "shadows", "values")


def save_record(layout: Layout, record: Record) -> dict[str, str]:
    """Return the names of its two files."""
    header = {"test": _fields(record.test, TEST), "assessments": list(record.held_out)}
    content = {" ".join(key): rows for key, rows in record.held_out.items()}
    content["shares"] = record.selection_shares
    return {
        "held_out": arrays.save_archive(layout, header, content),
        "model": arrays.save_bytes(layout, model_bytes(record.model), ".fsrank"),
    }


def load_record(layout: Layout, held_out: str, model: str) -> Record:
    header, content = arrays.load_archive(layout, held_out)
    rows = {(name, way): content[f"{name} {way}"] for name, way in header["assessments"]}
    arrays.load_bytes(layout, model)  # which proves it whole
    test = SignalTest(**as_fields(header["test"]))
    return Record(test, load_model(layout.arrays / model), rows, content["shares"])


def save_search(layout: Layout, found: KeyFeatures) -> str:
    header = {
        "test": _fields(found.test, TEST),
        "metric": found.metric,
        "n_confirmed": found.n_confirmed,
        "kind": found.kind.value,
        "settings": search_form(found.settings),
        "evidence": _fields(found.evidence, EVIDENCE_LISTS),
    }
    tables = {name: arrays.frame_bytes(getattr(found, name)) for name in KEY_TABLES}
    return arrays.save_archive(layout, header, tables | _fields(found.evidence, EVIDENCE_ARRAYS))


def load_search(layout: Layout, file: str) -> KeyFeatures:
    header, content = arrays.load_archive(layout, file)
    tables: dict[str, Any] = {name: pl.read_parquet(content[name].tobytes()) for name in KEY_TABLES}
    return KeyFeatures(
        test=SignalTest(**as_fields(header["test"])),
        metric=header["metric"],
        n_confirmed=header["n_confirmed"],
        kind=Kind(header["kind"]),
        settings=Settings(**header["settings"]),
        evidence=Evidence(
            **header["evidence"], **{name: content[name] for name in EVIDENCE_ARRAYS}
        ),
        **tables,
    )


def _fields(value: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}
