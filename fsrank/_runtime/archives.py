"""Arrays with a JSON header, as a NumPy archive. No pickle is written, and none is read."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np

DAMAGED = (EOFError, KeyError, ValueError, zipfile.BadZipFile, zlib.error)
"""What reading raises for a file that is cut short, or is no such archive."""


def write_archive(file: IO[bytes], header: Any, arrays: Mapping[str, Any], compress: bool) -> None:
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    save = np.savez_compressed if compress else np.savez
    save(file, allow_pickle=False, header=text, **arrays)


def read_archive(file: Path | IO[bytes]) -> tuple[Any, dict[str, Any]]:
    with np.load(file, allow_pickle=False) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays
