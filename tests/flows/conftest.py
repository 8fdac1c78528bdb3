import pytest
from repositories import QUICK, write, write_dataset


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Two datasets, a copy and a bad file."""
    folder = tmp_path_factory.mktemp("corpus")
    for name, seed in {"a": 0, "b": 1, "copy": 1}.items():
        write_dataset(folder / f"{name}.csv", seed, shift=3)
    write(folder / "bad.csv", "gene,label\n1,x\n2,x\n")
    return folder


@pytest.fixture(scope="session")
def clean(corpus, tmp_path_factory, cli):
    """The repository that an undisturbed sync makes of the corpus."""
    home = tmp_path_factory.mktemp("clean")
    cli("sync", corpus, "--home", home, *QUICK)
    return home
