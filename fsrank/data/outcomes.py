"""What is to be predicted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fsrank._runtime.arrays import Integers


@dataclass(frozen=True, eq=False)
class Classes:
    """`codes` has each sample's place in `names`."""

    codes: Integers
    names: list[str]

    @property
    def strata(self) -> Integers:
        """What each fold should have its share of."""
        return self.codes

    def subset(self, rows: Integers) -> Self:
        """Of some samples, with only the classes that those have."""
        present, codes = np.unique(self.codes[rows], return_inverse=True)
        return type(self)(codes, [self.names[code] for code in present])
