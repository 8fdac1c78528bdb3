"""The signature's features: how often the folds chose each, and what could stand in for it."""

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import prepare_all
from fsrank.models.saved import SavedModel
from fsrank.wrapper.profiles import stand_ins


def signature_table(problem: Problem, model: SavedModel, shares: Floats) -> pl.DataFrame:
    """`shares` has each of the problem's features' selection share."""
    signature = model.predictor(signature=True)
    table = signature.omics.table(*model.signature_names)
    features = problem.named_features().with_columns(selection_share=shares)
    fold = prepare_all(problem, (0,))
    is_chosen = features["feature"].is_in(signature.features).to_numpy()
    others = stand_ins(problem, fold, np.flatnonzero(is_chosen[fold.preprocessor.kept]))
    table = table.join(features, on="feature", maintain_order="left")
    table = table.join(others, on="feature", how="left", maintain_order="left")
    first = ("feature", "role", "coefficient", "selection_share")
    return table.select(*first, pl.exclude(first))
