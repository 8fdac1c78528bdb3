"""Which two fields hold a survival time and its event, and which values say that it happened."""

import re
from typing import NamedTuple

from fsrank._runtime.arrays import Texts
from fsrank.errors import InputError, listing
from fsrank.io.tables import labels
from fsrank.io.tables.labels import Fields, tidied
from fsrank.io.tables.vocabulary import NUMBER, name_key

# These match a whole name after `name_key`.
_OVERALL = "os|overallsurvival|surv(?:ival)?|fu|followup|vital|death"
_OTHER = (
    "pfs|pfi|dfs|dfi|dss|rfs|efs|dmfs|mfs|bcr|relapse|recurrence|progression|metastasis"
    "|(?:disease|relapse|recurrence|progression|event|metastasis)(?:free|specific)(?:survival)?"
)
_ENDPOINT = f"({_OVERALL}|{_OTHER})"
_UNIT = "(?:in)?(?:days?|weeks?|months?|mos?|years?|yrs?)"
_TIME = re.compile(
    rf"{_ENDPOINT}?(?:time|duration)(?:{_UNIT})?|{_ENDPOINT}(?:{_UNIT})?"
    rf"|(?:t|time|timeto){_ENDPOINT}(?:{_UNIT})?|(?:time|{_UNIT})toevent|{_UNIT}"
)
# The likeliest first.
_EVENTS = (
    re.compile(rf"{_ENDPOINT}?event|(?:e|event){_ENDPOINT}"),
    re.compile(rf"{_ENDPOINT}?(?:status|stat|ind|indicator)|status{_ENDPOINT}"),
    re.compile(rf"{_ENDPOINT}|dead|died|deceased"),
    re.compile(rf"{_ENDPOINT}?(?:cens|censor|censored|censoring|cnsr)"),
)
# Under such a name, 1 means the event in some studies and its absence in others.
_EITHER_WAY = re.compile(r".*(cens[a-z]*|cnsr|alive|living|surviv(al|ed|or)|free)")
_HAPPENED = re.compile(
    r"dead|died|deaths?|deceased|expired|dod|events?|fail(ed|ure)|relapsed?|recurr(ed|ence)"
    r"|progress(ed|ion)|metastas[ie]s"
)
_NOT_YET = re.compile(
    r"alive|living|surviv(ed|or)|cens(or(ed)?)?|no[nt]?|without|[a-z]*free|ned|lost|remission"
    r"|no[nt]?(event|relapse|recurrence|progression)"
)
_CODES = (("0", "1"), ("1", "2"), ("false", "true"), ("f", "t"), ("no", "yes"), ("n", "y"))
_MOST_VISITS = 10


class Endpoint(NamedTuple):
    time: str
    event: str

    def __str__(self) -> str:
        return f"--time {_quoted(self.time)} --event {_quoted(self.event)}"


def usual_endpoints(fields: Fields) -> list[Endpoint]:
    """The pairs whose names belong together, as `OS.time` and `OS` do."""
    times = {
        name: stem
        for name in fields
        if (stem := _stem(name, _TIME)) is not None and _is_time(fields[name])
    }
    events = [
        (name, stem)
        for pattern in _EVENTS
        for name in fields
        if (stem := _stem(name, pattern)) is not None and labels.could_be_events(fields[name])
    ]
    found = []
    for time, stem in times.items():
        fitting = [name for name, other in events if other == stem] or [
            name for name, other in events if _is_overall(stem) and _is_overall(other)
        ]
        found += [Endpoint(time, name) for name in fitting if _is_pair(fields, time, name)][:1]
    return [each for each in found if each.time not in {other.event for other in found}]


def names_a_time(name: str) -> bool:
    return re.search(f"time|duration|{_UNIT}$", name_key(name)) is not None


def may_be_follow_up_times(name: str) -> bool:
    return _stem(name, _TIME) is not None


def is_follow_up(name: str, pairs: list[Endpoint]) -> bool:
    """Whether a field is part of one of these outcomes, or is named as if it said the same."""
    is_an_event = any(_stem(name, pattern) for pattern in (*_EVENTS, _TIME))
    return is_an_event or any(name in pair for pair in pairs)


