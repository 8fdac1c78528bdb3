"""A matrix as its file holds it: nothing dropped, nothing imputed."""

from dataclasses import dataclass, field

from fsrank.arrays import Floats, Texts
from fsrank.options import InputOptions


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` is samples by features, with NaN where a value is missing.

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
