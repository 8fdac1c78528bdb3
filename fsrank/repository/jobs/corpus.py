"""Download the microarray datasets of Aduviri, Matos and Villanueva."""

from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from fsrank._runtime.threads import Progress
from fsrank.errors import FsrankError, listing

SOURCE = (
    "https://raw.githubusercontent.com/Howl24/fs-ranking-prediction/"
    "8570d2c77d1eff9962fda9e8a7ebf48f8a343c84/datasets/MicroarrayData"
)


def corpus_checksums() -> dict[str, str]:
    """Each file's SHA-256, by its name."""
    lines = (files("fsrank.metamodels") / "data" / "corpus.sha256").read_text().splitlines()
    return {name: checksum for checksum, name in map(str.split, lines)}


def download(
    checksums: dict[str, str], source: str, folder: Path, progress: Progress | None = None
) -> list[str]:
    """Fetch the files that `folder` lacks, and name them. A file appears only whole and checked."""
    missing = [name for name in checksums if not (folder / name).exists()]
    if others := [
        name
        for name, checksum in checksums.items()
        if name not in missing and pooch.file_hash(str(folder / name)) != checksum
    ]:
        raise FsrankError(
            f"{folder} holds other content under the name {listing(others)}. "
            "Move it away, or download to another folder."
        )
    folder.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("WARNING")
    # Hidden, so that a sync of the folder passes over what is still arriving.
    with TemporaryDirectory(prefix=".download-", dir=folder) as staging:
        for done, name in enumerate(missing, 1):
            url = f"{source.rstrip('/')}/{name}"
            _fetch(url, checksums[name], staging).replace(folder / name)
            if progress:
                progress(done, len(missing))
    return missing


def _fetch(url: str, checksum: str, staging: str) -> Path:
    try:
        return Path(pooch.retrieve(url, checksum, path=staging, downloader=pooch.HTTPDownloader()))
    except OSError as error:
        raise FsrankError(
            f"Could not download {url}: {error}. Check the connection and run the command again; "
            "it keeps the files that arrived."
        ) from error
    except ValueError as error:
        raise FsrankError(
            f"{url} does not match its checksum, so it was not kept. Run the command again, or "
            "give another --source."
        ) from error
