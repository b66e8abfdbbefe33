"""Characteristic polynomials and linear systems over a ring of polynomials, without division.

Berkowitz's algorithm finds det(t I - M) = t^n + q1 t^(n-1) + ... + qn from that of each leading
principal submatrix of M in turn. By the Cayley-Hamilton theorem, the inverse of M is then
-(M^(n-1) + q1 M^(n-2) + ... + q(n-1)) / qn. Nearly every product has an entry of M as a factor,
and those are small. With few symbols, interpolation finds the q, or the solution, sooner.
"""

import math
from collections.abc import Sequence
from functools import cached_property

from flint import fmpz_mpoly

from exactchain._progress import tracked, warn_if_slow
from exactchain.algebra._forecasts import USE_VALUES, berkowitz_seconds
from exactchain.algebra.solve._interpolation import (
    PolynomialRow,
    height_bits,
    interpolated_coefficients,
    interpolated_solution,
    interpolation_seconds,
)
from exactchain.algebra.values._field import ANSWER_TERMS, Field, Row, Scalar, cleared_rows
from exactchain.algebra.values._functions import RationalFunction

_QUICK_SECONDS = 0.1


def characteristic_coefficients(field: Field, matrix: Sequence[PolynomialRow]) -> list[fmpz_mpoly]:
    """1, q1, ..., qn."""
    size, seconds = len(matrix), expansion_seconds(matrix, determinant_terms(matrix))
    by_points = interpolation_seconds(field.ring, matrix) if seconds > _QUICK_SECONDS else math.inf
    warn_if_slow(min(seconds, by_points), f"a class of {size:,} states with symbols", USE_VALUES)
    if by_points < seconds:
        return interpolated_coefficients(field.ring, matrix)
    return _expanded(field, matrix)


def expansion_seconds(matrix: Sequence[PolynomialRow], terms: int) -> float:
    """About how long Berkowitz's algorithm takes, if its results have so many terms."""
    entries = [entry for row in matrix for entry in row.values()]
    entry_terms = sum(map(len, entries))
    return berkowitz_seconds(len(matrix), len(entries), entry_terms, terms, height_bits(entries))


def _expanded(field: Field, matrix: Sequence[PolynomialRow]) -> list[fmpz_mpoly]:
    zero, one = field.ring.constant(0), field.ring.constant(1)
    coefficients = [one]
    for k, row in enumerate(tracked(matrix, "Expanding a determinant", len(matrix))):
        column = [earlier.get(k, zero) for earlier in matrix[:k]]
        toeplitz = [one, -row.get(k, zero)]
        for power in range(k):
            if power:
                column = [_dot(earlier, column, zero) for earlier in matrix[:k]]
            toeplitz.append(-_dot(row, column, zero))
        coefficients = [
            sum((toeplitz[i - j] * q for j, q in enumerate(coefficients[: i + 1])), zero)
            for i in range(k + 2)
        ]
    return coefficients


def determinant_terms(matrix: Sequence[PolynomialRow]) -> int:
    """A bound on the terms of a sum of products, each of one entry from every row."""
    rows = [entries for row in matrix if (entries := [x for x in row.values() if x])]
    degree = sum(max(int(x.total_degree()) for x in row) for row in rows)
    degrees = [map(max, zip(*(x.degrees() for x in row), strict=True)) for row in rows]
    by_symbol = [int(sum(column)) for column in zip(*degrees, strict=True)]
    return min(
        math.comb(degree + sum(map(bool, by_symbol)), degree),
        math.prod(each + 1 for each in by_symbol),
        math.prod(len({m for x in row for m in x.monoms()}) for row in rows),
    )


class Berkowitz:
    """A solver of ``x = b + A x``, for which M is ``I - A`` with its rows cleared of fractions."""

    def __init__(self, field: Field, rows: Sequence[Row]) -> None:
        self._field = field
        self._matrix, self._scales = cleared_rows(field, rows)
        self._terms = determinant_terms(self._matrix)
        ANSWER_TERMS.check(len(rows) * self._terms)

    def solve(self, constants: Sequence[Scalar]) -> list[Scalar]:
        numerators, denominator = self._field.over_one_denominator(constants)
        right = [x * scale for x, scale in zip(numerators, self._scales, strict=True)]
        terms = determinant_terms([*self._matrix, dict(enumerate(right))])
        ANSWER_TERMS.check(len(right) * terms)
        ring, size = self._field.ring, len(right)
        # Its n products with the matrix stand beside the n²/4 of the coefficients.
        seconds = expansion_seconds(self._matrix, terms) * 4 / size
        if "_coefficients" not in vars(self):
            seconds += expansion_seconds(self._matrix, self._terms)
        by_points = math.inf
        if seconds > _QUICK_SECONDS:
            by_points = interpolation_seconds(ring, self._matrix, right)
        if by_points < seconds:
            warn_if_slow(by_points, f"a class of {size:,} states with symbols", USE_VALUES)
            vector, determinant = interpolated_solution(ring, self._matrix, right)
        else:
            vector, determinant = self._expanded_solution(right)
        denominator *= determinant
        cancelling = tracked(vector, "Cancelling common factors", size, USE_VALUES)
        return [RationalFunction(x, denominator) for x in cancelling]

    @cached_property
    def _coefficients(self) -> list[fmpz_mpoly]:
        return characteristic_coefficients(self._field, self._matrix)

    def _expanded_solution(self, right: list[fmpz_mpoly]) -> tuple[list[fmpz_mpoly], fmpz_mpoly]:
        vector, zero = right, self._field.ring.constant(0)
        for q in tracked(self._coefficients[1:-1], "Solving a symbolic class", len(right)):
            products = (_dot(row, vector, zero) for row in self._matrix)
            vector = [x + q * y for x, y in zip(products, right, strict=True)]
        return vector, -self._coefficients[-1]


def _dot(row: PolynomialRow, vector: Sequence[fmpz_mpoly], zero: fmpz_mpoly) -> fmpz_mpoly:
    """The product of ``vector`` with as many leading columns of ``row`` as it has entries."""
    return sum((x * vector[j] for j, x in row.items() if j < len(vector)), zero)
