"""The same feature under another spelling: after R, Excel, or a newer release of Ensembl."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from fsrank._runtime.arrays import Integers

Key = Callable[[str], str | None]

_VERSIONED = re.compile(r"((?:ens[a-z]*[gtpe]|[nx][mrp]_)\d{6,})(?:\.\d+)?(_par_y)?")
_MONTHS = {"feb": 2, "mar": 3, "apr": 4, "sep": 9, "oct": 10, "nov": 11, "dec": 12}
# As English, German, Dutch, French, Spanish and Italian Excel write them.
_MONTHS |= {"mrz": 3, "mär": 3, "mrt": 3, "set": 9, "okt": 10, "dez": 12, "déc": 12, "dic": 12}
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[st]?\.?"
_DATE_GENE = re.compile(r"(feb|mar|apr|sep|oct|nov|dec)(?:c|ch|chf|t|tin)?-?(\d{1,2})")
_DATES = [
    re.compile(rf"{date}(?: \(\d+\))?")
    for date in (
        rf"x?(?P<day>\d\d?)[-./ ]+{_MONTH}(?:[-./ ]\d\d|[-./ ]\d{{4}})?(?:\.\d)?",
        rf"{_MONTH}[-./ ](?P<day>\d\d)",
        r"x?20\d\d[-.](?P<month>\d\d)[-.](?P<day>\d\d)(?:[ t.]00[:.]00[:.]00[.0]*)?",
    )
]


def match_features(wanted: Sequence[str], available: Sequence[str]) -> Integers:
    """Where each wanted name stands among the available ones, or -1.

    Exact names go first. The rest match where one name on each side has the other's spelling.
    """
    place = {name: at for at, name in reversed(list(enumerate(available)))}
    found = np.array([place.get(name, -1) for name in wanted], dtype=np.int64)
    is_free = np.ones(len(available), dtype=bool)
    spellings: list[tuple[Key, Key]] = [
        (_plain, _plain),
        (_as_in_r, _plain),
        (_plain, _as_in_r),
        (_unversioned, _unversioned),
        (_gene_as_date, excel_date),
        (excel_date, _gene_as_date),
        (excel_date, excel_date),
    ]
    for of_wanted, of_available in spellings:
        if (found >= 0).all():
            break
        is_free[found[found >= 0]] = False
        asked = _sole_places(wanted, np.flatnonzero(found < 0).tolist(), of_wanted)
        offered = _sole_places(
            available, np.flatnonzero(is_free).tolist() * bool(asked), of_available
        )
        for key in asked.keys() & offered.keys():
            # R turns CD4+ and CD4- into CD4. and CD4..1, and which is which is lost.
            is_numbered = of_wanted is _as_in_r and f"{key}.1" in offered
            if not is_numbered and not (of_available is _as_in_r and f"{key}.1" in asked):
                found[asked[key]] = offered[key]
    return found


def _sole_places(names: Sequence[str], places: Iterable[int], key_of: Key) -> dict[str, int]:
    found: dict[str, int] = {}
    for at in places:
        if key := key_of(names[at]):
            found[key] = -1 if key in found else at
    return {key: at for key, at in found.items() if at >= 0}


def _plain(name: str) -> str:
    return name.strip().casefold()


def _as_in_r(name: str) -> str:
    """What `make.names` gives, in lower case."""
    prefix = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "x"
    return prefix + re.sub(r"[^\w.]", ".", _plain(name))


def _unversioned(name: str) -> str | None:
    match = _VERSIONED.fullmatch(_plain(name))
    return match[1] + (match[2] or "") if match else None


def _gene_as_date(name: str) -> str | None:
    match = _DATE_GENE.fullmatch(_plain(name))
    return f"{_MONTHS[match[1]]}-{int(match[2])}" if match else None


def excel_date(name: str) -> str | None:
    """The month and day of a name such as 2-Sep, which Excel makes of the gene SEPT2."""
    plain = _plain(name)
    for date in _DATES:
        if match := date.fullmatch(plain):
            return f"{_MONTHS.get(match['month']) or int(match['month'])}-{int(match['day'])}"
    return None
