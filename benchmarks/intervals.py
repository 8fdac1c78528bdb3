"""How often the nested figure's 90% interval holds the truth, and what shuffled labels give."""

from dataclasses import replace

import numpy as np
from corpus import argument_parser, problem_named

from fsrank._runtime.threads import parallel_map
from fsrank.analysis.performance import nested
from fsrank.api.analysis import ensemble_settings
from fsrank.data.problem import prepare
from fsrank.model_selection.metrics import balanced_accuracy
from fsrank.models.ensemble import fit_ensemble
from fsrank.synthetic import planted

SETTINGS = ensemble_settings(0, None, None)
FRESH = 2000


def trial(seed: int) -> tuple[bool, bool, bool, float]:
    """Whether the data was grouped, uneven and covered, and the interval's width."""
    rng = np.random.default_rng(seed)
    grouped, uneven, n_classes = seed % 2 == 1, seed % 4 >= 2, int(rng.choice([2, 2, 3]))
    n_subjects, shift = int(rng.integers(24, 61)), float(rng.choice([0, 0.6, 0.9, 1.2, 1.8]))
    imbalance = 3.0 if uneven else 1.0
    data = planted(
        n_subjects + FRESH,
        300,
        n_classes,
        12,
        shift,
        seed=seed,
        imbalance=imbalance,
        correlation=0.3,
    )
    assert data.y is not None
    names, counts = np.unique(data.y, return_counts=True)
    sizes = np.maximum(5, n_subjects * counts // counts.sum())
    known = np.concatenate(
        [np.flatnonzero(data.y == name)[:size] for name, size in zip(names, sizes, strict=True)]
    )
    rows = np.repeat(known, rng.integers(1, 4, len(known)) if grouped else 1)
    fresh = np.setdiff1d(np.arange(len(data.y)), known)
    X, X_fresh = (data.X[each] + rng.normal(0, 0.3, (len(each), 300)) for each in (rows, fresh))
    subjects = rows.astype(str).astype(object)
    problem = prepare(replace(data, X=X, obs=data.obs[rows]).with_role("subject", subjects))
    estimate = nested(problem, SETTINGS).estimate
    predicted = fit_ensemble(problem, SETTINGS).ensemble.probabilities(X_fresh).argmax(axis=1)
    truth = balanced_accuracy(np.searchsorted(names, data.y[fresh]), predicted)
    return grouped, uneven, estimate.low <= truth <= estimate.high, estimate.high - estimate.low


def main() -> None:
    problem = problem_named(argument_parser(__doc__).parse_args().shared, "dataset_colon_alon")
    shuffled = (
        replace(
            problem,
            outcome=problem.outcome.subset(np.random.default_rng(s).permutation(len(problem.y))),
        )
        for s in range(20)
    )
    figures = [nested(each, SETTINGS).estimate.balanced_accuracy for each in shuffled]
    error = np.std(figures, ddof=1) / np.sqrt(len(figures))
    print(f"Shuffled labels of a starter dataset, 20 times: {np.mean(figures):.3f} ± {error:.3f}")

    grouped, uneven, covered, widths = np.transpose(parallel_map(trial, range(200)))
    print(f"Covered: {covered.mean():.1%} of 200; mean width {widths.mean():.2f}")
    print(f"Grouped: {covered[grouped == 1].mean():.1%}; uneven: {covered[uneven == 1].mean():.1%}")


if __name__ == "__main__":
    main()
