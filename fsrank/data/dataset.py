"""All that a file says: a matrix, what describes its samples and features, and their roles."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Texts
from fsrank._runtime.display import Displayed
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL, InputOptions


@dataclass(frozen=True)
class Roles:
    """The columns of `obs` that hold the outcome, the subject, the batch and the covariates.

    Attributes
    ----------
    label, subject, batch : str or None
        The name of the column, if there is one.
    covariates : tuple of str
        The columns that analyses allow for.
    cohort : str or None
        The column that says which file each sample came from, where several were merged.
    time, event : str or None
        The columns of a survival outcome, which takes the place of a label.
    event_values : tuple of str
        The values of `event` that mean that it happened.
    outcome : {"classes", "continuous", "survival"}
        The type of the outcome.

    Examples
    --------
    >>> from fsrank.synthetic import planted
    >>> roles = planted().roles
    >>> roles.label, roles.batch
    ('label', None)
    """

    label: str | None = None
    subject: str | None = None
    batch: str | None = None
    covariates: tuple[str, ...] = ()
    cohort: str | None = None
    time: str | None = None
    event: str | None = None
    event_values: tuple[str, ...] = ()
    outcome: str = CLASSES

    @property
    def outcome_columns(self) -> list[str]:
        return list(filter(None, (self.label, self.time, self.event)))

    def as_options(self) -> dict[str, Any]:
        """The input options that would give these roles again."""
        event = "=".join(filter(None, (self.event, "|".join(self.event_values))))
        options = vars(self) | {"event": event, "outcome": self.label and self.outcome}
        return {k: v for k, v in options.items() if v and k not in ("cohort", "event_values")}


@dataclass(frozen=True)
class Source:
    """How a file was understood.

    `left_out` gives the reason for each row or column that is no part of the matrix. If there are
    no labels, `candidates` has the class counts of the columns that could hold them, and
    `label_help` says what to do. `notes` are those that hold whichever column is the label.
    `groupings` are the columns of `obs` whose names do not rule out that they are subjects.
    """

    format: str = "arrays"
    samples_in: str = "rows"
    left_out: dict[str, str] = field(default_factory=dict)
    candidates: dict[str, dict[str, int]] = field(default_factory=dict)
    label_help: str = ""
    notes: tuple[str, ...] = ()
    groupings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class AnnotatedMatrix:
    """The first column of `obs` names the samples, and that of `var` the features."""

    X: Floats
    obs: pl.DataFrame
    var: pl.DataFrame
    roles: Roles = field(default_factory=Roles)
    name: str = "dataset"
    notes: tuple[str, ...] = ()
    censored: Integers | None = None
    """Like `X`: -1 where a missing value is known to be low, 1 where high, and otherwise 0."""

    def marked(self, rows: Integers | slice = slice(None)) -> Floats:
        """Rows of `X` as preprocessing takes them: a censored value is minus or plus infinity."""
        if isinstance(rows, np.ndarray) and np.array_equal(rows, np.arange(len(self.X))):
            rows = slice(None)  # which makes no copy
        if self.censored is None:
            return self.X[rows]
        sides = self.censored[rows]
        return np.where(sides == 0, self.X[rows], np.copysign(np.inf, sides))

    @cached_property
    def samples(self) -> list[str]:
        return self.obs.to_series().to_list()

    @cached_property
    def features(self) -> list[str]:
        return self.var.to_series().to_list()

    @cached_property
    def symbols(self) -> list[str | None] | None:
        return self.var["symbol"].to_list() if "symbol" in self.var.columns[1:] else None

    def named_features(self) -> pl.DataFrame:
        """A `feature` column, and a `symbol` column if there are symbols."""
        names = self.var.to_series().rename("feature").to_frame()
        return names if self.symbols is None else names.with_columns(self.var["symbol"])

    @cached_property
    def subjects(self) -> Texts | None:
        return self.texts(self.roles.subject)

    @cached_property
    def batches(self) -> Texts | None:
        return self.texts(self.roles.batch)

    @property
    def covariates(self) -> pl.DataFrame | None:
        return self.obs[list(self.roles.covariates)] if self.roles.covariates else None

    def texts(self, column: str | None) -> Texts | None:
        """A column of `obs` with a string for each sample, or None where it has none."""
        return None if column is None else self.obs[column].cast(pl.String).to_numpy()

    def __repr__(self) -> str:
        lines = [
            f"{type(self).__name__} {self.name!r}: {len(self.X):,} samples by "
            f"{self.X.shape[1]:,} features",
            f"obs: {', '.join(self.obs.columns[:20])}",
            f"var: {', '.join(self.var.columns[:20])}",
            *(f"{role}: {column}" for role, column in self.roles.as_options().items()),
        ]
        return "\n    ".join(lines)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(AnnotatedMatrix, Displayed):
    """A matrix with all that is known of its samples and features, and nothing imputed.

    `fsrank.read` makes one, and every analysis takes one in place of `X` and `y`.

    Attributes
    ----------
    X : numpy.ndarray
        Samples by features, with NaN where a value is missing.
    obs : polars.DataFrame
        A row for each sample. The first column has their names, which are also in `samples`.
    var : polars.DataFrame
        A row for each feature. The first column has their names, which are also in `features`.
    roles : Roles
        The names of the columns of `obs` that are the `label`, the `subject`, the `batch` and the
        `covariates`. Their values are in `y`, `subjects`, `batches` and `covariates`.
    y : numpy.ndarray or None
        Each sample's class as text, or its number. For survival it is a structured array with the
        fields `event` and `time`. Where the outcome is not known, it has None or NaN.
    notes : tuple of str
        Sentences about what was decided or noticed.

    Examples
    --------
    >>> from fsrank.synthetic import planted
    >>> data = planted(n_samples=20, n_features=50)
    >>> data.X.shape, data.obs.columns, data.roles.label
    ((20, 50), ['sample', 'label'], 'label')
    >>> data.to_anndata().shape
    (20, 50)
    """

    shown_tables = ("obs", "var")

    options: InputOptions = field(default_factory=InputOptions)
    source: Source = field(default_factory=Source)

    @cached_property
    def y(self) -> Any:
        roles = self.roles
        if roles.outcome == SURVIVAL:
            event, time = self.obs[str(roles.event)].cast(pl.String), self._numbers(roles.time)
            y = np.empty(len(time), [("event", bool), ("time", float)])
            y["event"] = event.is_in(list(roles.event_values)).fill_null(False).to_numpy()
            y["time"] = np.where(event.is_null().to_numpy(), np.nan, time)
            return y
        return self._numbers(roles.label) if roles.outcome == CONTINUOUS else self.labels

    @cached_property
    def labels(self) -> Texts | None:
        """`y`, if it holds classes."""
        return self.texts(self.roles.label) if self.roles.outcome == CLASSES else None

    def _numbers(self, column: Any) -> Floats:
        return self.obs[column].cast(pl.Float64).to_numpy()

    def with_role(self, role: str, values: Texts) -> Self:
        """With one more column of `obs`, which is the "label", the "subject" or the "batch"."""
        column = free_name(role, self.obs.columns)
        obs = self.obs.with_columns(text_column(column, values))
        return replace(self, obs=obs, roles=replace(self.roles, **{role: column}))  # type: ignore[arg-type]

    def to_anndata(self) -> Any:
        """A copy as an `anndata.AnnData`, with the roles in `uns["fsrank"]`."""
        import anndata

        roles = self.roles.as_options() | {"covariates": list(self.roles.covariates)}
        uns = {"fsrank": {role: column for role, column in roles.items() if column}}
        return anndata.AnnData(self.X.copy(), _pandas(self.obs), _pandas(self.var), uns)


def _pandas(frame: pl.DataFrame) -> Any:
    import pandas as pd

    names, *columns = frame.get_columns()
    values = {
        each.name: each.to_numpy() if each.dtype.is_numeric() else pd.Categorical(each.to_list())
        for each in columns
    }
    return pd.DataFrame(values, index=pd.Index(names.to_list(), dtype=object))


def text_column(name: str, values: Texts | list[str]) -> pl.Series:
    return pl.Series(name, list(values), dtype=pl.String)


def names_frame(title: str, names: list[str]) -> pl.DataFrame:
    """An `obs` or a `var` that holds nothing but the names."""
    return text_column(title, names).to_frame()


def free_name(name: str, taken: list[str]) -> str:
    """The name, numbered if it is taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    return free
