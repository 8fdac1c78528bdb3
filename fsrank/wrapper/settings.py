"""The choices in a search for key features."""

from dataclasses import dataclass

from fsrank.errors import InputError

SEARCHES = ("forward", "random")


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    threshold: float = 0.9
    """The balanced accuracy, R² or concordance that a set of features should reach."""
    search: str = "forward"
    """`random` also tries randomly drawn combinations of the candidates."""
    paper_budget: bool = False
    """Up to 3,000 Boruta iterations, and 1,000 splits for `apparent` and `all_features`."""

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise InputError(f"The threshold is an accuracy from 0 to 1, not {self.threshold}.")
        if self.search not in SEARCHES:
            raise InputError(f"The search is {' or '.join(SEARCHES)}, not {self.search!r}.")
