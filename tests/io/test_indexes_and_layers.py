"""The index that pandas stores in Parquet, and AnnData's other matrices."""

import json

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

import fsrank
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.formats.h5ad import anndata_table

IDS = list(range(12, 0, -1))


def counting(start, stop, step, name=None):
    return {"kind": "range", "name": name, "start": start, "stop": stop, "step": step}


@pytest.fixture
def parquet(tmp_path):
    """As pandas writes it: the index stands last, or only in the metadata."""

    def write(columns, level, name="data.parquet"):
        metadata = {"pandas": json.dumps({"index_columns": [level]})}
        pl.DataFrame(columns).write_parquet(tmp_path / name, metadata=metadata)
        return tmp_path / name

    return write


@pytest.fixture
def genes(study):
    return dict(zip(study.genes, study.X.T, strict=True))


@pytest.mark.parametrize(
    "level", [counting(12, 0, -1), counting(12, 0, -1, "pid"), "__index_level_0__", "pid"]
)
def test_the_index_names_the_samples_of_matrix_and_sheet(study, parquet, genes, level):
    index = {level: IDS} if isinstance(level, str) else {}
    sheet = parquet({"class": study.y[::-1]}, counting(1, 13, 1), "sheet.parquet")
    data = fsrank.read(parquet(genes | index, level), sheet=sheet)
    study.check(data, names=False)
    assert data.samples == list(map(str, IDS))


@pytest.mark.parametrize("level", [counting(0, 12, 1), counting(5, 50, 1)])
def test_a_default_or_stale_index_names_nothing(study, parquet, genes, level):
    assert fsrank.read(parquet({**genes, "class": study.y}, level)).samples[0] == "sample_1"


def test_the_row_numbers_of_a_shuffled_frame_yield_to_its_ids(study, parquet, genes):
    columns = {"sample": study.samples, "class": study.y, **genes, "__index_level_0__": IDS}
    study.check(fsrank.read(parquet(columns, "__index_level_0__")))


@pytest.fixture
def scaled(study):
    obs = pd.DataFrame({"class": study.y}, index=study.samples)
    data = anndata.AnnData(study.X.copy(), obs, pd.DataFrame(index=study.genes))
    data.raw = data.copy()
    data = data[:, :3].copy()
    data.layers["counts"] = scipy.sparse.csr_matrix(data.X)
    data.X = (data.X - data.X.mean(0)) / data.X.std(0)
    return data


def test_layers_are_pointed_out_and_read(study, scaled, tmp_path):
    scaled.write_h5ad(path := tmp_path / "data.h5ad")
    assert any("'counts', 'raw'" in note and "scaled" in note for note in fsrank.read(path).notes)
    np.testing.assert_array_equal(fsrank.read(path, layer="counts").X, study.X[:, :3])
    study.check(fsrank.read(path, layer="raw"))
    with pytest.raises(InputError, match=r"no layer 'spliced'.*X, counts, raw"):
        fsrank.read(path, layer="spliced")


def test_an_anndata_in_memory_is_left_as_it_is(study, scaled):
    scaled.X[0, 0] = -np.inf
    table = anndata_table(scaled, InputOptions())
    assert np.isnan(table.matrix()[0, 0])
    assert scaled.X[0, 0] == -np.inf
    assert tuple(table.rows.fields["class"]) == study.y
    for layer, n_genes in (("counts", 3), ("raw", 5)):
        found = anndata_table(scaled, InputOptions(layer=layer)).matrix()
        np.testing.assert_array_equal(found, study.X[:, :n_genes])
