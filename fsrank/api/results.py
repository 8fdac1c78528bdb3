"""`fsrank.Analysis`: the result of `analyze`, with its report, its figures and its AnnData."""

import textwrap
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from fsrank._runtime.display import Displayed
from fsrank.analysis import study
from fsrank.data.dataset import Dataset, free_name
from fsrank.errors import InputError, listing
from fsrank.model_selection.assessment import NEW_SUBJECTS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from fsrank.report.values import Values


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(study.Analysis, Displayed):
    """All that `analyze` found.

    Each figure of the report is a method that returns a Matplotlib figure. It has the name of the
    figure's file: `plot_roc`, `plot_markers`, `plot_volcano` and so on. `figure_names` lists those
    that this analysis has, and `plot_feature(name)` draws any one feature.

    Attributes
    ----------
    verdict : {"signal", "no signal", "cannot tell"}
        `signal` is true for the first alone, and `headline` puts it in words.
    positive : str or None
        The class that sensitivities, cutoffs and effects are for.
    performance : polars.DataFrame
        A row for each `model`, `tested_on` and `metric`, with its `estimate`, `low` and `high`.
    at_cutoff : polars.DataFrame
        The same for sensitivity and specificity and, given a prevalence, the PPV and NPV.
    other_figures : polars.DataFrame
        The same for the mean absolute error, or for Uno's concordance and the AUC at a `time`.
    hazard_ratios : polars.DataFrame
        For survival: of the ensemble's held-out risks, alone and beside the covariates.
    by_batch : polars.DataFrame
        The same as `performance`, in each batch.
    added_value : Interval or None
        With covariates, the gain in AUC, concordance or R²: its `estimate`, `low` and `high`.
    signature : polars.DataFrame
        The signature's markers and normalisers. It is empty without signal.
    formula : str, dict or None
        The signature as an expression in `x["name"]`, or one for each of three or more classes.
    features : polars.DataFrame
        Every feature's `effect`, `low`, `high`, `p`, `fdr` and `selection_share`.
    model : SavedModel
        The ensemble and the signature, for `predict`.
    recommendation, evaluation, key_features : Ranking, Evaluation, KeyFeatures
        The pair to use (its `pick`), every pair's score as `evaluate` gives it, and the key
        features. Each is computed when it is first used.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> result = fsrank.analyze(planted(20, 30, n_planted=4, shift=4))
    >>> result.verdict, result.signature["role"][0]
    ('signal', 'marker')
    >>> result.plot_roc().savefig("roc.pdf")
    >>> "fdr" in result.to_anndata().var
    True
    """

    shown_tables = ("performance", "signature")

    def __repr__(self) -> str:
        from fsrank.report import wording

        lines = [wording.summary(self), *wording.main_answers(self).values()]
        wrapped = (textwrap.indent(textwrap.fill(line, 92), "    ") for line in lines)
        return "\n".join([f"Analysis of {self.problem.name}", *wrapped])

    def write(self, out: Path | str, force: bool = False) -> None:
        """Write the report, tables, figures and model, as `analyze` does when given `out`."""
        from fsrank.report.analysis import write_analysis

        write_analysis(self, Path(out), force)

    def to_anndata(self) -> Any:
        """The analysed samples, with held-out predictions in `obs` and effects in `var`."""
        from fsrank.report.outcomes import tables_for

        problem, predictions = self.problem, []
        for model, prefix in ((self.main_model, ""), (study.SIGNATURE, "signature_")):
            if assessment := self.assessments.get((model, NEW_SUBJECTS)):
                table = tables_for(self.target).held_out_predictions(assessment)
                table = table.drop("sample", "class", "observed", "time", "event", strict=False)
                predictions += [column.alias(prefix + column.name) for column in table]
        effects = self.features.drop("feature", "symbol", strict=False).get_columns()
        obs = _beside(problem.obs, predictions)
        var = _beside(problem.var, effects if self.features.height else [])
        data = Dataset(problem.X, obs, var, problem.roles).to_anndata()
        data.uns["fsrank"] |= {"verdict": self.verdict}
        data.uns["fsrank"] |= {"positive": self.positive} if self.positive else {}
        return data

    @property
    def figure_names(self) -> list[str]:
        from fsrank.report.figures import drawings

        return list(drawings(self, self._values))

    def plot_feature(self, name: str) -> Figure:
        """One feature's box plot, by its name or its symbol."""
        from fsrank.report import figures, style

        features, symbols = self.problem.features, self.problem.symbols or []
        if name not in features and name not in symbols:
            raise InputError(f"There is no feature {name!r}. The first are {listing(features, 4)}.")
        named = [each for each, symbol in zip(features, symbols, strict=False) if symbol == name]
        with style.styled():
            return figures.box_plots(self, self._values, [name] if name in features else named)

    def plot_samples(self) -> Figure:
        """The samples kept and left out."""
        return self._plot("samples")

    def plot_pca(self) -> Figure:
        """The first two principal components, by class."""
        return self._plot("pca")

    def plot_pca_by_batch(self) -> Figure:
        """The first two principal components, by batch."""
        return self._plot("pca_by_batch")

    def plot_forest(self) -> Figure:
        """The figures of each batch that was left out."""
        return self._plot("forest")

    def plot_roc(self) -> Figure:
        """Each model's ROC curve for the positive class."""
        return self._plot("roc")

    def plot_roc_by_class(self) -> Figure:
        """With three to eight classes, the ensemble's ROC curve for each."""
        return self._plot("roc_by_class")

    def plot_confusion(self) -> Figure:
        """The ensemble's calls, by true class."""
        return self._plot("confusion")

    def plot_calibration(self) -> Figure:
        """How often the positive class, or survival, occurred, against its predicted chance."""
        return self._plot("calibration")

    def plot_kaplan_meier(self) -> Figure:
        """Survival in the held-out risk groups, with the numbers at risk."""
        return self._plot("kaplan_meier")

    def plot_observed_and_predicted(self) -> Figure:
        """A continuous outcome, against its held-out predictions."""
        return self._plot("observed_and_predicted")

    def plot_decision_curve(self) -> Figure:
        """Each model's net benefit, against the probability at which one would act."""
        return self._plot("decision_curve")

    def plot_markers(self) -> Figure:
        """A box plot of each of the signature's markers."""
        return self._plot("markers")

    def plot_volcano(self) -> Figure:
        """Every feature's p-value, against its effect."""
        return self._plot("volcano")

    def plot_pair_heat_map(self) -> Figure:
        """The score of every pair of selector and classifier."""
        return self._plot("pair_heat_map")

    def plot_score_by_size(self) -> Figure:
        """Five pairs' scores, against the number of features."""
        return self._plot("score_by_size")

    def plot_importance(self) -> Figure:
        """Boruta's importances, against those of the shadows."""
        return self._plot("importance")

    def plot_accuracy_by_size(self) -> Figure:
        """The key features' apparent accuracy, against their number."""
        return self._plot("accuracy_by_size")

    def plot_key_feature_heat_map(self) -> Figure:
        """The key features in each sample."""
        return self._plot("key_feature_heat_map")

    def plot_validation_roc(self) -> Figure:
        """ROC curves in the validation cohort."""
        return self._plot("validation_roc")

    def plot_validation_calibration(self) -> Figure:
        """Calibration in the validation cohort."""
        return self._plot("validation_calibration")

    def plot_validation_kaplan_meier(self) -> Figure:
        """Survival in the validation cohort's risk groups."""
        return self._plot("validation_kaplan_meier")

    def plot_validation_observed_and_predicted(self) -> Figure:
        """The validation cohort's outcome, against its predictions."""
        return self._plot("validation_observed_and_predicted")

    def plot_validation_markers(self) -> Figure:
        """Each marker's effect in the training and the validation cohort."""
        return self._plot("validation_markers")

    def _plot(self, name: str) -> Figure:
        from fsrank.report import figures, style

        drawings = figures.drawings(self, self._values)
        if name not in drawings:
            raise InputError(
                f"This analysis, whose verdict is {self.verdict!r}, has no figure {name!r}. "
                f"It has {listing(drawings, 30)}."
            )
        with style.styled():
            return drawings[name]()

    @cached_property
    def _values(self) -> Values:
        from fsrank.report.values import Values

        return Values(self.problem)


def _beside(frame: pl.DataFrame, columns: list[pl.Series]) -> pl.DataFrame:
    """A user's own column keeps its name."""
    return frame.with_columns(each.alias(free_name(each.name, frame.columns)) for each in columns)
