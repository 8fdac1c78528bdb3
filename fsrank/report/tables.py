"""The tables of an analysis: frames for the folder, and tables in words for the page."""

import re

import numpy as np
import polars as pl

from fsrank.analysis.study import Analysis
from fsrank.data.problem import Problem
from fsrank.metamodels.recommendation import Ranking
from fsrank.model_selection.assessment import NEW_BATCH, NEW_SUBJECTS
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.protocols import protocol_for
from fsrank.report import class_tables, key_features, numeric_tables
from fsrank.report.assessed import assessed, batch_figures
from fsrank.report.labels import Symbols, full_name, in_words, symbols_of
from fsrank.report.outcomes import tables_for
from fsrank.report.page import Table, figure_table

NAMES = (
    *("performance", "by_batch", "added_value", "telling_columns", "signature", "features"),
    *("samples", "pair_scores", "model_members", "held_out_predictions", "held_out_rounds"),
    *("validation_predictions", "validation_markers"),
    *class_tables.NAMES,
    *numeric_tables.NAMES,
    *key_features.TABLES,
)


def frames(analysis: Analysis) -> dict[str, pl.DataFrame]:
    """Without signal, the tables of features and of pairs have a header and no rows."""
    has_signal, gain = analysis.signal, analysis.added_value
    metric = protocol_for(analysis.problem.outcome.kind).metric
    found = {
        "performance": analysis.performance,
        "signature": analysis.signature,
        "features": analysis.features if has_signal else analysis.features.clear(),
        "samples": _samples(analysis.problem),
        "pair_scores": pl.DataFrame(schema=["selector", "classifier", metric, "n_features"]),
        "model_members": analysis.model.predictor().omics.description(),
    }
    optional = {
        "by_batch": analysis.by_batch,
        "added_value": pl.DataFrame([gain._asdict()] if gain else []),
        "telling_columns": analysis.telling_columns,
    }
    if prediction := analysis.validations.get(analysis.main_model):
        optional["validation_predictions"] = prediction.predictions
        if prediction.validation:
            optional["validation_markers"] = prediction.validation.markers
    if analysis.signal:
        found["pair_scores"] = _pair_scores(analysis.recommendation)
        found |= key_features.tables(analysis.key_features)
    found |= {name: table for name, table in optional.items() if table.height}
    own, main = (
        tables_for(analysis.target),
        analysis.assessments.get((analysis.main_model, NEW_SUBJECTS)),
    )
    if main:
        found["held_out_predictions"] = own.held_out_predictions(main)
        found["held_out_rounds"] = pl.concat(
            own.rounds(each).select(
                pl.lit(model).alias("model"), pl.lit(way).alias("tested_on"), pl.all()
            )
            for (model, way), each in analysis.assessments.items()
        )
    return found | own.frames(analysis, main)


def _pair_scores(ranked: Ranking) -> pl.DataFrame:
    """In the order of the ranking, with the scores of the rounds in which every pair ran."""
    assert ranked.evaluation is not None
    order = ranked.ranking.drop("n_features", "repeats")
    return ranked.evaluation.scores.join(order, on=["selector", "classifier"]).sort("rank")


def _samples(problem: Problem) -> pl.DataFrame:
    """Samples with one number under `subject` stayed on one side of every split."""
    kept = pl.DataFrame({"sample": problem.samples, "subject": problem.groups + 1})
    rows = [(name, reason) for reason, names in problem.left_out.items() for name in names]
    others = pl.DataFrame(rows, {"sample": str, "left_out": str}, orient="row")
    return pl.concat([kept, others], how="diagonal")


def page_tables(analysis: Analysis) -> dict[str, Table]:
    found = tables_for(analysis.target).page_tables(analysis)
    for way in (NEW_SUBJECTS, NEW_BATCH):
        if tested := assessed(analysis, way):
            figures = {name: analysis.figures(each.model, way) for name, each in tested.items()}
            found[way] = figure_table("Model", figures)
            if analysis.by_batch.height:
                found[f"{way}_by_batch"] = figure_table("Batch", batch_figures(analysis, way))
    if analysis.signal:
        members = analysis.model.predictor().omics.description().rows()
        found["members"] = Table(("Member", "Weight"), [(in_words(m), w) for m, w in members])
        found["signature"] = _signature(analysis)
    return found | (_key_features(analysis) if analysis.signal else {})


def joined_samples(problem: Problem) -> list[list[str]]:
    """The sets that count as one subject though no subject id says so."""
    names, ids = np.array(problem.samples, object), problem.subjects
    sets = (problem.groups == group for group in np.flatnonzero(np.bincount(problem.groups) > 1))
    return [
        names[rows].tolist()
        for rows in sets
        if ids is None or len(set(ids[rows])) > 1 or None in ids[rows]
    ]


def _signature(analysis: Analysis) -> Table:
    symbols, table = symbols_of(analysis.problem), analysis.signature
    headers = ["Feature", "Role", "Coefficient", "Chosen in folds", "Close correlates"]
    rows: list[tuple] = []
    for row in table.iter_rows(named=True):
        weight = f"{row['coefficient']:z.3g}" + (f" for {row['class']}" if "class" in row else "")
        name, share = full_name(row["feature"], symbols), f"{row['selection_share']:.0%}"
        if row["role"] == "marker":
            rows.append((name, row["role"], weight, share, *_stand_ins(row, symbols)))
        else:
            rows.append((name, row["role"], None, share, None, None))
    return Table([*headers, "Others about as good"], rows)


def _stand_ins(row: dict, symbols: Symbols) -> tuple[str, int | None]:
    named = re.findall(r"(.+?) \((-?\d\.\d\d)\)(?:, |$)", row["correlates"] or "", re.DOTALL)
    listed = "; ".join(f"{full_name(name, symbols)}: {rho}" for name, rho in named)
    n_more = (row["n_correlates"] or 0) - len(named)
    return listed + f"; and {n_more:,} more" * (n_more > 0), row["n_about_as_good"]


def _key_features(analysis: Analysis) -> dict[str, Table]:
    found, symbols = analysis.key_features, symbols_of(analysis.problem)
    accuracy = [
        (
            in_words(row["classifier"]),
            row["n_features"],
            Interval(row["nested"], row["nested_low"], row["nested_high"]),
            *(row[name] for name in ("apparent", "all_features", "stability")),
        )
        for row in found.accuracy.iter_rows(named=True)
    ]
    features = [
        (
            full_name(rows["feature"][0], symbols),
            ", ".join(
                f"{in_words(name)} ({share:.0%})"
                for name, share in rows["classifier", "selection_share"].rows()
            ),
            *rows["confirmed", "direction"].row(0),
        )
        for rows in found.features.partition_by("feature")
    ]
    scores = ("On new subjects", "Apparent (optimistic)", "With all features", "Stability")
    facts = ("Kept by (and chosen in folds)", "Confirmed by Boruta", "Direction")
    learner = "Regressor" if analysis.problem.numeric else "Classifier"
    return {
        "key_accuracy": Table((learner, "Key features", *scores), accuracy),
        "key_features": Table(("Feature", *facts), features),
    }