def stated_endpoint(fields: Fields, time: str | None, event: str | None) -> Endpoint:
    """Either name is enough where the other one is the usual one."""
    time = time and labels.named_field(fields, time, "--time")
    event = event and labels.named_field(fields, event, "--event")
    if time and event:
        if time == event:
            raise InputError(f"{time!r} cannot be both the time and the event.")
        return Endpoint(time, event)
    fitting = [each for each in usual_endpoints(fields) if (time or event) in each]
    if len(fitting) != 1:
        raise InputError(
            "A survival outcome needs --time, the column of follow-up times, and --event, the "
            f"column that says whether the event happened. Choose from: {listing(fields, 60)}."
        )
    return fitting[0]


def event_values(texts: Texts, field: str, stated: tuple[str, ...]) -> tuple[str, ...]:
    """The values that mean that the event happened. Every other value means censoring."""
    if stated:
        found = {name_key(value): value for value in labels.class_sizes(texts)}
        if unknown := [value for value in stated if name_key(value) not in found]:
            raise InputError(f"{field!r} has no value {listing(unknown)}: {_counts(texts)}.")
        return tuple(found[name_key(value)] for value in stated)
    values = _evident_values(list(labels.class_sizes(texts)), field)
    if values is None:
        example = _quoted(f"{field}={max(labels.class_sizes(texts))}")
        raise InputError(
            f"It is not clear which values of {field!r} mean that the event happened: "
            f"{_counts(texts)}. Say so as in --event {example}, with | between several values. "
            "All other values then count as censored."
        )
    return values


def _evident_values(values: list[str], field: str) -> tuple[str, ...] | None:
    codes = {value: value.partition(":")[0].strip().lower() for value in values}
    meanings = {value: _meaning(value) for value in values}
    is_coded = all(":" in value for value in values)
    for absent, present in _CODES:
        if set(codes.values()) <= {absent, present} and (is_coded or None in meanings.values()):
            if is_coded or not _EITHER_WAY.fullmatch(name_key(field)):
                return tuple(value for value in values if codes[value] == present)
            return None
    # A death from other causes is an event in one analysis, and censoring in another.
    if None in meanings.values() or any(re.search("other|unrelated", v.lower()) for v in values):
        return None
    return tuple(value for value in values if meanings[value])


def _meaning(value: str) -> bool | None:
    words = re.findall(r"[a-z]+", value.lower())
    if words and re.fullmatch("dead|died|deceased", words[0]):
        return True
    if any(map(_NOT_YET.fullmatch, words)):
        return False
    return True if any(map(_HAPPENED.fullmatch, words)) else None


def _stem(name: str, pattern: re.Pattern[str]) -> str | None:
    match = pattern.fullmatch(name_key(name).removesuffix("ch1"))
    return None if match is None else "".join(filter(None, match.groups()))


def _is_overall(stem: str) -> bool:
    return re.fullmatch(f"|{_OVERALL}", stem) is not None


def _is_time(texts: Texts) -> bool:
    values = labels.class_sizes(tidied(texts)[0])
    is_code = set(values) <= {"0", "1", "2"} and sum(values.values()) > len(values)
    return 2 * sum(map(bool, map(NUMBER.fullmatch, values))) > len(values) and not is_code


def _is_pair(fields: Fields, time: str, event: str) -> bool:
    """A `status` beside a `time` may also be the classes of a time course."""
    if name_key(event) != "status":
        return time != event
    values = list(labels.class_sizes(tidied(fields[event])[0]))
    are_known = [_meaning(value) is not None for value in values]
    is_coded = all(map(NUMBER.fullmatch, values)) or _evident_values(values, event) is not None
    has_many_times = len(set(fields[time].tolist())) > _MOST_VISITS
    return all(are_known) or (has_many_times and (is_coded or any(are_known)))


def _counts(texts: Texts) -> str:
    return labels.class_counts(texts, 10)


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[\w.=:-]+", name) else f'"{name}"'
