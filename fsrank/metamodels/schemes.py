"""Which datasets are held out together when metamodels are evaluated. A study is never split."""

import numpy as np

from fsrank.arrays import Integers, Mask

LEAVE_ONE_OUT = "leave_one_out"
TEN_FOLD = "ten_fold"

MOST_FOLDS = 100
"""Past this many studies, leave-one-out holds out several at a time, so that its cost is linear."""
FEWEST_FOR_TEN_FOLD = 20
"""Below this many studies, most tenths are one study, which would repeat leave-one-out."""


def held_out_rounds(studies: Integers, evaluated: int) -> dict[str, list[list[Mask]]]:
    """For each scheme, rounds of folds. Each round holds out the first `evaluated` rows once."""
    distinct = np.unique(studies[:evaluated])
    generator = np.random.default_rng(0)

    def folds(count: int) -> list[Mask]:
        shuffled = generator.permutation(distinct)
        return [np.isin(studies, shuffled[start::count]) for start in range(count)]

    rounds = {LEAVE_ONE_OUT: [folds(min(len(distinct), MOST_FOLDS))]}
    if len(distinct) >= FEWEST_FOR_TEN_FOLD:
        rounds[TEN_FOLD] = [folds(10) for _ in range(10)]
    return rounds
