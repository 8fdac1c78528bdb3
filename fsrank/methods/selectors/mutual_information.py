"""Mutual information between the class and a feature cut into bins of equal frequency."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank._runtime.lanes import LANES
from fsrank.methods.training import Training


def bin_count(n_samples: int, n_classes: int) -> int:
    """As many bins as leave about ten samples in each cell of the table, from 3 to 8."""
    return min(max(n_samples // (10 * n_classes), 3), 8)


def mutual_information(training: Training, _count: int) -> Floats:
    n_samples, sizes = len(training.y), training.class_sizes
    counts = np.arange(n_samples + 1.0)
    count_log_count = counts * np.log(np.maximum(counts, 1))
    table = np.zeros((LANES, bin_count(n_samples, len(sizes)), len(sizes)), np.int64)
    sums = np.zeros(training.X.shape[1])
    _sum_cells(training.average_ranks.X, training.y, count_log_count, table, sums)
    return (sums - count_log_count[sizes].sum() + count_log_count[-1]) / n_samples


@kernel
def _sum_cells(
    ranks: Floats, y: Integers, count_log_count: Floats, table: Integers, sums: Floats
) -> None:
    """For each feature, n log n over the cells of its table, less the same over its bins."""
    _, n_bins, n_classes = table.shape
    for start in range(0, len(sums), LANES):
        width = min(LANES, len(sums) - start)
        for sample in range(len(y)):
            for column in range(width):
                table[column, np.uint32(ranks[sample, start + column] * n_bins), y[sample]] += 1
        for column in range(width):
            for level in range(n_bins):
                in_bin = 0
                for label in range(n_classes):
                    in_bin += table[column, level, label]
                    sums[start + column] += count_log_count[table[column, level, label]]
                    table[column, level, label] = 0
                sums[start + column] -= count_log_count[in_bin]
