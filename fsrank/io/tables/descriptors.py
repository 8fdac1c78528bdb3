"""Columns of numbers whose names say that they describe the samples, such as age or BMI."""

import re

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Integers
from fsrank._runtime.numerics import is_whole
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.table import Table

# These match a whole name in lower case, with one space between its words.
_UNIT = r"(years?|yrs?|y|months?|mos?|weeks?|wks?|days?|d|hours?|hrs?|h|min|[km]?g|lbs?|[cm]?m)"
_ANY = r"( [a-z0-9]+){0,6}"
_OWNER = r"([a-z]+ ){0,3}"
_CLINICAL = (
    rf"{_OWNER}age( (at|in|of|when|on){_ANY}| {_UNIT}| (dx|diagnosis|group|baseline|onset))?"
    rf"|ageat[a-z]+|age(years|yrs)|{_OWNER}(sex|gender)( (code|male|female|m|f))?|(is )?(fe)?male"
    rf"|race|ethnicity|{_OWNER}(bmi|body mass index)( [a-z]+{_ANY})?"
    rf"|((body|birth|patient|baseline) ?)?(weight|height)( in)?( ?{_UNIT})?"
    rf"|(waist|hip circumference){_ANY}"
    rf"|{_OWNER}(smok(ing|er)|pack ?years){_ANY}|education( level)?|alcohol (use|intake|status)"
    rf"|{_OWNER}(stage|grade)|tumou?r (size|volume|purity|diameter)( {_UNIT})?|purity"
    rf"|(ecog|karnofsky|gleason|mmse|moca|apgar|charlson|systolic|diastolic){_ANY}"
    r"|(apache( ii)?|sofa|nugent|pain|severity) score|severity|parity|menopaus(e|al)( status)?"
    rf"|[sd]bp|{_OWNER}blood pressure{_ANY}|heart rate|((positive|lymph) )+nodes{_ANY}"
    rf"|dos(e|age)( {_UNIT}{_ANY})?"
)
_FOLLOW_UP = (
    rf"(days?|weeks?|months?|years?|hours?|time) (to|from|since|of|on|post|after|until|in|at){_ANY}"
    rf"|{_OWNER}(follow ?up|fu ?time|fu ?stat){_ANY}|((overall|[a-z]+ (free|specific)) )?survival"
    rf"|({_OWNER}surv(ival)?|os|pfs|pfi|dfs|dfi|dss|rfs|efs|dmfs|fu)"
    rf"( ?(time|status|event|cens[a-z]*|days|months|years)| {_UNIT})"
    rf"( {_UNIT})?|os|pfs|pfi|dfs|dfi|dss|rfs|efs|dmfs|[te] (os|dfs|rfs|dmfs|tdm)"
    r"|event|censor(ed|ing)?|dea(d|th)|deceased|vital status|relapsed?|recurrence"
    rf"|([a-z]+ ){{1,3}}(days|weeks|months|years|hours|duration)|time ?(point)?( {_UNIT})?"
    r"|days?|weeks?|months?|years?|hours?|visit( (no|num|number|id))?"
)
_TECHNICAL = (
    r"((run|injection|inj|acquisition|analysis|analytical|sample|processing|extraction) ?)?order"
    r"|(injection|acquisition)( (no|num|number|index|id|sequence|volume))?"
    rf"|((bio|tech)[a-z]* )?rep(licate)?( (no|num|number|id))?|{_OWNER}date{_ANY}"
    r"|rin( (score|value|number))?|rna integrity( number)?|dv200|pmi|post ?mortem interval"
    r"|(storage|ischa?emi[ac]|collection|sampling|processing|freezer) time"
    r"|lib(rary)? ?size|(sequencing|seq|read) depth|(total|mapped|n|num|number of) reads"
    r"|(size|norm|dilution) factors?|total counts"
    r"|n ?(counts?|genes|features?|umi)( (rna|by counts))?"
    r"|(percent|pct)( counts)? (mt|mito|ribo)|passage( number)?"
)
_ROLES = r"cohort|study|run|lane|flow ?cell|mouse|orig ident|[per]id|mrn|record id"
_DESCRIPTOR = rf"^({_CLINICAL}|{_FOLLOW_UP}|{_TECHNICAL}|{_ROLES})( ch1)?$"
_NEVER_SYMBOLS = {"bmi", "rin", "ecog", "mmse", "moca", "ptid"}
_SYMBOLS = (re.compile(r"[A-Z][A-Z0-9.-]{1,11}$"), re.compile(r"[A-Z][a-z0-9.-]{1,9}$"))
_GLIMPSED = 200
EDGE = 50
"""Columns that describe the samples stand within so many of either end of a table."""


