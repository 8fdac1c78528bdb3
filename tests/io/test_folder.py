"""Sidecars, and which files of a folder are datasets."""

from pathlib import Path

import pytest

import fsrank
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.folder import companions, dataset_files, dataset_name
from fsrank.io.sidecar import read_sidecar, write_sidecar


def test_a_sidecar_reads_back_and_moves_with_its_sheet(tmp_path):
    path = tmp_path / "data.csv"
    assert read_sidecar(path) == InputOptions()
    options = InputOptions('a "b"', tmp_path / "s.csv", classes=("x, y", "NA"), study="é")
    write_sidecar(path, options)
    assert read_sidecar(path) == options
    assert str(tmp_path) not in (tmp_path / "data.csv.toml").read_text(encoding="utf-8")
    assert companions(path) == [tmp_path / "data.csv.toml", tmp_path / "s.csv"]


def test_a_sidecar_as_people_type_it(write, tmp_path):
    write('\ufeff# mine\r\n\r\nLabel = " kind "\r\nclasses = [0, 1]\r\ndrop = "a, b"\r\n', "d.toml")
    assert read_sidecar(tmp_path / "d") == InputOptions("kind", classes=("0", "1"), drop=("a", "b"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [('lable = "x"', "unknown key lable.*label"), ("label = x", "TOML"), ("label = []", "text")],
)
def test_a_bad_sidecar(write, tmp_path, content, cause):
    write(content, "d.toml")
    with pytest.raises(InputError, match=cause):
        read_sidecar(tmp_path / "d")
    assert companions(tmp_path / "d") == [tmp_path / "d.toml"]


def test_a_sidecar_fills_the_options_that_are_not_given(study, write):
    write(study.sheet(), "s.csv")
    write('sheet = "s.csv"\nstudy = "old"', "data.csv.toml")
    data = fsrank.read(write(study.unlabelled()), study="new")
    study.check(data)
    assert data.options.study == "new"


def test_an_annotation_that_a_sidecar_names_is_no_dataset(study, write, tmp_path):
    path = write(study.in_rows())
    annotation = write([["id", "symbol"], *zip(study.genes, study.genes, strict=True)], "gpl.csv")
    write('annotation = "gpl.csv"', "data.csv.toml")
    assert annotation in companions(path)
    assert dataset_files(tmp_path) == [path]


def test_names_lose_only_known_extensions():
    files = ["GSE1.v2.csv.gz", "GSE1.v3.CSV", "a.b.parquet", "plain"]
    assert [dataset_name(Path(name)) for name in files] == ["GSE1.v2", "GSE1.v3", "a.b", "plain"]


def test_only_datasets_are_listed(study, write, tmp_path):
    datasets = [
        write(study.unlabelled(), "counts.tsv.gz", "\t"),
        write(study.in_rows(), "labelled_samples.csv"),
        write([row[:4] for row in study.in_rows()], "narrow.csv"),
        write("id,class\nq,x\nr,y\ns,x\nt,y\n", "no_features.csv"),
        write("not a table", "wrong.csv"),
    ]
    write('sheet = "named.txt"', "counts.tsv.gz.toml")
    write(study.sheet(), "who.csv")
    write(list(map(list, zip(*study.sheet(), strict=True))), "labels.tsv", "\t")
    for name in ("named.txt", "a.cls", ".hidden.csv", "~$a.xlsx", "a.csv.part", "README.txt"):
        write(study.in_rows(), name)
    (tmp_path / "folder.csv").mkdir()
    assert dataset_files(tmp_path) == datasets


@pytest.mark.parametrize("n_features", [1, 3, 40, 300, 600, 5000])
def test_matrices_that_share_their_sample_ids_are_all_datasets(study, write, tmp_path, n_features):
    def rows(width):
        header = ["sample", "class", *(f"g{at}" for at in range(width))]
        values = [0.1234567890123456] * width
        return [header, *([*pair, *values] for pair in zip(study.samples, study.y, strict=True))]

    datasets = [write(rows(50), "a.csv"), write(rows(n_features), "b.csv")]
    assert dataset_files(tmp_path) == datasets
