"""One model's predictions of samples that it never saw, and the figures that follow from them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask, Texts
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.numeric_assessment import NumericAssessment, NumericTarget
from fsrank.model_selection.numeric_scoring import numeric_scorer
from fsrank.model_selection.scoring import Estimate, Scorer

NEW_SUBJECTS, NEW_BATCH, VALIDATION = "new_subjects", "new_batch", "validation"
_TESTED = {"model": str, "tested_on": str}
_FIGURE = {"metric": str, "estimate": float, "low": float, "high": float}


@dataclass(frozen=True)
class Target:
    """The class to detect, the specificity to set its cutoff for, and how common it is."""

    classes: tuple[str, ...]
    positive: int
    specificity: float = 0.9
    prevalence: float | None = None
    metric: ClassVar[str] = "auc"
    """The one in which models are compared."""

    def __post_init__(self) -> None:
        for name, share in (("specificity", self.specificity), ("prevalence", self.prevalence)):
            if share is not None and not 0 < share < 1:
                raise InputError(f"The {name} is a share between 0 and 1, not {share}.")

    @property
    def name(self) -> str:
        return self.classes[self.positive]

    @property
    def priors(self) -> Floats:
        """The other classes share equally what the positive one leaves."""
        n_classes = len(self.classes)
        share = self.prevalence or 1 / n_classes
        return np.where(np.arange(n_classes) == self.positive, share, (1 - share) / (n_classes - 1))

    def in_population(self, probabilities: Floats) -> Floats:
        """From the probabilities for equally common classes."""
        if self.prevalence is None:
            return probabilities
        weighted = probabilities * self.priors
        return weighted / weighted.sum(axis=-1, keepdims=True)

    def calls(self, is_called: Mask) -> list[str]:
        """The class on each side of the cutoff."""
        other = self.classes[1 - self.positive] if len(self.classes) == 2 else f"not {self.name}"
        return [self.name if each else other for each in is_called]


@dataclass(frozen=True, eq=False)
class Assessment:
    model: str
    tested_on: str
    target: Target
    scorer: Scorer
    samples: list[str]
    probabilities: Floats
    """Repeats by samples by classes, for equally common classes."""
    is_called: Mask
    """Repeats by samples: whether the positive class was over its model's cutoff."""

    @cached_property
    def estimate(self) -> Estimate:
        return self.scorer.estimate(self.probabilities.argmax(axis=-1))

    @cached_property
    def figures(self) -> dict[str, Interval]:
        """By metric. Samples of one class alone have a recall, and nothing else."""
        share = Interval(self.estimate.balanced_accuracy, self.estimate.low, self.estimate.high)
        if len(self.estimate.recalls) == 1:
            return {"recall": share}
        probabilities = self.target.in_population(self.probabilities)
        return {
            "balanced_accuracy": share,
            "auc": self.scorer.auc(self.probabilities),
            "brier": self.scorer.brier(probabilities, self.target.priors),
        }

    @cached_property
    def at_cutoff(self) -> dict[str, Interval]:
        """A cutoff comes from training samples, so the specificity may miss its target."""
        is_member, weights = self.scorer.y == self.target.positive, self.scorer.weights
        sides = {"sensitivity": is_member, "specificity": ~is_member}
        figures = {
            name: self.scorer.share(self.is_called == is_member, weights * side)
            for name, side in sides.items()
            if side.any()
        }
        if (common := self.target.prevalence) and len(figures) == 2:
            # Both rise with either figure, so these bounds err on the wide side.
            found, cleared = (np.array(each) for each in figures.values())
            true, false = common * found, (1 - common) * (1 - cleared)
            right, missed = (1 - common) * cleared, common * (1 - found)
            figures["ppv"] = Interval(*(true / (true + false + 1e-300)).tolist())
            figures["npv"] = Interval(*(right / (right + missed + 1e-300)).tolist())
        return figures

    @property
    def calibration_slope(self) -> float:
        return self.scorer.calibration_slope(self.probabilities, self.target.positive)

    @property
    def rows(self) -> Floats:
        """Repeats by samples: the probabilities, and then the call at the cutoff."""
        return np.concatenate([self.probabilities, self.is_called[..., None]], axis=-1)

    def gain_over(self, base: Assessment) -> Interval:
        return self.scorer.auc_gain(self.probabilities, base.probabilities)

    def subset(self, rows: Mask) -> Assessment:
        samples = np.array(self.samples, object)[rows].tolist()
        predictions = self.probabilities[:, rows], self.is_called[:, rows]
        scorer = self.scorer.subset(rows)
        return Assessment(self.model, self.tested_on, self.target, scorer, samples, *predictions)

    def by_batch(self, batches: Texts) -> dict[str, Assessment]:
        return {name: self.subset(batches == name) for name in sorted(set(batches))}

    def predictions(self) -> pl.DataFrame:
        """A row for each repeat and sample. Every figure is computed from these rows."""
        n_repeats, names = len(self.probabilities), np.array(self.target.classes)
        flat = self.probabilities.reshape(-1, len(names))
        return pl.DataFrame(
            {
                "sample": self.samples * n_repeats,
                "repeat": np.repeat(np.arange(1, n_repeats + 1), len(self.samples)),
                "class": np.tile(names[self.scorer.y], n_repeats),
                "predicted": names[flat.argmax(axis=1)],
                "at_cutoff": self.target.calls(self.is_called.ravel()),
            }
            | {f"p_{n}": p for n, p in zip(names, self.target.in_population(flat).T, strict=True)}
        )


AnyTarget = Target | NumericTarget
AnyAssessment = Assessment | NumericAssessment


def assessment_of(
    problem: Problem, target: AnyTarget, model: str, tested_on: str, rows: Floats
) -> AnyAssessment:
    """From the held-out `rows` of all of a problem's samples."""
    if isinstance(target, Target):
        results = rows[..., :-1], rows[..., -1] > 0
        return Assessment(model, tested_on, target, Scorer.of(problem), problem.samples, *results)
    assert problem.numeric is not None
    scorer = numeric_scorer(problem.numeric, problem.groups, problem.batch_codes)
    return NumericAssessment(model, tested_on, target, scorer, problem.samples, rows)


def figure_table(
    figures: Iterable[tuple[AnyAssessment, dict[str, Interval]]],
) -> pl.DataFrame:
    rows = [
        (each.model, each.tested_on, metric, *interval)
        for each, by_metric in figures
        for metric, interval in by_metric.items()
    ]
    return pl.DataFrame(rows, schema=_TESTED | _FIGURE, orient="row")
