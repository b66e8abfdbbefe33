"""Characteristic polynomials by interpolation, against Berkowitz's algorithm."""

import random

import pytest
import sympy

from exactchain import limits, read_value
from exactchain.algebra.solve._berkowitz import _expanded
from exactchain.algebra.solve._interpolation import (
    interpolated_coefficients,
    interpolated_solution,
)
from exactchain.algebra.values._field import Field


@pytest.mark.parametrize("seed", range(24))
def test_interpolation_agrees_with_expansion(seed):
    draw, field = random.Random(seed), Field(sympy.symbols("a b c")[: 1 + seed % 3])
    size, highest = draw.randint(1, 6), [draw.randint(0, 2) for _ in field.symbols]

    def entry():
        monomials = [tuple(draw.randint(0, most) for most in highest) for _ in range(3)]
        return field.ring.from_dict({monomial: draw.randint(-9, 9) for monomial in monomials})

    matrix = [{j: entry() for j in range(size) if draw.random() < 0.7} for _ in range(size)]
    coefficients = _expanded(field, matrix)
    assert interpolated_coefficients(field.ring, matrix) == coefficients
    right = [entry() * entry() for _ in range(size)]
    numerators, determinant = interpolated_solution(field.ring, matrix, right)
    assert determinant == (-1) ** size * coefficients[-1]
    products = [sum(x * numerators[j] for j, x in row.items()) for row in matrix]
    assert products == [determinant * x for x in right]


def test_a_long_denominator_is_no_large_power():
    with limits(power_digits=5):
        assert read_value("1/(1234567 + a)") == 1 / (1234567 + sympy.Symbol("a"))
