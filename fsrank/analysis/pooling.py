"""Each feature's effect over several studies of one question, by a random-effects model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import false_discovery_rates, ratio
from fsrank._runtime.threads import Progress
from fsrank.analysis.effects import feature_effects
from fsrank.analysis.signal import CANNOT_TELL, signal_test
from fsrank.data.cohorts import by_symbol, merged
from fsrank.data.dataset import Dataset, names_frame, text_column
from fsrank.data.kinds import kind_of
from fsrank.data.matching import match_features
from fsrank.data.options import CLASSES
from fsrank.data.outcomes import Classes
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError, listing
from fsrank.model_selection.intervals import LEVEL


@dataclass(frozen=True)
class Pool:
    included: list[bool]
    """By study. One with no signal counts, since leaving it out would inflate every effect."""
    positive: str | None
    effects: pl.DataFrame | None
    """None where fewer than two studies count."""


def pool(studies: Sequence[Dataset], threads: int | None, progress: Progress | None) -> Pool:
    """Refuse studies that cannot be compared, and pool the others' standardised effects."""
    problems = [prepare(data) for data in studies]
    _check_classes(problems)
    studies = comparable(studies)
    merged(
        studies
    )  # it refuses studies that share samples or too few features, or differ in outcome
    included = [signal_test(each, threads=threads).verdict != CANNOT_TELL for each in problems]
    kept = [data for data, counts in zip(studies, included, strict=True) if counts]
    if len(kept) < 2:
        return Pool(included, None, None)
    positive, tables = _positive(problems), list[pl.DataFrame]()
    for done, data in enumerate(kept, start=1):
        problem = prepare(_by_gene(data))
        place = 0 if problem.numeric else problem.class_outcome.positive(positive)
        table = feature_effects(problem, place, threads)
        tables.append(table.drop_nulls("standardised").with_columns(dataset=pl.lit(data.name)))
        if progress:
            progress(done, len(kept))
    return Pool(included, positive, _pooled(_spelled_alike(tables)))


def comparable(studies: Sequence[Dataset]) -> list[Dataset]:
    """Each with only the classes that it can be analysed on, and any symbols that another knows."""
    known = {
        feature: symbol
        for data in studies
        for feature, symbol in zip(data.features, data.symbols or (), strict=False)
        if symbol
    }
    found = []
    for data in studies:
        var, symbols = data.var, [known.get(feature) for feature in data.features]
        if data.symbols is None and any(symbols):
            var = var.with_columns(text_column("symbol", np.array(symbols, object)))
        classes = prepare(data).classes if data.roles.outcome == CLASSES else ()
        options = replace(data.options, classes=tuple(classes))
        found.append(replace(data, var=var, options=options))
    return found


def random_effects(effects: Floats, errors: Floats) -> dict[str, Floats]:
    """DerSimonian and Laird's estimate. Both arrays are studies by features, with NaN for a gap."""
    from scipy.special import ndtr, ndtri

    is_known = ~np.isnan(effects)
    effects, variances = np.nan_to_num(effects), np.where(is_known, errors**2, np.inf)
    weights = 1 / variances
    total = weights.sum(axis=0)
    fixed = np.sum(weights * effects, axis=0) / total
    q = np.sum(weights * (effects - fixed) ** 2, axis=0)
    excess = np.maximum(q - (is_known.sum(axis=0) - 1), 0)
    tau2 = ratio(excess, total - np.sum(weights**2, axis=0) / total)

    weights = 1 / (variances + tau2)
    effect = np.sum(weights * effects, axis=0) / weights.sum(axis=0)
    error = weights.sum(axis=0) ** -0.5
    reach, p = ndtri((1 + LEVEL) / 2) * error, 2 * ndtr(-np.abs(effect / error))
    return {
        "effect": effect,
        "low": effect - reach,
        "high": effect + reach,
        "i2": ratio(excess, q),
        "p": p,
        "fdr": false_discovery_rates(p),
        "tau2": tau2,
    }


def _check_classes(problems: Sequence[Problem]) -> None:
    """An effect compares one class with the others, so those must be the same throughout."""
    if any(each.numeric for each in problems):
        return
    if len({frozenset(name.casefold() for name in each.classes) for each in problems}) > 1:
        found = "; ".join(f"{each.name} has {listing(each.classes)}" for each in problems)
        raise InputError(
            f"The studies' classes do not match: {found}. Spell them alike, or choose the same "
            "ones for each with --classes, or with `classes` in its sidecar."
        )


def _positive(problems: Sequence[Problem]) -> str | None:
    """As for one study, but by the class sizes of all."""
    if problems[0].numeric:
        return None
    names = problems[0].classes
    places = {name.casefold(): place for place, name in enumerate(names)}
    codes = [np.array([places[name.casefold()] for name in p.classes])[p.y] for p in problems]
    return names[Classes(np.concatenate(codes), names).positive()]


def _by_gene(data: Dataset) -> Dataset:
    """Probes are averaged, since picking the best of a gene's would inflate its effect."""
    if data.symbols is None:
        return data
    genes = [symbol or name for symbol, name in zip(data.symbols, data.features, strict=True)]
    if len(set(genes)) == len(genes):
        return replace(data, var=names_frame("feature", genes))
    kind = kind_of(data.X, data.options.kind)  # means of counts no longer look like counts
    return by_symbol(replace(data, options=replace(data.options, kind=kind)))


def _spelled_alike(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """All rows, with each feature spelled as in the first study that has it."""
    known: list[str] = []
    renamed = []
    for table in tables:
        names = table["feature"].to_list()
        places = match_features(names, known)
        spelled = [name if at < 0 else known[at] for name, at in zip(names, places, strict=True)]
        known += [name for name, at in zip(names, places, strict=True) if at < 0]
        renamed.append(table.with_columns(text_column("feature", spelled)))
    return pl.concat(renamed)


def _pooled(rows: pl.DataFrame) -> pl.DataFrame:
    features = (
        rows.group_by("feature", maintain_order=True)
        .agg(datasets="dataset", study_effects="standardised", errors="standardised_se")
        .filter(pl.col("datasets").list.len() > 1)
    )
    places = range(rows["dataset"].n_unique())
    effects, errors = (
        np.array([features[name].list.get(at, null_on_oob=True).to_numpy() for at in places])
        for name in ("study_effects", "errors")
    )
    figures = pl.DataFrame(random_effects(effects, errors))
    return features.select("feature").hstack(figures).hstack(features["datasets", "study_effects"])
