"""Random numbers for kernels, from a state that the caller owns, so that threads share none."""

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank._runtime.compiled import step
from fsrank._runtime.lanes import keep_loops_rolled


def random_state(rng: np.random.Generator) -> Integers:
    return rng.bit_generator.random_raw(1)


@step
def below(state: Integers, bound: int) -> int:
    """A uniform integer from 0 to `bound` - 1, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))  # type: ignore[return-value]


@step
def shuffle(state: Integers, values: Integers, count: int) -> None:
    """Shuffle the first `count` values."""
    keep_loops_rolled()
    for position in range(1, count):
        other = below(state, position + 1)
        values[position], values[other] = values[other], values[position]


@step
def shuffle_out_of_bag(state: Integers, draws: Integers, groups: Integers, out: Integers) -> int:
    """Put the samples whose group was never drawn in `out`, and return their number."""
    keep_loops_rolled()
    count = 0
    for sample in range(len(groups)):
        out[count] = sample
        count += draws[np.uint64(groups[sample])] == 0
    shuffle(state, out, count)
    return count
