"""The formats, and how each is recognised. A new one is a module and a line here."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.exports.catalogue import read_export, read_refined
from fsrank.io.exports.pages import TextPage
from fsrank.io.tables.table import Table
from fsrank.io.text import lines as text

# Each module has `read_table(path, options)`. The first whose pattern is found near the start of
# the file reads it: what a file holds counts, not what it is called.
BINARY_FORMATS = {
    "parquet": rb"\APAR1",
    "biom": rb"(?s)\APK\x03\x04.{26}[0-9a-f-]{36}/",
    "excel": rb"\A(PK\x03\x04|\xd0\xcf\x11\xe0)",
    "matlab": rb"\AMATLAB \d",
    "h5ad": rb"\A\x89HDF",
}
TEXT_FORMATS = {
    "geo": rb'(?im)^\s{0,9}"?!(series|sample)_',
    "gct": rb'(?m)^ *"?#1[.,][23]"?[ \t,;]*\n',
    "arff": rb"(?im)^[ \t]*@(relation|attribute)\s",
    "biom": rb'\A\s*\{\s*"\w+"\s*:',
    "spreadsheet": rb"",
}
_START_BYTES = 32_768
_UNSUPPORTED_BYTES = {
    rb"RD[XAB]\d|X\n\0": "is an R data file. Save the matrix from R with write.csv",
    rb"BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!": "is compressed, but not gzip. Unpack it",
    rb"(?s).{257}ustar": "is a tar archive. Unpack it, and give the matrix inside",
    rb"%PDF": "is a PDF, which is not a supported format. Save the table as CSV",
}
_UNSUPPORTED_TEXT = {
    rb"version https://git-lfs": "is a Git LFS pointer. Fetch its data with `git lfs pull`",
    rb"(?i)\s*<(!doctype|html|\?xml)": "is a web page or XML, not a table. Download it again",
    rb"%%MatrixMarket": "is a Matrix Market file. Save it with its names as .h5ad or CSV",
    rb"(?s)(?!.*\^DATASET)\^(DATABASE|SERIES|PLATFORM|SAMPLE)": (
        "is a GEO SOFT file of a series or platform. Use the series matrix file instead"
    ),
    rb"[^\0]*\0": "is not in a supported format, nor text. Save the table as CSV",
}


def format_of(path: Path) -> str:
    if path.is_dir():
        raise InputError("This is a folder. Give one file in it.")
    with text.open_bytes(path) as file:
        start = file.read(_START_BYTES)
    if found := _first_match(BINARY_FORMATS, start):
        if text.is_gzipped(path):
            raise InputError("Only text can be read gzipped. Unpack this file with gunzip.")
        return "biom" if found == "h5ad" and _module("biom").is_biom(path) else found
    _refuse(_UNSUPPORTED_BYTES, start)
    start = text.start_of(path, _START_BYTES).encode()
    _refuse(_UNSUPPORTED_TEXT, start)
    return _first_match(TEXT_FORMATS, start)


def _first_match(formats: dict[str, bytes], start: bytes) -> str:
    return next((name for name, pattern in formats.items() if re.search(pattern, start)), "")


def _refuse(causes: dict[bytes, str], start: bytes) -> None:
    for pattern, cause in causes.items():
        if re.match(pattern, start):
            raise InputError(f"The file {cause}.")


def _module(format: str) -> ModuleType:
    return import_module(f"{__package__}.{format}")


def read_table(path: Path, options: InputOptions) -> Table:
    format = format_of(path)
    page = TextPage(path) if format == "spreadsheet" else None
    if page and (table := read_export(page, options)):
        return table
    return read_refined(partial(_module(format).read_table, path), page, options)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong with a file ends as one message that names it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20].decode(errors="replace")
        raise InputError(
            f"{path.name} is not UTF-8 text (near {near!r}). "
            "Save it as UTF-8 (in Excel: CSV UTF-8)."
        ) from None
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path.name} is damaged or cut short ({error}). Get it again.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(
            f"{path.name} is too large for the memory at hand: a cell takes 8 bytes. "
            "Use fewer samples or features, or a larger machine."
        ) from None


@contextmanager
def library_errors(format: str) -> Iterator[None]:
    """A library meets a damaged file with errors of many types, and one in Rust with a panic."""
    try:
        yield
    except InputError, MemoryError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise InputError(
            f"The file cannot be read as {format} ({cause}). If it is damaged or cut short, get "
            "it again; else save the table as CSV."
        ) from error
