"""The stored forms of fitted objects: JSON, which refers to arrays by name.

Each form is written out beside its class, so that renaming a class or a field changes no file.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

_FORMS: dict[type, tuple[str, dict[str, str]]] = {}


def stored[Class: type](part: str, **fields: str) -> Callable[[Class], Class]:
    """Store a dataclass as `part`. Each keyword is a name in the file, and its value a field."""

    def register(cls: Class) -> Class:
        _FORMS[cls] = part, fields
        return cls

    return register


def encode(value: Any, arrays: dict[str, Any]) -> Any:
    """The JSON form. Its arrays are added to `arrays`."""
    if isinstance(value, np.ndarray):
        name = next((name for name, known in arrays.items() if known is value), str(len(arrays)))
        arrays[name] = value
        return {"array": name}
    if type(value) in _FORMS:
        part, fields = _FORMS[type(value)]
        content = {key: encode(getattr(value, field), arrays) for key, field in fields.items()}
        return {"part": part, "fields": content}
    if isinstance(value, tuple):
        return [encode(item, arrays) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    return value.value if isinstance(value, Enum) else value


def decode(value: Any, arrays: dict[str, Any]) -> Any:
    """A field that the file lacks takes its default."""
    match value:
        case {"array": name}:
            return arrays[name]
        case {"part": part, "fields": content}:
            cls, fields = {name: (cls, fields) for cls, (name, fields) in _FORMS.items()}[part]
            return cls(**{fields[key]: decode(item, arrays) for key, item in content.items()})
        case list():
            return tuple(decode(item, arrays) for item in value)
    return value
