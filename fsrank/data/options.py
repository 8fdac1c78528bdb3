"""What a user says about a file: on the command line, to `read`, or in a sidecar."""

import csv
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

LISTS = ("classes", "drop", "covariates", "keep")
PATHS = ("sheet", "annotation")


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
    cls: str | None = None
    question: str | None = None

    @property
    def field_names(self) -> list[str]:
        """The columns or rows that are said to describe the samples."""
        named = (self.label, self.subject, self.batch, *self.covariates)
        return [name for name in named if name and not is_none(name)]

    def stated(self) -> dict[str, Any]:
        """The options that are set."""
        return {key: value for key, value in asdict(self).items() if value or value is False}


def is_none(name: str | None) -> bool:
    """Whether a user said that no column has a role, so that none is to be looked for."""
    return name is not None and name.strip().lower() == "none"


def split_names(text: str) -> list[str]:
    """Split at commas and line ends; a name that holds a comma stands in double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name for row in rows for cell in row if (name := cell.strip())]
