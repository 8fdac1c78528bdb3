"""A signature as one arithmetic expression, in which `x["TP53"]` is a raw value."""

import json
from collections.abc import Sequence

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.models.signature_terms import Terms

# In `max(x, fill - STEEP * x)`, zero becomes the fill and any measured value stays as it is.
_STEEP = 1e12


def expression(terms: Terms, features: Sequence[str], weights: Floats, intercept: float) -> str:
    """It uses only `log2`, `min` and `max`, and holds for a sample without gaps."""
    text, divisor = _number(intercept), reference(terms, features)
    for marker, weight in enumerate(weights):
        if weight:
            term = _term(terms, marker, _value(terms, features, marker), divisor)
            text += f" {'-' if weight < 0 else '+'} {_number(abs(weight))} * {term}"
    return text


def reference(terms: Terms, features: Sequence[str]) -> str:
    """The part that every term repeats, so that a page can name it. Empty without normalisers."""
    values = [_value(terms, features, column) for column in range(terms.n_markers, len(features))]
    total = " + ".join(values)
    if terms.takes_logs and values:
        return f"max({total}, {_number(terms.least_reference)})"
    return f"({total}) / {len(values)}" if len(values) > 1 else total


def _term(terms: Terms, marker: int, value: str, reference: str) -> str:
    is_plain, low, high = terms.as_given[marker], terms.lows[marker], terms.highs[marker]
    if reference and not is_plain:
        value += f" {'/' if terms.takes_logs else '-'} {reference}"
    limited = f"max({value}, {_number(low)})" if np.isfinite(low) else f"({value})"
    if np.isfinite(high):
        limited = f"min({limited}, {_number(high)})"
    return f"log2({limited})" if terms.takes_logs and not is_plain else limited


def _value(terms: Terms, features: Sequence[str], column: int) -> str:
    value = f"x[{_quoted(features[column])}]"
    if not terms.zero_is_gap[column]:
        return value
    return f"max({value}, {_number(terms.fills[column])} - {_number(_STEEP)} * {value})"


def _quoted(name: str) -> str:
    """JSON's escapes are Python's too, except for the characters that do not print."""
    return json.dumps(name, ensure_ascii=False) if name.isprintable() else repr(name)


def _number(value: float) -> str:
    """The shortest digits that give the same number back."""
    short = f"{value + 0.0:g}"
    return short if float(short) == value else repr(float(value))
