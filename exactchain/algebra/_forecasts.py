"""Predictions of running time, made before the work begins.

Each is a count of operations times a constant that was fitted to measured runs, and is meant to
be right within a small factor. ``python -m benchmarks.forecasts`` compares them with the clock.
"""

from collections.abc import Iterable

from exactchain._errors import TimeLimitError
from exactchain._progress import warn_if_slow
from exactchain._time_limit import seconds_left
from exactchain.algebra.values._field import Field, Row

USE_DIGITS = "ask for proved digits with `digits=`"
USE_VALUES = "give the symbols values with `values=`"
ASK_FOR_LESS = "ask for less with `only=`"

_TOLERATED_OVERRUN = 2
"""Seconds by which a call may be predicted to pass the time limit, and still begin."""


def before_long_call(seconds: float, activity: str, way_out: str) -> None:
    """Announce one call into FLINT. It cannot be interrupted, so it must fit the time limit."""
    if seconds > seconds_left() + _TOLERATED_OVERRUN:
        raise TimeLimitError(
            f"{activity} would take about {seconds:,.0f} s, which is past the time limit; "
            f"{way_out}, or allow more with `time_limit=`"
        )
    warn_if_slow(seconds, activity, way_out)


def determinant_bits(rows: Iterable[Row]) -> int:
    """A bound on the length of det(I - A), once each row is cleared of fractions."""
    field = Field()
    return sum(field.over_one_denominator(row.values())[1].bit_length() for row in rows)


def dense_solve_seconds(size: int, bits: int) -> float:
    """Dixon's method takes one product with the matrix for each word of the determinant."""
    words_in_entry = 1 + bits / size / 64
    return 2e-10 * size**2 * bits * words_in_entry


def lifting_seconds(size: int, entries: int, bits: int, answer_bits: int) -> float:
    """A sparse product for each digit, and then a greatest common divisor for each answer."""
    digits = (answer_bits + bits) / 44
    seconds_per_entry = 3e-7 if bits > 54 * size else 3e-9  # Python's integers, or numpy's.
    return float(digits * entries * seconds_per_entry + 2.5e-10 * size * answer_bits**1.5)


def rational_polynomial_seconds(size: int, bits: int) -> float:
    """A characteristic polynomial modulo one prime for each word of its coefficients."""
    return 5e-11 * size**3 * bits


def formula_seconds(denominator_terms: int) -> float:
    """Bringing the answers to a common denominator, and turning them into sympy values."""
    return 1e-4 * denominator_terms


def berkowitz_seconds(
    size: int, entries: int, entry_terms: int, answer_terms: int, entry_bits: int
) -> float:
    """size²/4 products with the matrix, whose ``entries`` have ``entry_terms`` terms in all."""
    words = 1 + entry_bits // 64, size * entry_bits / 64
    seconds_per_term = 5e-8 + 1.5e-9 * words[0] * words[1]
    return size**2 / 4 * (1e-6 * entries + seconds_per_term * entry_terms * answer_terms)
