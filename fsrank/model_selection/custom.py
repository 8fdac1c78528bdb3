"""A protocol with the user's own choice of selectors and classifiers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fsrank.errors import InputError, look_up
from fsrank.methods.classifiers.wrapped import wrapped_classifier
from fsrank.methods.registry import Methods
from fsrank.methods.selectors.wrapped import wrapped_selector
from fsrank.model_selection.pairs import methods_of
from fsrank.model_selection.protocols import Protocol

Choice = Sequence[Any] | Mapping[str, Any] | None
"""Names of fsrank's methods and scikit-learn estimators; None for the protocol's own."""


def customise(
    protocol: Protocol, selectors: Choice, classifiers: Choice
) -> tuple[Protocol, Methods]:
    own = methods_of(protocol)
    methods = Methods(
        _resolve(selectors or protocol.selectors, own.selectors, wrapped_selector, "selector"),
        _resolve(
            classifiers or protocol.classifiers, own.classifiers, wrapped_classifier, "classifier"
        ),
    )
    names = {"selectors": tuple(methods.selectors), "classifiers": tuple(methods.classifiers)}
    return replace(protocol, **names), methods  # type: ignore[arg-type]


def _resolve(
    choice: Any, registry: Mapping[str, Any], wrap: Callable[[Any], Any], what: str
) -> dict[str, Any]:
    if not isinstance(choice, Mapping):
        items = [choice] if isinstance(choice, str) or hasattr(choice, "fit") else list(choice)
        choice = {_name(item): item for item in items}
        if len(choice) < len(items):
            raise InputError(f"Two {what}s have one name. Pass a dict that names each.")
    return {
        name: wrap(item) if hasattr(item, "fit") else look_up(registry, item, what)
        for name, item in choice.items()
    }


def _name(item: Any) -> str:
    return item.strip().lower() if isinstance(item, str) else type(item).__name__
