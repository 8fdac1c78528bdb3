import pytest
from repositories import column, ingest, quick_request, rows, write, write_dataset

from fsrank.errors import InputError
from fsrank.repository.jobs import demo


def test_add_refuses_a_bad_file_at_once_and_takes_the_others(tmp_path, cli):
    write(tmp_path / "data" / "bad.csv", "")
    write_dataset(tmp_path / "data" / "good.csv")
    write(tmp_path / "data" / "good.csv.toml", 'study = "GSE1"')
    home = ("--home", tmp_path / "home")
    added = cli("add", *sorted((tmp_path / "data").iterdir()), *home, ok=False)
    assert "empty" in added.stderr
    assert added.stderr.count("Error") == 1
    assert cli("status", *home, "--json").json["waiting"] == ["good.csv"]
    assert "Removed good" in cli("remove", "good", *home).stdout
    assert list((tmp_path / "home" / "inbox").iterdir()) == []


def test_the_demo_makes_six_varied_datasets_in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("fsrank.repository.jobs.arrivals._QUIET_SECONDS", 0)
    home = tmp_path / "demo"
    assert demo.fill_inbox(demo.Repository(home)) == 6
    assert len(ingest(quick_request(home))) == 6
    assert rows(home, "FROM failures") == []
    assert len(column(home, "SELECT DISTINCT kind FROM datasets")) == 2
    with pytest.raises(InputError, match="folder of its own"):
        demo.fill_inbox(demo.Repository(tmp_path))
