def test_the_demo_finds_the_planted_genes_and_none_in_noise(tmp_path, cli):
    result = cli("demo", "--home", tmp_path / "demo", "--json").json
    datasets = {row["dataset"]: row for row in result["datasets"]}
    noise = datasets.pop("pure_noise")
    assert (noise["signal"], noise["key_genes"]) == (False, 0)
    assert len(datasets) == 5
    assert all(row["planted"] >= 1 and row["nested"] > 0.6 for row in datasets.values())
    assert {"probe", "network"} <= {row["metamodel"] for row in result["metamodels"]}
    from_the_rest = [row for row in result["transfers"] if row["trained_on"] == "the rest"]
    assert (len(result["transfers"]), len(from_the_rest)) == (9, 3)
    assert all(row["estimate"] > 0.8 for row in from_the_rest)
    strongest = {row["feature"] for row in result["pooled_effects"][:8]}
    assert strongest == {f"planted_{number}" for number in range(8)}

    assert "Try next" in cli("demo", "--home", tmp_path / "demo").stdout


def test_the_demo_keeps_out_of_a_folder_with_other_files(tmp_path, cli):
    (tmp_path / "mine.csv").touch()
    assert "folder of its own" in cli("demo", "--home", tmp_path, ok=False).stderr
    assert [file.name for file in tmp_path.iterdir()] == ["mine.csv"]
