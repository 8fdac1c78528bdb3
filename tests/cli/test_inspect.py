import os

import numpy as np


def table(tmp_path, header, rows):
    path = tmp_path / "study.csv"
    path.write_text("\n".join([header, *rows]) + "\n")
    return path


def test_inspect_reports_what_it_understood(cli, tmp_path):
    rows = [
        f"s{at},{'ab'[at % 2]},d{at // 2},{at * 1.5},{at / 3 if at else ''},7" for at in range(12)
    ]
    path = table(tmp_path, "id,group,donor,A,B,C", [*rows, "s12,,d9,1.25,2,7"])
    facts = cli("inspect", path, "--json").json
    assert (facts["n_samples"], facts["n_features"], facts["n_missing"]) == (13, 3, 1)
    assert (facts["classes"], facts["n_unlabelled"]) == ({"a": 6, "b": 6}, 1)
    assert (facts["orientation"], facts["subject"]) == ("samples in rows", "donor")
    assert (facts["n_constant_features"], facts["enough"]) == (1, True)
    assert list(facts["left_out"]) == ["id", "group", "donor"]
    assert any("s12" in note for note in facts["notes"])


def test_inspect_reads_a_file_that_is_too_small(cli, tmp_path):
    shown = cli("inspect", table(tmp_path, "id,class,A", ["p,[red]x,1.5", "q,y,2.5"])).stdout
    assert "[red]x (1), y (1)" in shown
    assert "Not ready to analyse" in shown


def test_inspect_shows_how_to_label_an_unlabelled_file(cli, tmp_path):
    shown = cli("inspect", table(tmp_path, "gene,Length,N1,T1", ["A,900,1,2", "B,80,3,4"])).stdout
    assert "samples in columns" in shown
    assert "Length: annotation" in shown
    assert "--sheet" in shown


def test_inspect_refuses_a_missing_file(cli, tmp_path):
    assert "no file" in cli("inspect", tmp_path / "absent.csv", ok=False).stderr


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path, cli):
    rows = [f"{'ab'[row % 2]},{row / 3},{row % 7 / 3}" for row in range(12)]
    (tmp_path / "a.csv").write_text("\n".join(["label,NF-\u03baB,TP53", *rows]), "utf-8")
    result = cli("inspect", tmp_path / "a.csv", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "NF-\\u03baB" in result.stdout


def test_inspect_shows_the_design_and_the_preprocessing(cli, tmp_path):
    X = np.random.default_rng(0).poisson(np.random.default_rng(1).lognormal(5, 1, (23, 200)))
    X = np.vstack([X, X[0] + 1])
    rows = [
        f"s{at},{'ab'[at % 23 % 2]},run{at // 15},{40 + at if at else ''},{','.join(map(str, x))}"
        for at, x in enumerate(X)
    ]
    path = table(tmp_path, f"id,group,run,age,{','.join(f'G{at}' for at in range(200))}", rows)
    facts = cli("inspect", path, "--covariates", "age", "--no-normalise", "--json").json
    assert facts["class_by_batch"] == {"run0": {"a": 8, "b": 7}, "run1": {"a": 5, "b": 4}}
    assert facts["covariates"] == {"age": "numbers from 41 to 63; 1 missing"}
    assert facts["replicates"] == [["s0", "s23"]]
    assert any("not normalised" in sentence for sentence in facts["preprocessing"])
    shown = cli("inspect", path).stdout
    assert all(text in shown for text in ("run1  5  4", "s0 + s23", "age: describes the samples"))
