"""How saved models did in another cohort: a section of the report, or a page of its own."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from fsrank.model_selection.assessment import Assessment
from fsrank.models.prediction import Prediction
from fsrank.models.saved import SavedModel
from fsrank.report import class_figures, class_wording, style, transfer_figures
from fsrank.report.labels import MODELS, Symbols, full_name, symbols_by_feature
from fsrank.report.page import Table, figure_table, render
from fsrank.report.wording import validated

FIGURES = ("validation_roc", "validation_calibration", "validation_markers")
_MOST_DRIFTED = 20


def validation_page(model: SavedModel, prediction: Prediction) -> str:
    with style.styled():
        drawn = drawings(model, {"": prediction})
        svg = {name: style.as_svg(draw()) for name, draw in drawn.items()}
    validation = section(model, {"": prediction})
    return render("validation_page.html", validation=validation, svg=svg, model=model)


def section(model: SavedModel, predictions: Mapping[str, Prediction]) -> dict[str, Any]:
    """The first of the predictions is the main model's. Without signal no feature is named."""
    main, tested, symbols = next(iter(predictions.values())), _tested(predictions), _symbols(model)
    calls = main.predictions["predicted"].value_counts(sort=True).rows()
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
        "population": class_wording.population(tested[0].target),
        "contrast": class_wording.contrast(tested[0].target),
        "figures": figure_table("Model", ((MODELS[each.model], each.figures) for each in tested)),
        "at_cutoff": figure_table("Model", ((MODELS[e.model], e.at_cutoff) for e in tested)),
        "slopes": {
            MODELS[each.model]: each.calibration_slope for each in tested if _has_both(each)
        },
    }
    if (markers := main.validation.markers).height:
        effects = [(full_name(name, symbols), *rest) for name, *rest in markers.rows()]
        found["markers"] = Table(
            ("Marker", "In training", "In validation", "Same direction"), effects
        )
        found["n_agreeing"] = markers["agrees"].sum()
    return found


def drawings(
    model: SavedModel, predictions: Mapping[str, Prediction]
) -> dict[str, Callable[[], Figure]]:
    found: dict[str, Callable[[], Figure]] = {}
    if tested := [each for each in _tested(predictions) if _has_both(each)]:
        found["validation_roc"] = partial(class_figures.roc, tested)
        found["validation_calibration"] = partial(class_figures.calibration, tested)
        validation = next(iter(predictions.values())).validation
        if validation and validation.markers.height:
            found["validation_markers"] = partial(
                transfer_figures.marker_directions,
                validation.markers,
                _symbols(model),
                "Difference, in standard deviations",
            )
    return found


def _tested(predictions: Mapping[str, Prediction]) -> list[Assessment]:
    return [each.validation.assessment for each in predictions.values() if each.validation]


def _has_both(assessment: Assessment) -> bool:
    """Whether there are samples of the positive class, and of another."""
    return {"sensitivity", "specificity"} <= assessment.at_cutoff.keys()


def _symbols(model: SavedModel) -> Symbols:
    predictors = filter(None, (model.ensemble, model.signature))
    known = (symbols_by_feature(each.features, each.symbols) for each in predictors)
    return {name: symbol for symbols in known for name, symbol in symbols.items()}
