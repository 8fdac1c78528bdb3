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

    @property
    def field_names(self) -> list[str]:
        """The columns or rows that are said to describe the samples."""
        return [name for name in (self.label, self.subject, self.batch) if name]
