"""Single cells: names, labels and the ways of writing that there is none."""

from collections.abc import Sequence

import numpy as np

NO_VALUE = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "?", "#n/a", "<na>", "--", ".", "-", "none", "missing"}
    | {"filtered", "#div/0!", "#num!", "#value!", "#null!"}
)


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
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    last_number: dict[str, int] = {}
    distinct = []
    for name in names:
        number = last_number.get(name, 0) + 1
        while number > 1 and f"{name} ({number})" in taken:
            number += 1
        last_number[name] = number
        distinct.append(name if number == 1 else f"{name} ({number})")
    return distinct
