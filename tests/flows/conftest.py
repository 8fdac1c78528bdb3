from dataclasses import replace

import pytest
from repositories import every_step, quick_request, write, write_data, write_studies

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
def clean(corpus, tmp_path_factory):
    """The repository that the steps make of the corpus, undisturbed and with no Prefect."""
    request = quick_request(tmp_path_factory.mktemp("clean"), folder=corpus)
    every_step(request)
    return request.home
