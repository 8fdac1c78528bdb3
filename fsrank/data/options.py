"""What a user says about a file: on the command line, to `read`, or in a sidecar."""

import csv
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

LISTS = ("classes", "drop", "covariates", "keep")
PATHS = ("sheet", "annotation")
CLASSES, CONTINUOUS, SURVIVAL = "classes", "continuous", "survival"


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
    time: str | None = None
    event: str | None = None
    """A column; or, to say which of its values mean the event, `column=value|value`."""
    outcome: str | None = None

    @property
    def event_column(self) -> str | None:
        return self.event and self.event.partition("=")[0].strip()

    @property
    def event_values(self) -> tuple[str, ...]:
        values = (self.event or "").partition("=")[2].split("|")
        return tuple(filter(None, map(str.strip, values)))

    @property
    def names_an_outcome(self) -> bool:
        return bool(self.label or self.time or self.event)

    @property
    def field_names(self) -> list[str]:
        """The columns or rows that are said to describe the samples."""
        named = (self.label, self.time, self.event_column, self.subject, self.batch)
        return [name for name in (*named, *self.covariates) if name and not is_none(name)]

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
