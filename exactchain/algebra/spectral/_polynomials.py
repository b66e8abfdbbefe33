"""The characteristic polynomial det(x I - A), as irreducible factors over the field of A."""

import math
from collections.abc import Sequence
from functools import reduce

import sympy
from flint import fmpq_mat

from exactchain._errors import UndecidedError
from exactchain._limits import Limit
from exactchain.algebra._forecasts import (
    ASK_FOR_LESS,
    before_long_call,
    rational_polynomial_seconds,
)
from exactchain.algebra.solve._berkowitz import characteristic_coefficients, determinant_terms
from exactchain.algebra.values._field import ANSWER_TERMS, Field, Row, Scalar
from exactchain.algebra.values._functions import RationalFunction
from exactchain.algebra.values._printing import ascending_terms

RATIONAL_STATES = Limit("spectrum_states", 128, "states in a class for a characteristic polynomial")
SYMBOLIC_STATES = Limit(
    "symbolic_spectrum_states", 16, "states in a class for a symbolic characteristic polynomial"
)
COEFFICIENT_BITS = Limit(
    "spectrum_bits", 100_000, "bits in a coefficient of a characteristic polynomial"
)

Polynomial = tuple[Scalar, ...]
"""The coefficients of a monic polynomial, its constant term first."""


def characteristic_factors(field: Field, rows: Sequence[Row]) -> dict[Polynomial, int]:
    """The irreducible factors of det(x I - A) with their multiplicities, by rising degree."""
    if len(rows) > 1:
        check_class_size(field, len(rows))
    return factors_of_any_size(field, rows)


def factors_of_any_size(field: Field, rows: Sequence[Row]) -> dict[Polynomial, int]:
    """``characteristic_factors`` for a caller that has its own limit on the states."""
    if len(rows) == 1:
        return {(-rows[0].get(0, field.zero), field.one): 1}
    matrix = [[row.get(j, field.zero) for j in range(len(rows))] for row in rows]
    factors = _symbolic_factors(field, matrix) if field.symbols else _rational_factors(matrix)
    return dict(sorted(factors, key=lambda factor: len(factor[0])))


def polynomial_seconds(rows: Sequence[Row]) -> float:
    """About how long the factors take on numbers; infinite past the limit on their length."""
    scale = math.lcm(*{int(x.denominator) for row in rows for x in row.values()})
    bits = len(rows) * scale.bit_length()
    if bits > COEFFICIENT_BITS.maximum:
        return math.inf
    return rational_polynomial_seconds(len(rows), bits)


def check_class_size(field: Field, size: int) -> None:
    undecided_past(SYMBOLIC_STATES if field.symbols else RATIONAL_STATES, size)


def undecided_past(limit: Limit, size: int) -> None:
    """Leave one part of the spectrum undecided if ``size`` is past ``limit``."""
    if size > limit.maximum:
        raise UndecidedError(
            f"{size:,} is past the limit of {limit.maximum:,} {limit.what}; "
            f"raise it with `limits({limit.name}=N)`"
        )


def _rational_factors(matrix: list[list[Scalar]]) -> list[tuple[Polynomial, int]]:
    scale = math.lcm(*{int(x.denominator) for row in matrix for x in row})
    bits = len(matrix) * scale.bit_length()
    undecided_past(COEFFICIENT_BITS, bits)
    seconds = rational_polynomial_seconds(len(matrix), bits)
    before_long_call(seconds, "the characteristic polynomial", ASK_FOR_LESS)
    _, factors = fmpq_mat(matrix).charpoly().factor()
    return [(tuple((f / f.leading_coefficient()).coeffs()), times) for f, times in factors]


def _symbolic_factors(field: Field, matrix: list[list[Scalar]]) -> list[tuple[Polynomial, int]]:
    scale = reduce(lambda a, b: a * b / a.gcd(b), (x.denominator for row in matrix for x in row))
    cleared = [
        {j: x.numerator * (scale / x.denominator) for j, x in enumerate(row) if x} for row in matrix
    ]
    undecided_past(ANSWER_TERMS, len(matrix) * determinant_terms(cleared))
    descending = characteristic_coefficients(field, cleared)
    ring = field.ring.append_gens("eigenvalue")
    variable = ring.gens()[-1] * scale.project_to_context(ring)
    polynomial = reduce(
        lambda total, c: total * variable + c.project_to_context(ring), descending, ring.constant(0)
    )
    factors = []
    for factor, times in polynomial.factor()[1]:
        terms: list[dict[tuple[int, ...], int]] = [{} for _ in range(factor.degrees()[-1] + 1)]
        for (*exponents, degree), coefficient in factor.terms():
            terms[degree][tuple(exponents)] = int(coefficient)
        parts = list(map(field.ring.from_dict, terms))
        if len(parts) > 1:
            factors.append((tuple(RationalFunction(part, parts[-1]) for part in parts), times))
    return factors


def expression(field: Field, polynomial: Sequence[Scalar], variable: sympy.Expr) -> sympy.Expr:
    return sympy.Add(*(field.value(c) * variable**k for k, c in enumerate(polynomial)))


def factored(field: Field, scalar: Scalar) -> sympy.Expr:
    """Like ``field.value``, but with numerator and denominator as products."""
    if not isinstance(scalar, RationalFunction):
        return field.value(scalar)
    number, parts = sympy.S.One, []
    for polynomial, sign in ((scalar.numerator, 1), (scalar.denominator, -1)):
        content, factors = polynomial.factor()
        number *= sympy.Integer(int(content)) ** sign
        for factor, times in factors:
            part = field.value(RationalFunction(factor, field.ring.constant(1)))
            if ascending_terms(part)[0].could_extract_minus_sign():
                part, number = -part, number * (-1) ** times
            parts.append(part ** (sign * times))
    return sympy.Mul(number, *parts)
