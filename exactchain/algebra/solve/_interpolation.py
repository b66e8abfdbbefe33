"""Characteristic polynomials and solutions over polynomials, by evaluating and interpolating.

Each coefficient is a polynomial of known degree in each symbol, so its values on a grid of
integers determine it. FLINT finds the values, and an inverse Vandermonde matrix for each symbol
turns them into coefficients. The grid grows quickly, so this suits one or two symbols.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from flint import fmpz, fmpz_mat, fmpz_mpoly, fmpz_mpoly_ctx
from numpy.typing import NDArray

from exactchain._progress import tracked
from exactchain.algebra._forecasts import USE_VALUES, rational_polynomial_seconds

PolynomialRow = Mapping[int, fmpz_mpoly]
Point = tuple[int, ...]

_SECONDS_PER_PRODUCT = 1e-7
_SECONDS_PER_POINT = 1e-4


def interpolated_coefficients(
    ring: fmpz_mpoly_ctx, matrix: Sequence[PolynomialRow]
) -> list[fmpz_mpoly]:
    """1, q1, ..., qn, where det(t I - M) = t^n + q1 t^(n-1) + ... + qn."""
    matrix_at = _evaluator(matrix)
    degrees = _degrees(matrix, ring.nvars())
    return _from_values(ring, degrees, lambda point: matrix_at(point).charpoly().coeffs()[::-1])


def interpolated_solution(
    ring: fmpz_mpoly_ctx, matrix: Sequence[PolynomialRow], right: Sequence[fmpz_mpoly]
) -> tuple[list[fmpz_mpoly], fmpz_mpoly]:
    """adj(M) times ``right``, and det(M). Their quotient solves M x = ``right``."""
    matrix_at = _evaluator(matrix)

    def values(point: Point) -> list[Any]:
        numbers, column = matrix_at(point), fmpz_mat([[entry(*point)] for entry in right])
        determinant = numbers.det()
        return [*_adjugate_times(numbers, determinant, column), determinant]

    degrees = _degrees([*matrix, dict(enumerate(right))], ring.nvars())
    *numerators, denominator = _from_values(ring, degrees, values)
    return numerators, denominator


def _adjugate_times(matrix: fmpz_mat, determinant: fmpz, column: fmpz_mat) -> list[fmpz]:
    if determinant:
        return [
            x.numerator * (determinant // x.denominator) for x in matrix.solve(column).entries()
        ]
    vector = column  # The Cayley-Hamilton theorem is slower, but holds for a singular matrix.
    for q in matrix.charpoly().coeffs()[-2:0:-1]:
        vector = matrix * vector + column * q
    return list((vector if matrix.nrows() % 2 else -vector).entries())


def _evaluator(matrix: Sequence[PolynomialRow]) -> Callable[[Point], fmpz_mat]:
    size = len(matrix)
    by_monomial: dict[tuple[int, ...], fmpz_mat] = defaultdict(lambda: fmpz_mat(size, size))
    for i, row in enumerate(matrix):
        for j, entry in row.items():
            for monomial, coefficient in entry.terms():
                by_monomial[monomial][i, j] = coefficient

    def matrix_at(point: Point) -> fmpz_mat:
        terms = (part * math.prod(map(pow, point, powers)) for powers, part in by_monomial.items())
        return sum(terms, fmpz_mat(size, size))

    return matrix_at


def _from_values(
    ring: fmpz_mpoly_ctx, degrees: Sequence[int], values: Callable[[Point], list[Any]]
) -> list[fmpz_mpoly]:
    """The polynomials of at most these degrees that take ``values`` at each point."""
    axes = [range(-(degree // 2), degree - degree // 2 + 1) for degree in degrees]
    shape = list(map(len, axes))
    grid = tracked(itertools.product(*axes), "Evaluating at points", math.prod(shape), USE_VALUES)
    table = np.array(list(map(values, grid)), object).T.reshape(-1, *shape)
    for axis, points in enumerate(axes, 1):
        table = _interpolated(table.swapaxes(0, axis), points).swapaxes(0, axis)
    return [ring.from_dict({at: x for at, x in np.ndenumerate(each) if x}) for each in table]


def interpolation_seconds(
    ring: fmpz_mpoly_ctx, matrix: Sequence[PolynomialRow], right: Sequence[fmpz_mpoly] = ()
) -> float:
    """About how long the coefficients take, or with ``right`` the solution."""
    size, degrees = len(matrix), _degrees([*matrix, dict(enumerate(right))], ring.nvars())
    entries = [entry for row in matrix for entry in row.values() if entry]
    monomials = len({monomial for entry in entries for monomial in entry.monoms()})
    bits = size * height_bits(entries) + sum(degree * degree.bit_length() for degree in degrees)
    products = monomials * size**2 + (size + max(degrees)) * sum(degrees) * (1 + bits // 1_000)
    products += sum(map(len, right))
    each = _SECONDS_PER_POINT + products * _SECONDS_PER_PRODUCT
    points = math.prod(degree + 1.0 for degree in degrees)
    return points * (each + rational_polynomial_seconds(size, bits))


def height_bits(polynomials: Iterable[fmpz_mpoly]) -> int:
    """The length of the longest coefficient."""
    return max((x.bit_length() for each in polynomials for x in each.coeffs()), default=0)


def _degrees(matrix: Sequence[PolynomialRow], symbols: int) -> list[int]:
    """For each symbol, a bound on its degree in any product of entries from distinct rows."""
    by_row = [[entry.degrees() for entry in row.values() if entry] for row in matrix]
    return [
        sum(max((int(each[symbol]) for each in row), default=0) for row in by_row)
        for symbol in range(symbols)
    ]


def _interpolated(values: NDArray[Any], points: Sequence[int]) -> NDArray[Any]:
    """The coefficients of the integer polynomials whose values run along the first axis."""
    vandermonde = fmpz_mat([[point**k for k in range(len(points))] for point in points])
    inverse, denominator = vandermonde.inv().numer_denom()  # type: ignore[attr-defined]
    scaled = inverse * fmpz_mat(values.reshape(len(points), -1).tolist())
    return np.array([x // denominator for x in scaled.entries()], object).reshape(values.shape)
