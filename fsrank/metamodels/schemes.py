"""Which datasets are held out together when metamodels are evaluated. A study is never split."""

import numpy as np

from fsrank._runtime.arrays import Integers, Mask

LEAVE_ONE_OUT = "leave_one_out"
TEN_FOLD = "ten_fold"

MOST_LEFT_OUT_SINGLY = 100
"""Past this many studies, leave-one-out uses `GROUPED_FOLDS` folds, so that its cost is linear."""
GROUPED_FOLDS = 20
FEWEST_FOR_TEN_FOLD = 20
"""Below this many studies, most tenths are one study, which would repeat leave-one-out."""


def held_out_rounds(
    studies: Integers, evaluated: int, ten_fold: bool = True
) -> tuple[list[Mask], dict[str, Integers]]:
    """The datasets that each fold holds out; and for each scheme, rounds by datasets, their fold.

    Each round holds out each of the first `evaluated` datasets once.
    """
    distinct, study_of = np.unique(studies[:evaluated], return_inverse=True)
    count = len(distinct)
    plans = {LEAVE_ONE_OUT: [count if count <= MOST_LEFT_OUT_SINGLY else GROUPED_FOLDS]}
    if ten_fold and count >= FEWEST_FOR_TEN_FOLD:
        plans[TEN_FOLD] = [10] * 10
    generator = np.random.default_rng(0)
    held_out: list[Mask] = []
    schemes: dict[str, Integers] = {}
    for scheme, plan in plans.items():
        rounds = []
        for folds in plan:
            dealt = generator.permutation(count) % folds
            rounds.append(len(held_out) + dealt[study_of])
            held_out += [np.isin(studies, distinct[dealt == fold]) for fold in range(folds)]
        schemes[scheme] = np.array(rounds)
    return held_out, schemes
