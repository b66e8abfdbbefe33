"""The quick spelling of a quotient of polynomials, against sympy's printer."""

import random

import pytest
import sympy

from exactchain.algebra.values._field import Field
from exactchain.algebra.values._functions import RationalFunction
from exactchain.algebra.values._printing import _spell_formula, _spell_quotient

a, b = sympy.symbols("a b")


@pytest.mark.parametrize("seed", range(30))
def test_a_quotient_is_spelled_as_any_formula_is(seed):
    draw, field = random.Random(seed), Field(sympy.symbols("B a x10 x2")[: 1 + seed % 4])

    def polynomial():
        count = draw.choice([6, 6, 70])
        monomials = {tuple(draw.randrange(count) for _ in field.symbols) for _ in range(count)}
        monomials |= {(seed % 2,) * len(field.symbols)}
        numbers = [-1, 1, -2, 6, 10**30]
        return field.ring.from_dict({each: draw.choice(numbers) for each in sorted(monomials)})

    value = field.value(RationalFunction(polynomial(), polynomial()))
    assert _spell_quotient(value) == _spell_formula(value)


@pytest.mark.parametrize("above", [1 + a / 2, 1 + 1 / a, 1 + sympy.sqrt(a), a + sympy.sqrt(2), a])
def test_other_quotients_are_left_to_sympy(above):
    assert _spell_quotient(above / (1 - b)) is None
    assert _spell_quotient((1 - b) / above) is None
