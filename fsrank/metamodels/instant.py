"""The instant model: ridge regressions from a dataset's landmarks to its pairs' scores.

Selector effects, classifier effects and interactions each have a regression of their own, from
the same part of the landmarks' grid. That leaves few enough weights for about 100 datasets.
"""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.metamodels.base import Metamodel, TrainingSet, Weights, fit_scaling, one_by_one, scaled
from fsrank.metamodels.effects import projections, structured
from fsrank.metamodels.metafeatures.landmarks import BALANCED, PLAIN, LandmarkGrid
from fsrank.metamodels.metafeatures.signal import SIGNAL_NAMES
from fsrank.metamodels.metafeatures.subsample import MOST_SAMPLES
from fsrank.metamodels.posterior import Prior
from fsrank.model_selection.protocols import Protocol

NAME = "instant"

_PENALTY = 40.0
# An input that is scaled up is penalised less. The landmarks have weight 1.
_INTERCEPT_WEIGHT = 5.0
_SIGNAL_WEIGHTS = (0.3, 0.3, 0.15)
"""For selector effects, classifier effects and interactions."""
_STAND_IN_SHARE = 0.5
"""Before anything is learned, a pair is expected to show this share of its landmark's lead."""
_FARTHEST_LEAD = 1.5  # in standard deviations of the landmarks
_LEAST_SPREAD = 0.005
# The regression of the errors' size is shrunk towards these.
_USUAL_ERROR, _USUAL_SPREAD, _USUAL_SAMPLING_ERROR, _USUAL_DOUBT = 0.015, 0.025, 0.05, 0.5
_DATASETS_FOR_HALF_TRUST = 30
"""With this many datasets, the residuals' own covariance counts as much as its structured form."""


def prior(weights: Weights, metafeatures: Floats) -> Prior:
    row = metafeatures[None]
    scale = np.exp(_scale_design(row) @ weights["scale"])[0]
    return Prior(
        mean=_predict(weights, row)[0],
        covariance=scale**2 * weights["covariance"],
        scale_doubt=float(weights["scale_doubt"]),
        level=level(metafeatures),
        sampling_error=_sampling_error(row).item(),
    )


def level(metafeatures: Floats) -> float:
    """The landmarks' mean Gmean."""
    return _landmarks(metafeatures[None])[0].item()


def traits(metafeatures: Floats) -> Floats:
    """For comparing datasets: the signal metafeatures, and the landmarks' mean and spread."""
    mean, _, spread = _landmarks(metafeatures)
    return np.hstack([metafeatures[:, : len(SIGNAL_NAMES)], mean, np.log(spread)])


def _grid(protocol: Protocol) -> LandmarkGrid:
    return BALANCED if protocol.balanced else PLAIN


def _inputs(protocol: Protocol) -> tuple[str, ...]:
    return (*SIGNAL_NAMES, *_grid(protocol).names)


def _fit(examples: TrainingSet) -> Weights:
    examples = examples.subset(np.isfinite(examples.metafeatures.sum(axis=1)))
    protocol, grid = examples.protocol, _grid(examples.protocol)
    scaling = fit_scaling(examples.metafeatures[:, : len(SIGNAL_NAMES)])
    design = _design(scaling, examples.metafeatures)
    targets = examples.scores - examples.scores.mean(axis=1, keepdims=True)
    # Each dataset counts about equally, however far apart its pairs lie.
    sizes = np.sqrt((design[:, :1] ** 2 + targets.var(axis=1, keepdims=True)) / 2)
    design, targets = design / sizes, targets / sizes

    parts = projections(len(protocol.selectors), len(protocol.classifiers))
    first, cells = design.shape[1] - len(grid.names), len(grid.selectors) * len(grid.classifiers)
    places = [first + grid.place_of(pair) for pair in protocol.pairs]
    coefficients = _STAND_IN_SHARE * np.eye(design.shape[1])[:, places] @ parts.sum(axis=0)
    targets -= design @ coefficients
    landmark_parts = projections(len(grid.selectors), len(grid.classifiers))
    residuals = np.zeros_like(targets)
    for part, landmark_part, weight in zip(parts, landmark_parts, _SIGNAL_WEIGHTS, strict=True):
        # The lens shows each regression its own part of the grid, and no other.
        lens = np.diag([_INTERCEPT_WEIGHT, *[weight] * len(SIGNAL_NAMES), *[1] * len(grid.names)])
        lens[first : first + cells, first : first + cells] = landmark_part
        fitted, left_out = _ridge(design @ lens, targets @ part, _PENALTY)
        coefficients += lens @ fitted
        residuals += left_out
    errors = _fit_errors(residuals * sizes, examples.metafeatures, parts)
    return scaling | errors | {"coefficients": coefficients}


