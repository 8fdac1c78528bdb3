"""Fit a signature: a small linear score, whose size and form are chosen by cross-validation."""

from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.kinds import MANY_FEATURES, Kind
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.splitters import inner_splitter, seed_for
from fsrank.models.signature_classes import Calibration, ClassTask
from fsrank.models.signature_numbers import NumericTask, Slope
from fsrank.models.signature_paths import Form, Path, Plan, fit_fold, raw_values
from fsrank.models.signature_score import LinearScore
from fsrank.models.signature_terms import rounded
from fsrank.preprocessing.depth import follows_strata, log_depths, totals

_SIZES = np.array([1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60])
_MOST_MARKERS = 30
_UNTESTED_SIZE = 10
_SAMPLES_FOR_ONE_REPEAT = 80
_NEGLIGIBLE_DEPTH = 0.25  # a standard deviation, in doublings
_MARKER_COST = 0.003  # in units of held-out loss
_FEW_SAMPLES = 50
_MOST_LUCK = 0.3
# A new batch may be shifted though the training batches are not. So plain values are charged this
# share of what the best signature gains over guessing.
_VALUES_COST = 0.25


def fit_signature(
    problem: Problem, max_features: int | None = None, seed: int = 0, threads: int | None = None
) -> tuple[LinearScore, Integers, Floats]:
    """The model, the columns that it takes, and its probabilities in the inner folds.

    Those are repeats by samples by classes. There are no repeats with too few subjects to split.
    """
    plan, stream = _plan(problem, max_features), seed_for(problem, "signature", seed)
    splitter = inner_splitter(problem, stream, _SAMPLES_FOR_ONE_REPEAT)
    held_out = cross_validate(problem, splitter, partial(fit_fold, plan), threads, refit=stream)
    scores = held_out.predictions
    form, size, calibration = _best(plan, scores)
    model, columns = _finished(problem, held_out.refitted[form], size, calibration)
    return model, columns, calibration.predict(scores[:, :, form, size])


def _plan(problem: Problem, max_features: int | None) -> Plan:
    n_features = problem.X.shape[1]
    must_travel = problem.cohorts is not None or problem.across_scales
    most = n_features if max_features is None else max_features
    if not (isinstance(most, int | np.integer) and most >= 1):
        raise InputError(f"max_features must be a whole number from 1 up, not {most!r}.")
    most = min(int(most), n_features)
    # Shares have lost their depth already.
    has_depth = problem.normalise and problem.kind is not Kind.COMPOSITIONS
    depths = log_depths(problem.X, problem.kind) if has_depth else None
    forms = _forms(problem, depths, must_travel) if most > 1 else (Form.VALUES,)
    sizes = np.unique(np.minimum(_SIZES, min(most, max(_MOST_MARKERS, 3 * problem.n_scores))))
    task = (
        NumericTask(problem.numeric, problem.batch_codes)
        if problem.numeric
        else ClassTask(problem.y, problem.weights, problem.n_classes)
    )
    return Plan(problem, task, forms, sizes, most, must_travel, depths, totals(problem.X))


def _forms(problem: Problem, depths: Floats | None, must_travel: bool) -> tuple[Form, ...]:
    """Those that the data allows. The first serves where there is nothing to test on."""
    has_depth = depths is not None and (
        problem.kind is Kind.COUNTS
        or depths.std() > _NEGLIGIBLE_DEPTH
        or follows_strata(depths, problem.strata)
    )
    needs_ratios = has_depth or problem.across_scales
    may_travel = must_travel and problem.normalise
    has_shares = problem.kind is Kind.COMPOSITIONS
    # Only a call between classes can outlast a stretch of the scale.
    is_profile = problem.kind is Kind.LOG and problem.X.shape[1] >= MANY_FEATURES
    is_profile &= problem.numeric is None
    if is_profile and problem.across_scales and problem.cohorts is None:
        return (Form.SCALE_FREE,)  # no fold of one cohort would show the need for it
    allowed = {
        Form.SCALE_FREE: may_travel and is_profile,
        Form.RATIOS: needs_ratios or (may_travel and not has_shares),
        Form.VALUES: not needs_ratios,
    }
    return tuple(form for form in Form if allowed[form])


def _best(plan: Plan, scores: Floats) -> tuple[int, int, Calibration | Slope]:
    """The places of the form and the size, from repeats by samples by forms by sizes by classes."""
    task, sizes = plan.task, plan.sizes
    if not len(scores):
        size = int(np.sum(sizes <= _UNTESTED_SIZE)) - 1
        return 0, size, task.untested_calibration(sizes[size])
    # Between batches, a shift of the held-out scores is the batch's own, and will not recur.
    calibrate = partial(task.calibration, recentre=not plan.must_travel)
    calibrations = [[calibrate(each) for each in form] for form in scores.transpose(2, 3, 0, 1, 4)]
    losses = np.array([[each.loss for each in form] for form in calibrations])
    gain = max(task.guessing_loss - losses.min(), 0)
    form_costs = _VALUES_COST * gain * np.array([[form is Form.VALUES] for form in plan.forms])
    costs = losses + form_costs + _size_costs(plan, losses.min())
    form, size = divmod(int(costs.argmin()), len(sizes))
    return form, size, calibrations[form][size]


def _size_costs(plan: Plan, least_loss: float) -> Floats:
    """Each marker has a price, but a short list must win by more than it could by luck.

    Luck counts most in a hard problem, and with few samples or only a few batches to test on.
    """
    luck = min(least_loss, _MOST_LUCK)
    if not plan.must_travel:
        luck *= min(_FEW_SAMPLES / len(plan.problem.X), 1)
    elif plan.problem.cohorts is None:
        luck = _MOST_LUCK
    return luck / np.sqrt(plan.sizes) + _MARKER_COST * plan.sizes


def _finished(
    problem: Problem, path: Path, size: int, calibration: Calibration | Slope
) -> tuple[LinearScore, Integers]:
    """Calibrated, and rounded so that the printed formula is the model itself."""
    weights, intercepts = calibration.coefficients(*path.fits[size])
    terms = path.terms.of_markers(np.arange(len(weights)))
    columns = np.r_[path.columns[: len(weights)], path.columns[path.terms.n_markers :]]
    short = rounded(weights, np.abs(weights).max(axis=1, keepdims=True))
    if intercepts.any():
        centre = terms(raw_values(problem, np.arange(len(problem.X)), columns)).mean(axis=0)
        intercepts = intercepts + centre @ (weights - short)
    intercepts = rounded(intercepts, np.array(calibration.resolution))
    return LinearScore(terms, short, intercepts), columns
