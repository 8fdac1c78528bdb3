from dataclasses import replace

import pytest
from repositories import QUICK, write, write_data, write_studies

from fsrank.synthetic import cohorts


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Two studies of one question, a copy and a bad file."""
    folder = tmp_path_factory.mktemp("corpus")
    a, b = cohorts((20, 20), n_features=12, n_planted=2, shift=3)
    write_studies(folder, [replace(a, name="a"), replace(b, name="b")])
    write_data(folder / "copy.csv", b)
    write(folder / "bad.csv", "gene,label\n1,x\n2,x\n")
    return folder


@pytest.fixture(scope="session")
def clean(corpus, tmp_path_factory, cli):
    """The repository that an undisturbed sync makes of the corpus."""
    home = tmp_path_factory.mktemp("clean")
    cli("sync", corpus, "--home", home, *QUICK)
    return home
