"""How saved models did in another cohort: a section of the report, or a page of its own."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import polars as pl

from fsrank.model_selection.assessment import Assessment
from fsrank.models.prediction import Prediction
from fsrank.models.saved import SavedModel
from fsrank.report import class_figures, numeric_figures, style, transfer_figures
from fsrank.report.labels import MODELS, Symbols, full_name, symbols_by_feature
from fsrank.report.outcomes import words_for
from fsrank.report.page import Table, digits_for, figure_table, render
from fsrank.report.style import Drawings
from fsrank.report.wording import validated

FIGURES: tuple[str, ...] = ("validation_roc", "validation_calibration", "validation_markers")
FIGURES += tuple(f"validation_{name}" for name in numeric_figures.NAMES)
_MOST_DRIFTED = 10


def validation_page(model: SavedModel, prediction: Prediction) -> str:
    with style.styled():
        drawn = drawings(model, {"": prediction})
        svg = {name: style.as_svg(draw()) for name, draw in drawn.items()}
    validation = section(model, {"": prediction})
    return render("validation_page.html", validation=validation, svg=svg, model=model)


def section(model: SavedModel, predictions: Mapping[str, Prediction]) -> dict[str, Any]:
    """The first of the predictions is the main model's. Without signal no feature is named."""
    main, tested, symbols = next(iter(predictions.values())), _tested(predictions), _symbols(model)
    column = main.predictions.select(pl.col("^(predicted|risk_group)$")).to_series()
    calls = column.value_counts(sort=True).rows() if column.dtype == pl.String else []
    found: dict[str, Any] = {
        "name": main.name,
        "positive": main.positive,
        "n_samples": main.predictions.height,
        "n_seen": main.predictions["in_training"].sum(),
        "n_drifted": main.drift.height,
        "calls": Table(("Predicted", "Samples"), [(c or "No prediction", n) for c, n in calls]),
        "answers": [validated(each) for each in tested],
        "notes": [] if model.warning else main.notes,
    }
    if main.drift.height and not model.warning:
        rows = [(full_name(name, symbols), shift) for name, shift in main.drift.rows()]
        found["drift"] = Table(("Feature", "Shift, in standard deviations"), rows[:_MOST_DRIFTED])
    if not main.validation:
        return found
    found |= {
        "population": words_for(tested[0].target).population(tested[0].target),
        "contrast": words_for(tested[0].target).contrast(tested[0].target),
        "horizon": getattr(tested[0].target, "horizon", None),
        "digits": digits_for(tested[0]),
        "figures": figure_table("Model", {MODELS[each.model]: each.figures for each in tested}),
        "at_cutoff": figure_table(
            "Model",
            {MODELS[e.model]: e.other_figures if model.numeric else e.at_cutoff for e in tested},
        ),
        "slopes": {
            MODELS[each.model]: each.calibration_slope
            for each in tested
            if model.numeric or _has_both(each)
        },
    }
    if (markers := main.validation.markers).height:
        effects = [(full_name(name, symbols), *rest) for name, *rest in markers.rows()]
        found["markers"] = Table(
            ("Marker", "In training", "In validation", "Same direction"), effects
        )
        found["n_agreeing"] = markers["agrees"].sum()
    return found


def drawings(model: SavedModel, predictions: Mapping[str, Prediction]) -> Drawings:
    tested = [each for each in _tested(predictions) if model.numeric or _has_both(each)]
    if not tested:
        return {}
    if model.numeric:
        found, effect = numeric_figures.drawings(tested), "Correlation with the outcome"
    else:
        found = {
            "roc": partial(class_figures.roc, tested),
            "calibration": partial(class_figures.calibration, tested),
        }
        effect = "Difference, in standard deviations"
    validation = next(iter(predictions.values())).validation
    if validation and validation.markers.height:
        directions = transfer_figures.marker_directions
        found["markers"] = partial(directions, validation.markers, _symbols(model), effect)
    return {f"validation_{name}": draw for name, draw in found.items()}


def _tested(predictions: Mapping[str, Prediction]) -> list[Any]:
    return [each.validation.assessment for each in predictions.values() if each.validation]


def _has_both(assessment: Assessment) -> bool:
    """Whether there are samples of the positive class, and of another."""
    return {"sensitivity", "specificity"} <= assessment.at_cutoff.keys()


def _symbols(model: SavedModel) -> Symbols:
    predictors = filter(None, (model.ensemble, model.signature))
    known = (symbols_by_feature(each.features, each.symbols) for each in predictors)
    return {name: symbol for symbols in known for name, symbol in symbols.items()}