def _fit_errors(residuals: Floats, metafeatures: Floats, parts: Floats) -> Weights:
    """How large a new dataset's errors will be, and how those of its pairs go together."""
    sizes = np.hypot(residuals.std(axis=1, keepdims=True), _LEAST_SPREAD / 5)
    scale, misses = _ridge(_scale_design(metafeatures), np.log(sizes / _USUAL_ERROR), 1.0)
    shapes = residuals / sizes
    covariance = (shapes.T @ shapes + parts.sum(axis=0)) / (len(shapes) + 1)
    trust = len(shapes) / (len(shapes) + _DATASETS_FOR_HALF_TRUST)
    covariance = trust * covariance + (1 - trust) * structured(covariance, parts)
    return {
        "scale": scale[:, 0],
        "scale_doubt": np.sqrt((np.sum(misses**2) + _USUAL_DOUBT**2) / (len(misses) + 1)),
        "covariance": _USUAL_ERROR**2 * covariance,
    }


def _ridge(design: Floats, targets: Floats, penalty: float) -> tuple[Floats, Floats]:
    """The coefficients, and each row's residual had it been left out of the fit."""
    solver = np.linalg.solve(design.T @ design + penalty * np.eye(design.shape[1]), design.T)
    coefficients = solver @ targets
    leverage = np.einsum("ij,ji->i", design, solver)[:, None]
    return coefficients, (targets - design @ coefficients) / (1 - leverage)


def _landmarks(metafeatures: Floats) -> tuple[Floats, Floats, Floats]:
    """The landmarks' mean, their differences from it, and the size of those differences."""
    landmarks = metafeatures[:, len(SIGNAL_NAMES) :]
    mean = landmarks.mean(axis=1, keepdims=True)
    return mean, landmarks - mean, landmarks.std(axis=1, keepdims=True) + _LEAST_SPREAD


def _design(scaling: Weights, metafeatures: Floats) -> Floats:
    """Where the landmarks lie close together so do the pairs, and every effect is small."""
    _, differences, spread = _landmarks(metafeatures)
    signal = scaled(scaling, metafeatures[:, : len(SIGNAL_NAMES)])
    leads = _FARTHEST_LEAD * np.tanh(differences / spread / _FARTHEST_LEAD)
    return spread * np.hstack([np.ones_like(spread), signal, leads])


def _scale_design(metafeatures: Floats) -> Floats:
    """The errors grow with the landmarks' spread and noise, each relative to its usual size."""
    spread, error = _landmarks(metafeatures)[2], _sampling_error(metafeatures, MOST_SAMPLES)
    relative = np.hstack([spread / _USUAL_SPREAD, error / _USUAL_SAMPLING_ERROR])
    return np.hstack([np.ones_like(spread), np.log(relative)])


def _sampling_error(metafeatures: Floats, most_samples: float = np.inf) -> Floats:
    """The standard error of an accuracy at the landmarks' mean, plus a third of a sample."""
    mean = _landmarks(metafeatures)[0]
    samples = np.exp(metafeatures[:, [SIGNAL_NAMES.index("log_samples")]]).clip(max=most_samples)
    return np.sqrt((mean * (1 - mean)).clip(min=0) / samples) + 1 / 3 / samples


def _predict(weights: Weights, metafeatures: Floats) -> Floats:
    return _design(weights, metafeatures) @ weights["coefficients"]


INSTANT = Metamodel(NAME, _inputs, one_by_one(_fit), _predict)
