"""The selectors, by the names that tables show."""

from functools import partial
from importlib import import_module

from fsrank.methods.selectors.forest import full_forest
from fsrank.methods.selectors.ranking import Selector
from fsrank.methods.selectors.relieff import relieff

# A selector is the function of its name in the module of its name.
_NAMES = (
    "chi2",
    "fisher",
    "relieff",
    "forest",
    "moderated",
    "kruskal",
    "mutual_information",
    "mrmr",
    "elastic_net",
    "svm_rfe",
    "boruta",
    "agreement",
)

SELECTORS: dict[str, Selector | None] = {
    name: getattr(import_module(f"{__package__}.{name}"), name) for name in _NAMES
} | {"none": None}

WITHOUT_SHORTCUTS: dict[str, Selector | None] = SELECTORS | {
    "relieff": partial(relieff, exact=True),
    "forest": full_forest,
}
"""As published, however many samples there are."""
