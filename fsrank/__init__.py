"""Which feature selector and classifier to use, which features matter, and how well they do."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that `import fsrank` loads no numerical library.
_HOMES = {
    "AutoClassifier": "api.auto",
    "Boruta": "api.boruta",
    "DataWarning": "errors",
    "Dataset": "data.dataset",
    "FsrankError": "errors",
    "InputError": "errors",
    "analyze": "api.analysis",
    "evaluate": "api.evaluation",
    "key_features": "api.wrapper",
    "metafeatures": "api.description",
    "predict": "api.prediction",
    "read": "api.reading",
    "recommend": "api.recommendation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
