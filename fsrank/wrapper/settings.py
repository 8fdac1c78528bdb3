"""The choices in a search for key features."""

from dataclasses import dataclass
from typing import NamedTuple

from fsrank.errors import InputError

SEARCHES = ("forward", "random")


class Budget(NamedTuple):
    most_features: int | None
    """Those that Boruta's forests see."""
    iterations: int
    ranking_trees: int
    """In a forest that measures importance."""
    curve_trees: int
    """In a forest whose accuracy is one point of a curve."""


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    threshold: float = 0.9
    """The balanced accuracy, R² or concordance that a set of features should reach."""
    search: str = "forward"
    """`random` also tries randomly drawn combinations of the candidates."""
    paper_budget: bool = False
    """Up to 3,000 Boruta iterations, and 1,000 splits for `apparent` and `all_features`.

    No features are screened out, and forests keep their full size on any number of samples.
    """

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise InputError(f"The threshold is an accuracy from 0 to 1, not {self.threshold}.")
        if self.search not in SEARCHES:
            raise InputError(f"The search is {' or '.join(SEARCHES)}, not {self.search!r}.")

    def budget(self, n_samples: int, is_final: bool = False) -> Budget:
        """On many samples, each tree says more, and is judged on more, so fewer are needed.

        The final search, whose every decision is shown, gets more than each outer fold's.
        """
        if self.paper_budget:
            return Budget(None, 3000, 500, 100)
        effort = 3 if is_final else 1
        ranking, curve = max(30_000 // n_samples, 75), max(8000 // n_samples, 25)
        return Budget(1000 * effort, 99, min(ranking * effort, 500), min(curve * effort, 100))
