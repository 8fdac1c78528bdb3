"""The members of an ensemble for a number, and for survival."""

from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.models.members import Recipe

# Survival says little per sample, and favours many features held back hard. A number says more,
# so that a few features can often be picked out.
NUMERIC_RECIPES = {
    SURVIVAL: (
        Recipe("none", "strong_ridge", on_ranks=True),
        Recipe("none", "ridge", on_ranks=True),
        Recipe("cox_score", "strong_ridge", 1000, weighted=True),
        Recipe("cox_score", "ridge", 1000, weighted=True),
        Recipe("none", "elastic_net"),
        Recipe("cox_score", "forest", 200),
    ),
    CONTINUOUS: (
        Recipe("none", "strong_ridge"),
        Recipe("none", "weak_ridge"),
        Recipe("none", "elastic_net"),
        Recipe("correlation", "ridge", 1000, weighted=True),
        Recipe("elastic_net", "ridge", 8),
        Recipe("elastic_net", "ridge", 50),
        Recipe("elastic_net", "forest", 50),
    ),
}
ON_A_NUMERIC_PANEL = (
    Recipe("none", "strong_ridge"),
    Recipe("none", "weak_ridge"),
    Recipe("none", "ridge", on_ranks=True),
    Recipe("none", "forest"),
)
