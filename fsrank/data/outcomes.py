"""What is to be predicted."""

import re
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.numeric_outcomes import Numeric
from fsrank.data.options import CLASSES
from fsrank.errors import look_up

_CONTROL = re.compile(
    r"\b(controls?|ctr?ls?|con|hc|hv|nc|normals?|norm|healthy|well|benign|neg(ative)?|wt"
    r"|wild ?type|sham|mock|vehicle|dmso|pbs|saline|placebo|baseline|reference|naive|adjacent"
    r"|untreated|unaffected|uninfected|unexposed|absent|false|never|alive|censored)\b"
    r"|^(0|-1|n|he|nl|bn|cn|pre|before)$"
)
_NEGATION = re.compile(r"\b(no|not|none|without|free|nr)\b|\bnon|[-\u2212]$")
_NEGATING_PREFIXES = ("un", "in", "a", "no", "not", "n")


@dataclass(frozen=True, eq=False)
class Classes:
    """`codes` has each sample's place in `names`."""

    codes: Integers
    names: list[str]
    kind: ClassVar[str] = CLASSES

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.names, np.bincount(self.codes).tolist(), strict=True))

    @property
    def summary(self) -> str:
        return f"{len(self.codes):,} samples in {len(self.names)} classes"

    @property
    def strata(self) -> Integers:
        """What each fold should have its share of."""
        return self.codes

    @property
    def indicators(self) -> Floats:
        """Samples by classes: the numbers that a linear model would explain."""
        return np.eye(len(self.names))[self.codes]

    def subset(self, rows: Integers) -> Self:
        """Of some samples, with only the classes that those have."""
        present, codes = np.unique(self.codes[rows], return_inverse=True)
        return type(self)(codes, [self.names[code] for code in present])

    def positive(self, name: str | None = None) -> int:
        """The class named; or else the smallest whose name is no control's and no negation."""
        if name in self.names:
            return self.names.index(name)
        if name is not None:
            return look_up({each.lower(): i for i, each in enumerate(self.names)}, name, "class")
        return int(np.lexsort((np.bincount(self.codes), np.array(control_likeness(self.names))))[0])


Outcome = Classes | Numeric


def control_likeness(names: list[str]) -> list[int]:
    """2 for the name of a control, 1 for a negation, as "NonInfected" is, and otherwise 0."""
    spaced = [re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", name).lower().strip() for name in names]
    letters = [re.sub(r"\W", "", name) for name in spaced]
    negated = {prefix + name for name in letters for prefix in _NEGATING_PREFIXES if name}
    return [
        2 if _CONTROL.search(name) else int(bool(_NEGATION.search(name)) or bare in negated)
        for name, bare in zip(spaced, letters, strict=True)
    ]
