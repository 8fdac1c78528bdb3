"""Single cells: names, labels and the ways of writing that there is none."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats

NO_VALUE = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "?", "#n/a", "<na>", "--", ".", "-", "none", "missing"}
    | {"filtered", "#div/0!", "#num!", "#value!", "#null!"}
    | {"#name?", "#ref!", "n.a", "#na", "-nan", "not available", "not measured"}
)

# These match a whole cell, in lower case. A threshold cycle is higher the less there is.
_LIMIT = r"(l?l\.?o\.?[dq]\.?|m?dl|mql|(the )?(limit|detection|range|quanti[a-z]+)[a-z ]*)"
_BOUND = r"=?\s*[-+\x{2212}]?[0-9.,]*[0-9](e[-+]?[0-9]+)?"
NO_CYCLE = r"undetermined|undet\.?|no[ _]?(c[tqp]|amp(lification)?)"
UNDETECTED = (
    rf"n[./]? ?d\.?|(not|non|un)[ _-]?detect(ed|able)?|b[dq]l|bl[dq]|bl?lo[dq]|{_LIMIT}"
    rf"|(<=?|≤|below|under)[ _]*{_LIMIT}"
)
_LOW = rf"{UNDETECTED}|[<≤]{_BOUND}|oor ?<|< ?oor|<|[-\x{{2212}}](inf|infinity|∞)|-1\.#inf"
_HIGH = (
    rf"{NO_CYCLE}|[>≥]{_BOUND}|(>=?|≥|above|over)[ _]*u?{_LIMIT}|uloq|alq|oor ?>|> ?oor|>|\+?∞"
    r"|1\.#inf"
)


def is_spelled(texts: pl.Series, pattern: str) -> pl.Series:
    return texts.str.contains(f"(?i)^(?:{pattern})$").fill_null(False)


def beyond_range(texts: pl.Series) -> Floats:
    """Minus infinity for a cell such as `<LOD`, infinity for `>ULOQ`, and NaN for any other."""
    is_low, is_high = (is_spelled(texts, side).to_numpy() for side in (_LOW, _HIGH))
    return np.where(is_low, -np.inf, np.where(is_high, np.inf, np.nan))


def as_text(value: object) -> str | None:
    """A label as a string, or None for a null or a blank. Whole numbers lose their `.0`."""
    if isinstance(value, float | np.floating):
        if np.isnan(value):
            return None
        return str(int(value)) if float(value).is_integer() else str(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text.strip() or None


def distinct_names(names: Sequence[str]) -> list[str]:
    """Keep the first of each name, and number its repeats: TP53, TP53 (2), TP53 (3)."""
    if pl.Series(names, dtype=pl.String).n_unique() == len(names):
        return list(names)
    taken = set(names)
    last_number: dict[str, int] = {}
    distinct = []
    for name in names:
        number = last_number.get(name, 0) + 1
        while number > 1 and f"{name} ({number})" in taken:
            number += 1
        last_number[name] = number
        distinct.append(name if number == 1 else f"{name} ({number})")
    return distinct
