"""What a user says about a file: on the command line, to `read`, or in a sidecar."""

import csv
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any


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
    covariates: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    annotation: Path | None = None
    layer: str | None = None
    normalise: bool | None = None

    @property
    def field_names(self) -> list[str]:
        """The columns or rows that are said to describe the samples."""
        return [name for name in (self.label, self.subject, self.batch) if name]

    def stated(self) -> dict[str, Any]:
        """The options that are set."""
        return {key: value for key, value in asdict(self).items() if value}


def split_names(text: str) -> list[str]:
    """Split at commas and line ends; a name that holds a comma stands in double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name for row in rows for cell in row if (name := cell.strip())]
