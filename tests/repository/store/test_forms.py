from dataclasses import fields, replace

import numpy as np
import polars as pl
import pytest

from fsrank.data.dataset import Roles
from fsrank.data.options import InputOptions
from fsrank.data.problem import prepare
from fsrank.model_selection.protocols import Protocol, protocol_named
from fsrank.repository.store import arrays, forms, hashes
from fsrank.repository.store.layout import Layout
from fsrank.synthetic import planted
from fsrank.wrapper.settings import Settings


def names(kind):
    return {field.name for field in fields(kind)}


def test_no_field_is_missing_from_its_stored_form():
    assert set(forms.OPTIONS) == names(InputOptions)
    assert set(forms.ROLES) == names(Roles)
    assert set(forms.search_form(Settings())) == names(Settings)
    key = forms.protocol_keys(protocol_named("survival"))["settings"]
    assert {name for name in names(Protocol) if f'"{name}":' not in key} == {"repeats"}


@pytest.fixture
def data():
    data = planted(20, 6, n_planted=2)
    labels = pl.Series(data.roles.label, [None, *data.y[1:]])
    data.X[3, 2] = np.nan
    return replace(
        data,
        obs=data.obs.with_columns(labels, age=np.arange(20.0), site=pl.Series(["x", "y"] * 10)),
        var=data.var.with_columns(symbol=pl.Series(list("ABCDEF"))),
        roles=replace(data.roles, batch="site", covariates=("age",)),
        notes=("A note.",),
        censored=-np.isnan(data.X).astype(np.int8),
        options=InputOptions(covariates=("age",), normalise=False, study="GSE1"),
    )


def test_a_stored_dataset_keeps_its_annotation_and_gives_the_same_problem(data, tmp_path):
    (layout := Layout(tmp_path)).arrays.mkdir(parents=True)
    back = arrays.load_dataset(layout, arrays.save_dataset(layout, data), data.name)
    assert back.obs.equals(data.obs)
    assert back.var.equals(data.var)
    assert (back.roles, back.options, back.notes) == (data.roles, data.options, data.notes)
    np.testing.assert_array_equal(back.censored, data.censored)
    assert hashes.identity(prepare(back)) == hashes.identity(prepare(data))


def test_identity_covers_what_changes_results_and_no_other_annotation(data):
    def identity(**changes):
        return hashes.identity(prepare(replace(data, **changes)))

    assert identity(obs=data.obs.with_columns(comment=pl.lit("new"))) == identity()
    others = {
        identity(),
        identity(obs=data.obs.with_columns(pl.col("age").reverse())),
        identity(obs=data.obs.with_columns(pl.col("site").sort())),
        identity(censored=None),
        identity(options=replace(data.options, normalise=None)),
    }
    assert len(others) == 5
