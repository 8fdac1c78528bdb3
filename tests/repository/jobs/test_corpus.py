import gzip
import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fsrank.errors import FsrankError
from fsrank.repository.jobs.corpus import corpus_checksums, download

CONTENTS = {"a.txt": b"1 2 3\n", "b.txt": b"4 5 6\n"}
CHECKSUMS = {name: hashlib.sha256(content).hexdigest() for name, content in CONTENTS.items()}


@pytest.fixture
def served(tmp_path):
    folder = tmp_path / "served"
    folder.mkdir()
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def url(served, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_only_missing_files_are_fetched(url, tmp_path):
    folder = tmp_path / "new" / "corpus"
    assert download(CHECKSUMS, url, folder) == ["a.txt", "b.txt"]
    (folder / "b.txt").unlink()
    assert download(CHECKSUMS, url, folder) == ["b.txt"]
    assert contents(folder) == CONTENTS


def test_a_file_with_the_wrong_checksum_is_not_kept(url, served, tmp_path):
    (served / "b.txt").write_bytes(b"4 5")
    with pytest.raises(FsrankError, match=r"b\.txt does not match its checksum"):
        download(CHECKSUMS, url, tmp_path / "corpus")
    assert contents(tmp_path / "corpus") == {"a.txt": CONTENTS["a.txt"]}


def test_a_failed_request_names_the_file(url, served, tmp_path):
    (served / "a.txt").unlink()
    with pytest.raises(FsrankError, match=r"Could not download .*a\.txt: 404"):
        download(CHECKSUMS, url, tmp_path / "corpus")


def test_a_source_that_is_no_url_is_refused(tmp_path):
    with pytest.raises(FsrankError, match="Could not download"):
        download(CHECKSUMS, "mirror", tmp_path)


def test_a_users_file_of_the_same_name_is_never_replaced(url, tmp_path):
    (tmp_path / "b.txt").write_text("mine")
    with pytest.raises(FsrankError, match=r"other content under the name b\.txt"):
        download(CHECKSUMS, url, tmp_path)
    assert (tmp_path / "b.txt").read_text() == "mine"


def test_the_command_fills_the_inbox_with_the_real_corpus(cli, shared, url, served, tmp_path):
    for path in (shared / "corpus" / "paper").iterdir():
        (served / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    result = cli("corpus", "--source", url, "--home", tmp_path / "lab", "--json")
    assert len(result.json["downloaded"]) == 59
    assert {path.name for path in (tmp_path / "lab" / "inbox").iterdir()} == set(corpus_checksums())
