"""A text file, plain or gzipped, as lines or as blocks of lines."""

import gzip
import io
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

import numpy as np
from charset_normalizer import from_bytes

from fsrank.io.limits import MOST_LINE_BYTES, check_line, check_size, check_text_size

# Large enough to hide the cost of a call to Polars, and small beside a large matrix.
BLOCK_SIZE = 1 << 21
_HEAD_LINES = 200
_HEAD_SIZE = 1 << 16
_LINES_IN_A_CELL = 50
_SAMPLE_SIZE, _MOST_SAMPLES = 1 << 15, 500


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else path.open("rb")


def open_text(path: Path) -> IO[str]:
    return io.TextIOWrapper(open_bytes(path), _file_encoding(path, path.stat().st_ctime_ns))


def start_of(path: Path, size: int) -> str:
    """Roughly: the cut may fall within a character."""
    with open_bytes(path) as file:
        start = file.read(size)
    return io.TextIOWrapper(io.BytesIO(start), _encoding(start), "replace").read()


@lru_cache
def _file_encoding(path: Path, _changed: int) -> str:
    with open_bytes(path) as file:
        # ASCII is the same in UTF-8 and Windows-1252, so the sample is taken where that ends.
        chunks = islice(iter(partial(file.read, _SAMPLE_SIZE), b""), _MOST_SAMPLES)
        first = next(chunks, b"")
        sample = next((each for each in chain([first], chunks) if not each.isascii()), first)
        sample += b"" if sample.isascii() else file.readline(BLOCK_SIZE)
    return _encoding(sample + b" " * (len(sample) % 2))


def _encoding(sample: bytes) -> str:
    is_wide = 10 * sample.count(0) > len(sample)
    choices = ["utf_16", "utf_16_le", "utf_16_be"] if is_wide else ["utf_8", "cp1252"]
    # A table is no prose: no reading is too messy, and valid UTF-8 wins whatever its language.
    matches = from_bytes(sample, cp_isolation=choices, threshold=100, preemptive_behaviour=False)
    found = [match.encoding for match in matches]
    return found[0] if found and "utf_8" not in found else "utf_8_sig"


def lines(path: Path) -> Iterator[str]:
    """Each line with its line end, for the parts of a file that are not its matrix."""
    size = 0
    with open_text(path) as text:
        for count, line in enumerate(iter(partial(text.readline, MOST_LINE_BYTES + 1), "")):
            size += len(line)
            check_line(len(line))
            check_size(count, 1)
            check_text_size(size, n_cells=0)
            yield line if line.endswith("\n") else line + "\n"


def head(path: Path, start: int = 0) -> list[str]:
    """Enough lines from `start` on to show how a table is written."""
    found: list[str] = []
    size = n_filled = 0
    for line in islice(lines(path), start, None):
        found.append(line)
        size += len(line)
        n_filled += bool(line.strip(" \t\n,;"))
        if n_filled == _HEAD_LINES or len(found) == 50 * _HEAD_LINES:
            break
        if size > _HEAD_SIZE and _ends_in_rows(found):
            break
    return found


def _ends_in_rows(found: list[str]) -> bool:
    """Whether there are three long lines, so that the last is neither a title nor the header."""
    recent = found[-8:]
    long_enough = max(map(len, recent)) // 100
    return sum(len(line.strip(" \t\n,;")) > long_enough for line in recent) >= 3


def count_lines(path: Path, width: int, may_be_long: bool = False) -> int:
    """At least the number of lines. A file past the limits is refused before any is parsed."""
    n_lines, size, line_size = 1, 0, 0
    with open_bytes(path) as file:
        while chunk := file.read(BLOCK_SIZE):
            found = count_byte(chunk, "\n")
            if b"\r" in chunk:
                data = np.frombuffer(chunk.replace(b"\0", b"") + b" ", np.uint8)
                found += int(np.count_nonzero((data[:-1] == 13) & (data[1:] != 10)))
            n_lines += found
            size += len(chunk)
            line_size = 0 if found else line_size + len(chunk)
            check_line(line_size)
            check_size(n_lines, width, may_be_long=may_be_long)
            check_text_size(size, n_lines * width)
    return n_lines


def count_byte(data: bytes, character: str) -> int:
    """Ten times as fast as `bytes.count`, and it lets other threads run."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def blocks(path: Path, start: int, quote: str) -> Iterator[bytes]:
    """Whole lines from `start` on, as UTF-8. No block ends inside a quoted cell."""
    with open_text(path) as text:
        for _ in range(start):
            text.readline()
        while block := text.read(BLOCK_SIZE):
            data = (block + text.readline()).encode()
            if quote in block and count_byte(data, quote) % 2:
                for line in islice(text, _LINES_IN_A_CELL):
                    data += line.encode()
                    if line.count(quote) % 2:
                        break
            yield data if data.endswith(b"\n") else data + b"\n"
