"""The selectors and learners that suit each type of outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

from fsrank.data.options import CLASSES
from fsrank.methods.classifiers.model import Classifier
from fsrank.methods.classifiers.registry import AT_SCIKIT_LEARN_DEFAULTS, CLASSIFIERS
from fsrank.methods.regressors.registry import NUMERIC_SELECTORS, REGRESSORS
from fsrank.methods.selectors.ranking import Selector
from fsrank.methods.selectors.registry import SELECTORS, WITHOUT_SHORTCUTS


@dataclass(frozen=True)
class Methods:
    """What names stand for. A selector of None keeps every feature."""

    selectors: Mapping[str, Selector | None]
    classifiers: Mapping[str, Classifier]


METHODS = {
    CLASSES: Methods(SELECTORS, CLASSIFIERS),
    **{kind: Methods(selectors, REGRESSORS) for kind, selectors in NUMERIC_SELECTORS.items()},
}
PAPER_METHODS = Methods(WITHOUT_SHORTCUTS, AT_SCIKIT_LEARN_DEFAULTS)
