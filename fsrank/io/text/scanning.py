"""A compiled pass over the rows of a large text file, three times as fast as `tokens`.

It takes only blocks of whole rows, and only numbers that it can round exactly. Any other cell is
handed back as text, and any other block is left to `tokens`.
"""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.compiled import exact_kernel, step
from fsrank.io.text.tokens import Bytes

_NEWLINE, _SPACE, _PLUS, _MINUS, _ZERO, _E, _N, _A = b"\n +-0eNA"
# Every power of ten up to here is exact in a double, as is every whole number up to 2 ** 53.
_POWERS = np.array([float(10**power) for power in range(23)])
_MOST_DIGITS = 18


@exact_kernel
def scan_rows(
    data: Bytes, marks: Bytes, verbatim: Mask, out: Floats, places: Integers, texts: Bytes
) -> tuple[int, int]:
    """Fill `out`, and put the other cells in `places` and, a line each, in `texts`.

    `marks` are the separator, the decimal mark and the quote. Returns the number of other cells
    and of their bytes, or -1 twice for a block that is not regular.
    """
    separator, decimal, quote = marks[0], marks[1], marks[2]
    n_rows, width = out.shape
    at = n_others = n_bytes = 0
    for row in range(n_rows):
        has_numbers = False
        for column in range(width):
            start = at
            is_negative = _byte(data, at) == _MINUS
            whole, exponent, at = _decimal(data, at + is_negative, decimal)
            value = _rounded(whole, exponent)
            border = separator if column < width - 1 else _NEWLINE
            if _byte(data, at) == border and not np.isnan(value) and not verbatim[column]:
                out[row, column] = value * (1 - 2 * is_negative)
                has_numbers = True
                at += 1
                continue
            at = _cell_end(data, start, separator, quote)
            if at < 0 or data[at] != border or (at == start and separator == _SPACE):
                return -1, -1
            out[row, column] = np.nan
            is_na = at == start + 2 and data[start] == _N and data[start + 1] == _A
            if at > start and not (is_na and has_numbers and not verbatim[column]):
                if n_others == len(places):
                    return -1, -1
                places[n_others] = row * width + column
                n_others += 1
                for byte in range(start, at):
                    texts[n_bytes] = data[byte]
                    n_bytes += 1
                texts[n_bytes] = _NEWLINE
                n_bytes += 1
            at += 1
    return n_others, n_bytes


@step
def _cell_end(data: Bytes, at: int, separator: int, quote: int) -> int:
    """Where the cell ends, or -1 if it has a quoted line end or a quote out of place."""
    may_quote, is_quoted = data[at] == quote, False
    while data[at] != _NEWLINE and (is_quoted or data[at] != separator):
        if data[at] == quote:
            if not may_quote:
                return -1
            is_quoted = not is_quoted
        elif may_quote and not is_quoted:
            return -1
        at += 1
    return -1 if is_quoted else at


@step
def _decimal(data: Bytes, first: int, mark: int) -> tuple[int, int, int]:
    """The unsigned number here as digits and a power of ten, and where it ends.

    The digits are -1 if there are none, or too many. The data end in a line end.
    """
    whole, at = _digits(data, first, 0)
    n_digits, exponent = at - first, 0
    if _byte(data, at) == mark:
        point = at + 1
        whole, at = _digits(data, point, whole)
        exponent = point - at
        n_digits -= exponent
    is_read = n_digits > 0
    if n_digits > _MOST_DIGITS:
        while data[first] == _ZERO or data[first] == mark:
            n_digits -= data[first] == _ZERO
            first += 1
        is_read = n_digits <= _MOST_DIGITS
    if _byte(data, at) | 32 == _E:
        sign = -1 if data[at + 1] == _MINUS else 1
        first = at + 1 + (data[at + 1] == _MINUS or data[at + 1] == _PLUS)
        power, at = _digits(data, first, 0)
        exponent += sign * power
        is_read &= 0 < at - first < 4
    return whole if is_read else -1, exponent, at


@step
def _digits(data: Bytes, at: int, whole: int) -> tuple[int, int]:
    while _ZERO <= _byte(data, at) <= _ZERO + 9:
        whole = 10 * whole + (_byte(data, at) - _ZERO)
        at += 1
    return whole, at


@step
def _byte(data: Bytes, at: int) -> int:
    """An unsigned index needs no check for counting from the end."""
    return np.int64(data[np.uint64(at)])  # type: ignore[return-value]


@exact_kernel
def _rounded(whole: int, exponent: int) -> float:
    """`whole * 10 ** exponent`, correctly rounded, or NaN."""
    if whole < 0 or abs(exponent) >= len(_POWERS):
        return np.nan
    if exponent > 0:
        return whole * _POWERS[exponent] if whole <= 1 << 53 else np.nan
    divisor = _POWERS[-exponent]
    return whole / divisor if whole <= 1 << 53 else _long_quotient(whole, divisor)


@exact_kernel
def _long_quotient(whole: int, divisor: float) -> float:
    """Divide a number too long for a double, or give NaN if the rounding is too close to call."""
    high = float(whole)
    quotient = high / divisor
    # Dekker's product: quotient * divisor is exactly product + error.
    product = quotient * divisor
    q_high, d_high = _upper_half(quotient), _upper_half(divisor)
    q_low, d_low = quotient - q_high, divisor - d_high
    error = ((q_high * d_high - product) + q_high * d_low + q_low * d_high) + q_low * d_low
    correction = (((high - product) - error) + (whole - np.int64(high))) / divisor
    value = quotient + correction * (1 - 1e-9)
    return value if value == quotient + correction * (1 + 1e-9) else np.nan


@exact_kernel
def _upper_half(value: float) -> float:
    scaled = value * (2.0**27 + 1)
    return scaled - (scaled - value)
