"""What a longer grid of sizes, or more repeats, would add to the `standard` protocol."""

from dataclasses import replace
from itertools import chain

import numpy as np
from corpus import argument_parser, problems
from scipy.stats import spearmanr

from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import STANDARD

LONG_GRID = (1, 2, 5, 10, 20, 35, 50, 100, 200)
GRIDS = [(10, 50), (5, 10, 20, 50, 100), STANDARD.sizes, LONG_GRID]
REPEATS = 16


def main() -> None:
    shared = argument_parser(__doc__).parse_args().shared
    protocol = replace(STANDARD, sizes=LONG_GRID)
    curves = np.array(
        [
            score_pairs(problem, protocol, range(REPEATS)).curves["gmean"]
            for problem in chain(problems(shared, "paper", 5), problems(shared, "extra", 5))
        ]
    )
    first, second = np.split(curves, 2, axis=1)
    print(f"{len(curves)} datasets. Gmean, on other repeats, of each pair at its chosen size:")
    for grid in GRIDS:
        points = np.isin(LONG_GRID, grid)
        chosen = first.mean(axis=1)[..., points].argmax(axis=-1, keepdims=True)
        score = np.take_along_axis(second.mean(axis=1)[..., points], chosen, axis=-1)
        print(f"  sizes {grid}: {score.mean():.4f}")
    print("Agreement with 8 other repeats, and Gmean lost by taking the top pair:")
    points = np.isin(LONG_GRID, STANDARD.sizes)
    truth = second.mean(axis=1)[..., points].max(axis=-1)
    for repeats in (1, 2, 3, 5, 8):
        scores = first[:, :repeats].mean(axis=1)[..., points].max(axis=-1)
        agreement = np.nanmean([spearmanr(a, b)[0] for a, b in zip(scores, truth, strict=True)])
        lost = truth.max(axis=1) - truth[np.arange(len(truth)), scores.argmax(axis=1)]
        print(f"  {repeats} repeats: Spearman {agreement:.2f}, lost {lost.mean():.4f}")


if __name__ == "__main__":
    main()