def descriptors(table: Table) -> list[int]:
    """The columns, in a table whose rows are samples. Their scale alone never makes them so."""
    columns = table.columns
    written = pl.Series(columns.names or [], dtype=pl.String)
    # Probe ids, which are most names of a wide table, hold long numbers.
    entries = (~written.str.contains("[0-9]{4}")).arg_true()
    named = entries.filter(describes_samples(written.gather(entries))).to_list()
    named += [
        at for at in columns.named(names.MAYBE_BATCH, names.MAYBE_SUBJECT) if _are_codes(table, at)
    ]
    found = sorted({column for column in named if columns.kept[column]})
    is_other = columns.kept.copy()
    is_other[found] = False
    others = np.flatnonzero(is_other)
    doubtful = [column for column in found if _may_be_a_symbol(table, column)]
    return [
        column
        for column in found
        if column not in doubtful or _stands_apart(table, column, others, doubtful)
    ]


def describes_samples(headings: pl.Series) -> pl.Series:
    words = headings.str.replace_all(r"([a-z]{2})([A-Z])", "$1 $2").str.to_lowercase()
    return words.str.replace_all(r"[^a-z0-9]+", " ").str.strip_chars().str.contains(_DESCRIPTOR)


def _may_be_a_symbol(table: Table, column: int) -> bool:
    """AGE and DBP are genes too, where they are written as the genes are or stand among them."""
    name, kept = table.columns.name(column), table.columns.kept
    if len(name) > 4 or name.lower() in _NEVER_SYMBOLS:
        return False
    is_inside = bool(min(kept[:column].sum(), kept[column:].sum()) > EDGE)
    return is_inside or any(
        case.match(name) and table.columns.mostly_match(case) for case in _SYMBOLS
    )


def _stands_apart(table: Table, column: int, others: Integers, doubtful: list[int]) -> bool:
    """Whether a column's values, or its place among the clinical columns, show it is no gene."""
    own = table.numbers(column)
    if not others.size or not own.size:
        return not others.size
    glimpsed = others[:: 1 + len(others) // _GLIMPSED]
    values = table.values[np.ix_(np.flatnonzero(table.rows.kept), glimpsed)]
    values = values[np.isfinite(values)]
    if not values.size or not values.min() <= np.median(own) <= values.max():
        return True
    fractions = np.count_nonzero(values % 1)
    if is_whole(own) and own.any() and fractions > 0.9 * np.count_nonzero(values):
        return True
    between = range(column + 1, others[0]) if column < others[0] else range(others[-1] + 1, column)
    is_outside = not others[0] < column < others[-1]
    is_an_age = table.columns.name(column).lower() == "age" and 18 <= own.min() <= own.max() <= 100
    is_a_sex = table.columns.name(column).lower() == "sex" and set(own) in ({0, 1}, {1, 2})
    is_clinical = bool(is_outside and (is_an_age or is_a_sex))
    return is_clinical or any(at not in doubtful for at in between)


def _are_codes(table: Table, column: int) -> bool:
    numbers = table.numbers(column)
    return is_whole(numbers) and 2 * len(np.unique(numbers)) <= len(numbers)
