"""Text in UTF-8, UTF-16 or Windows-1252, as a stream of UTF-8."""

import codecs
import io
import re
from functools import lru_cache
from typing import IO, Any

_SAMPLE_BYTES = 1 << 15
_CHUNK_BYTES = 1 << 18
_WIDE = re.compile(rb"\xff\xfe|\xfe\xff|\0?([^\0]\0){2}")


class Utf8Stream(io.RawIOBase):
    """ASCII is the same in UTF-8 and Windows-1252, so it passes until another byte turns up."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.encoding: str | None = None
        self.decoder: codecs.IncrementalDecoder | None = None
        self.is_at_start = True
        self.pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        self.file.close()
        super().close()

    def readinto(self, buffer: Any) -> int:
        while not self.pending and (chunk := self.file.read(_CHUNK_BYTES)):
            self.pending = memoryview(self._as_utf8(chunk))
        if not self.pending and self.decoder:
            self.decoder.decode(b"", final=True)
        size = min(len(buffer), len(self.pending))
        buffer[:size], self.pending = self.pending[:size], self.pending[size:]
        return size

    def _as_utf8(self, chunk: bytes) -> bytes:
        is_wide, self.is_at_start = self.is_at_start and bool(_WIDE.match(chunk)), False
        if self.encoding is None and (is_wide or not chunk.isascii()):
            chunk += self.file.read(_SAMPLE_BYTES)
            self.encoding = _encoding_of(_sample(chunk, is_wide), is_wide)
            if self.encoding != "utf_8":
                self.decoder = codecs.getincrementaldecoder(self.encoding)(
                    "strict" if is_wide else "replace"
                )
        return self.decoder.decode(chunk).encode() if self.decoder else chunk


def _sample(chunk: bytes, is_wide: bool) -> bytes:
    """Whole characters, from the first that is not ASCII."""
    rest = chunk if is_wide else chunk.lstrip(bytes(range(128)))
    cut = re.match(rb"(?s)(?:..)*[\0-\x7f]{2}", rest[:_SAMPLE_BYTES])
    return cut[0] if cut and len(rest) > _SAMPLE_BYTES else rest


@lru_cache(maxsize=4)
def _encoding_of(sample: bytes, is_wide: bool) -> str:
    from charset_normalizer import from_bytes

    # A table is no prose, so no reading is turned down as messy, and valid UTF-8 is UTF-8.
    choices = ["utf_16", "utf_16_le", "utf_16_be"] if is_wide else ["utf_8", "cp1252"]
    matches = from_bytes(sample, cp_isolation=choices, threshold=100, preemptive_behaviour=False)
    # What is none of them passes as it is: a binary format, or text for the decoder to refuse.
    found = [match.encoding for match in matches]
    return "utf_8" if "utf_8" in found or not found else found[0]
