"""Tables for an outcome of classes: those of the folder, and those that the page shows."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Integers
from fsrank.analysis.study import Analysis
from fsrank.data.batches import class_counts
from fsrank.data.problem import Problem
from fsrank.model_selection.assessment import NEW_BATCH, NEW_SUBJECTS, Assessment
from fsrank.model_selection.metrics import confusion
from fsrank.report.assessed import assessed
from fsrank.report.page import Table, figure_table

NAMES = ("accuracy", "classes", "classes_by_batch", "confusion", "sensitivity", "at_cutoff")
_ACCURACY_OF = {NEW_SUBJECTS: "new subjects", NEW_BATCH: "a new batch"}


def frames(analysis: Analysis, main: Assessment | None) -> dict[str, pl.DataFrame]:
    problem = analysis.problem
    recalls = pl.Series(
        main.estimate.recalls if main else [None] * problem.n_classes, dtype=pl.Float64
    )
    found = {"classes": class_sizes(problem).with_columns(nested_recall=recalls)}
    if problem.cohorts is not None:
        batches, counts = _by_batch(problem)
        found["classes_by_batch"] = _by_class({"batch": batches}, "n_", problem.classes, counts)
    if main is None:
        return found
    classes = problem.classes
    return found | {
        "accuracy": _accuracy(analysis),
        "confusion": _by_class({"class": classes}, "called_", classes, confusion_counts(main)),
        "sensitivity": _sensitivity(main),
        "at_cutoff": analysis.at_cutoff,
    }


def class_sizes(problem: Problem) -> pl.DataFrame:
    members = (problem.y == label for label in range(problem.n_classes))
    subjects = [len(np.unique(problem.groups[each])) for each in members]
    sizes = {"class": problem.classes, "samples": np.bincount(problem.y), "subjects": subjects}
    return pl.DataFrame(sizes)


def held_out_predictions(assessment: Assessment) -> pl.DataFrame:
    """A row for each sample, with its mean probabilities over the rounds."""
    target, means = assessment.target, assessment.probabilities.mean(axis=0)
    names = np.array(target.classes)
    calls = {"class": names[assessment.scorer.y], "predicted": names[means.argmax(axis=1)]}
    table = _by_class({"sample": assessment.samples} | calls, "p_", target.classes, means)
    if target.prevalence is None:
        return table
    return table.with_columns(risk=target.in_population(means)[:, target.positive])


def rounds(assessment: Assessment) -> pl.DataFrame:
    """A row for each round and sample, with the probabilities for equally common classes."""
    return replace(assessment, target=replace(assessment.target, prevalence=None)).predictions()


def confusion_counts(assessment: Assessment) -> Integers:
    """The cross-tabulation of `held_out_predictions`."""
    predicted = assessment.probabilities.mean(axis=0).argmax(axis=1)
    return confusion(assessment.scorer.y, predicted, len(assessment.target.classes)).astype(int)


def page_tables(analysis: Analysis) -> dict[str, Table]:
    problem = analysis.problem
    found = {"outcome": Table(("Class", "Samples", "Subjects"), class_sizes(problem).rows())}
    if problem.cohorts is not None:
        rows = [
            (batch, *counts.tolist()) for batch, counts in zip(*_by_batch(problem), strict=True)
        ]
        found["classes_by_batch"] = Table(("Batch", *problem.classes), rows)
    if tested := assessed(analysis):
        recalls = (each.estimate.recalls for each in tested.values())
        found["recalls"] = Table(("Class", *tested), [*zip(problem.classes, *recalls, strict=True)])
        found["at_cutoff"] = figure_table("Model", {n: e.at_cutoff for n, e in tested.items()})
        found["misclassified"] = _misclassified(next(iter(tested.values())))
    if tested := assessed(analysis, NEW_BATCH):
        # Intervals of the pooled samples would ignore how much batches differ.
        estimates = {
            name: {metric: figure.estimate for metric, figure in each.at_cutoff.items()}
            for name, each in tested.items()
        }
        found["at_cutoff_in_new_batch"] = figure_table("Model", estimates)
    return found


def _misclassified(assessment: Assessment) -> Table:
    """The surest mistakes first."""
    means, y = assessment.probabilities.mean(axis=0), assessment.scorer.y
    called, names = means.argmax(axis=1), assessment.target.classes
    rows = [
        (assessment.samples[row], names[y[row]], names[called[row]], float(means[row].max()))
        for row in np.argsort(-means.max(axis=1), kind="stable")
        if called[row] != y[row]
    ]
    return Table(("Sample", "True class", "Predicted class", "Its probability"), rows)


def _by_batch(problem: Problem) -> tuple[list[str], Integers]:
    assert problem.cohorts is not None
    names, codes = np.unique(problem.cohorts.astype(str), return_inverse=True)
    return names.tolist(), class_counts(problem.y, codes)


def _by_class(first: dict, prefix: str, classes: Sequence[str], values: np.ndarray) -> pl.DataFrame:
    columns = zip(classes, values.T, strict=True)
    return pl.DataFrame(first | {prefix + name: column for name, column in columns})


def _accuracy(analysis: Analysis) -> pl.DataFrame:
    rows = []
    for tested_on, words in _ACCURACY_OF.items():
        if assessment := analysis.assessments.get((analysis.main_model, tested_on)):
            row = {"tested_on": words} | asdict(assessment.estimate)
            # For a new batch, this is the mean over the batches and its prediction interval.
            share = analysis.figures(analysis.main_model, tested_on).get("balanced_accuracy")
            rows.append(
                row | dict(zip(("balanced_accuracy", "low", "high"), share or (), strict=False))
            )
    return pl.DataFrame(rows).drop("recalls")


def _sensitivity(assessment: Assessment) -> pl.DataFrame:
    found, target = assessment.at_cutoff["sensitivity"], assessment.target
    return pl.DataFrame(
        {
            "positive": target.name,
            "target_specificity": target.specificity,
            "specificity": assessment.at_cutoff["specificity"].estimate,
            "sensitivity": found.estimate,
            "sensitivity_low": found.low,
            "sensitivity_high": found.high,
        }
    )
