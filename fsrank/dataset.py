"""A matrix as its file holds it: nothing dropped, nothing imputed."""

from dataclasses import dataclass, field

from fsrank.arrays import Floats, Texts
from fsrank.options import InputOptions


@dataclass(frozen=True)
class Source:
    """How a file was understood. `label`, `subject` and `batch` name its columns, rows or keys.

    `left_out` gives the reason for each row or column that is no part of the matrix. If there are
    no labels, `candidates` has the class counts of the columns that could hold them, and
    `label_help` says what to do.
    """

    format: str = "arrays"
    samples_in: str = "rows"
    label: str | None = None
    subject: str | None = None
    batch: str | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    candidates: dict[str, dict[str, int]] = field(default_factory=dict)
    label_help: str = ""


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` is samples by features, with NaN where a value is missing. It may be a strided view.

    `y`, `subjects` and `batches` hold a string for each sample, or None where it has none.
    `notes` are sentences about what was decided or noticed, which every command shows.
    """

    X: Floats
    y: Texts | None
    samples: list[str]
    features: list[str]
    name: str = "dataset"
    subjects: Texts | None = None
    batches: Texts | None = None
    options: InputOptions = field(default_factory=InputOptions)
    notes: tuple[str, ...] = ()
    source: Source = field(default_factory=Source)
