"""Which feature selector and classifier to use, which features matter, and how well they do."""

from importlib import import_module

import lazy_loader

# The names in __init__.pyi are imported on first use, so `import fsrank` loads no heavy library.
_public_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    return _public_name(name)
