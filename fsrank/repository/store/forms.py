"""The stored forms of settings, field by field, so that renaming a field changes no repository."""

import json
from typing import TYPE_CHECKING, Any

from fsrank.data.dataset import Roles
from fsrank.data.options import CLASSES, InputOptions
from fsrank.model_selection.protocols import Protocol

if TYPE_CHECKING:
    from fsrank.wrapper.settings import Settings

# The keys of a sidecar, which are public and so keep their names.
OPTIONS = (
    *("label", "sheet", "subject", "batch", "classes", "drop", "kind", "study"),
    *("covariates", "keep", "annotation", "layer", "normalise", "cls", "question"),
    *("time", "event", "outcome"),
)
ROLES = (
    *("label", "subject", "batch", "covariates", "cohort"),
    *("time", "event", "event_values", "outcome"),
)


def protocol_keys(protocol: Protocol) -> dict[str, Any]:
    """What stored scores must match. Scores under other settings count as missing."""
    settings = {
        "name": protocol.name,
        "selectors": protocol.selectors,
        "classifiers": protocol.classifiers,
        "sizes": protocol.sizes,
        "folds": protocol.folds,
        "by_kind": protocol.by_kind,
        "standardised": protocol.standardised,
        "balanced": protocol.balanced,
        "pooled": protocol.pooled,
    }
    if protocol.outcome != CLASSES:  # the keys of scores from format 1 must still match
        settings |= {"outcome": protocol.outcome, "metric": protocol.metric}
    return {"protocol": protocol.name, "settings": json.dumps(settings, sort_keys=True)}


def search_form(settings: Settings) -> dict[str, Any]:
    return {
        "seed": settings.seed,
        "threshold": settings.threshold,
        "search": settings.search,
        "paper_budget": settings.paper_budget,
    }


def options_form(options: InputOptions) -> dict[str, Any]:
    return _set_fields(options, OPTIONS)


def roles_form(roles: Roles) -> dict[str, Any]:
    return _set_fields(roles, ROLES)


def as_fields(form: dict[str, Any]) -> dict[str, Any]:
    """The keywords that make the options or roles again."""
    return {key: tuple(value) if isinstance(value, list) else value for key, value in form.items()}


def _set_fields(settings: object, keys: tuple[str, ...]) -> dict[str, Any]:
    stated = {key: value for key in keys if (value := getattr(settings, key)) not in (None, ())}
    return json.loads(json.dumps(stated, default=str))
