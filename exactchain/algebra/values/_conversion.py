"""FLINT's polynomials as sympy expressions, equal to those that a user would build."""

from collections.abc import Sequence
from functools import cmp_to_key, lru_cache
from typing import Any

import sympy
from flint import fmpz_mpoly

_LONG_SUM = 50
_SYMPY_ORDER = cmp_to_key(sympy.Basic.compare)


class Converter:
    """Converts quotients of polynomials in ``symbols``.

    The answers to one question share their monomials and mostly their denominator, so it
    remembers both.
    """

    def __init__(self, symbols: Sequence[sympy.Symbol]) -> None:
        self._symbols = symbols
        self._monomials: dict[Any, list[sympy.Expr]] = {}
        self._last_denominator: tuple[fmpz_mpoly, sympy.Expr] | None = None

    def quotient(self, numerator: fmpz_mpoly, denominator: fmpz_mpoly) -> sympy.Expr:
        last = self._last_denominator
        if last is None or last[0] != denominator:
            last = self._last_denominator = denominator, 1 / self._polynomial(denominator)
        return self._polynomial(numerator) * last[1]

    def _polynomial(self, polynomial: fmpz_mpoly) -> sympy.Expr:
        terms = [(int(number), self._factors(powers)) for powers, number in polynomial.terms()]
        if len(terms) < _LONG_SUM:
            return sympy.Add(*(sympy.Mul(number, *factors) for number, factors in terms))
        # Evaluation would spend most of its time looking for like terms, and there are none.
        # That leaves sympy's sorting, which is quick on a list that is nearly in order.
        terms.sort(key=lambda term: (len(term[1]), term[0]))
        products = sorted((_product(*term) for term in terms), key=_SYMPY_ORDER)
        return sympy.Add(*products, evaluate=False)

    def _factors(self, powers: Any) -> list[sympy.Expr]:
        if powers not in self._monomials:
            factors = (_power(s, int(n)) for s, n in zip(self._symbols, powers, strict=True) if n)
            self._monomials[powers] = sorted(factors, key=_SYMPY_ORDER)
        return self._monomials[powers]


@lru_cache(maxsize=4_096)
def _power(symbol: sympy.Symbol, exponent: int) -> sympy.Expr:
    """sympy has a cache of its own, but a long sum empties it."""
    return symbol**exponent


def _product(number: int, factors: Sequence[sympy.Expr]) -> sympy.Expr:
    """What ``Mul(..., evaluate=False)`` gives, in a fifth of the time, for factors in order."""
    coefficient = [] if number == 1 else [sympy.Integer(number)]
    return sympy.Mul._from_args((*coefficient, *factors), is_commutative=True)
