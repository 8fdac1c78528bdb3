"""What a user says about a file: on the command line, to `read`, or in a sidecar."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class InputOptions:
    label: str | None = None
    sheet: Path | None = None
    subject: str | None = None
    batch: str | None = None
    classes: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    kind: str | None = None
    study: str | None = None
