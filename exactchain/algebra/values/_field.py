"""The field that a computation lives in: the rationals, or rational functions of some symbols.

Users give and get sympy values. In between, work is done on *scalars*, which are FLINT values
with the usual operators. A scalar is false exactly when it is zero.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import sympy
from flint import fmpq, fmpz_mpoly_ctx

from exactchain._errors import InputError, quoted
from exactchain._limits import Limit
from exactchain.algebra.values._conversion import Converter
from exactchain.algebra.values._functions import RationalFunction, polynomial_ring
from exactchain.algebra.values._printing import spell

Scalar: TypeAlias = Any
"""An ``fmpq`` or a ``RationalFunction``; the field decides which."""
RingElement: TypeAlias = Any
"""The numerator or the denominator of a scalar: an ``fmpz`` or an ``fmpz_mpoly``."""
Row = Mapping[int, Scalar]
"""The non-zero entries of a row, by column."""

SYMBOLS = Limit("symbols", 100, "symbols", "give some of them values with `values=`")
DEGREE = Limit("weight_degree", 1_000, "for the degree of a weight")
TERMS = Limit("weight_terms", 20_000, "terms in a weight, multiplied out")
ANSWER_DIGITS = Limit(
    "answer_digits",
    300_000_000,
    "digits in the exact answers to one question",
    "ask for proved digits with `digits=`, or for less with `only=`",
)
ANSWER_TERMS = Limit(
    "answer_terms",
    400_000,
    "terms in the formulas that answer one question",
    "give symbols values with `values=`, or ask for less with `only=`",
)

_SHORT_BITS = 2_000


@dataclass(frozen=True)
class Field:
    """The rational functions of ``symbols``, or the rationals if there are none.

    >>> a = sympy.Symbol("a")
    >>> field = Field.containing([a])
    >>> field.value(field.scalar(1 - a**2) / field.scalar(1 - a))
    a + 1
    """

    symbols: tuple[sympy.Symbol, ...] = ()

    @classmethod
    def containing(cls, values: Iterable[sympy.Expr]) -> "Field":
        symbols = {symbol for value in values for symbol in value.free_symbols}
        SYMBOLS.check(len(symbols))
        return cls(tuple(sorted(symbols, key=str)))

    @cached_property
    def zero(self) -> Scalar:
        return self.scalar(0)

    @cached_property
    def one(self) -> Scalar:
        return self.scalar(1)

    @cached_property
    def _converter(self) -> Converter:
        return Converter(self.symbols)

    @property
    def ring(self) -> fmpz_mpoly_ctx:
        return polynomial_ring(len(self.symbols))

    def __reduce__(self) -> tuple[Any, ...]:
        return Field, (self.symbols,)

    def sum(self, scalars: Iterable[Scalar]) -> Scalar:
        return sum(scalars, self.zero)

    def dot(self, row: Row, values: Sequence[Scalar] | Row) -> Scalar:
        """The sum of ``row[j] * values[j]``. Long terms are put in lowest terms only once."""
        one = self.one
        terms = [values[j] if share is one else share * values[j] for j, share in row.items()]
        if len(terms) == 1:
            return terms[0]
        if not self.symbols and all(term.height_bits() < _SHORT_BITS for term in terms):
            return self.sum(terms)
        above, below = self.zero.numerator, self.zero.denominator
        for term in terms:
            common = below.gcd(term.denominator)
            extra = term.denominator / common
            above, below = above * extra + term.numerator * (below / common), below * extra
        return RationalFunction(above, below) if self.symbols else fmpq(above, below)

    def step(self, row: Row, values: Sequence[Scalar], constant: Scalar) -> Scalar:
        """``constant`` plus the sum of ``row[j] * values[j]``, for a row of a sparse chain.

        There most probabilities are 1 and many values are 0. Those are the field's own ``one``
        and ``zero``, which ``is`` tells far sooner than arithmetic with them would be done.
        """
        zero, one, total = self.zero, self.one, constant
        for j, entry in row.items():
            if (term := values[j]) is not zero:
                if entry is not one:
                    term = entry * term
                total = term if total is zero else total + term
        return total

    def over_one_denominator(
        self, scalars: Iterable[Scalar]
    ) -> tuple[list[RingElement], RingElement]:
        """The numerators of ``scalars`` over their least common denominator, and that."""
        fractions = [(scalar.numerator, scalar.denominator) for scalar in scalars]
        common = self.one.denominator
        for _, below in fractions:
            if below != common:
                common *= below / common.gcd(below)
        return [above * (common / below) for above, below in fractions], common

    def scalar(self, value: sympy.Expr | Fraction | int) -> Scalar:
        if isinstance(value, int | Fraction | sympy.Rational):
            if not self.symbols:
                return fmpq(value.numerator, value.denominator)
            constant = self.ring.constant
            return RationalFunction(constant(value.numerator), constant(value.denominator))
        if value in self.symbols:
            return RationalFunction(self.ring.gen(self.symbols.index(value)), self.ring.constant(1))
        if value.is_Add or value.is_Mul:
            total, *operands = map(self.scalar, value.args)
            for operand in operands:
                total = total + operand if value.is_Add else total * operand
                _check_size(total)
            return total
        if value.is_Pow and value.exp.is_Integer:
            base = self.scalar(value.base)
            if not base:
                raise InputError(f"{quoted(spell(value))} divides by zero")
            _check_size(base, abs(int(value.exp)))
            return base ** int(value.exp)
        raise InputError(f"{quoted(spell(value))} is not a fraction or a quotient of polynomials")

    def value(self, scalar: Scalar) -> sympy.Expr:
        if isinstance(scalar, RationalFunction):
            return self._converter.quotient(scalar.numerator, scalar.denominator)
        return sympy.Rational.from_coprime_ints(int(scalar.numerator), int(scalar.denominator))


class Meter:
    """A running total of the size of ``count`` answers, each of which is passed through it.

    It raises ``LimitError`` as soon as they are on course to pass the limit on their size.
    """

    def __init__(self, field: Field, count: int) -> None:
        self._symbolic = bool(field.symbols)
        self._limit = ANSWER_TERMS if field.symbols else ANSWER_DIGITS
        self._least_sample = self._limit.maximum / 20  # A smaller one would predict too little.
        self._count = count
        self._seen = self._size = 0

    def __call__(self, scalar: Scalar) -> Scalar:
        self.add([scalar])
        return scalar

    def add(self, scalars: Sequence[Scalar]) -> None:
        self._seen += len(scalars)
        if self._symbolic:
            self._size += sum(len(scalar.numerator) for scalar in scalars)
        else:
            self._size += sum(map(fmpq.height_bits, scalars)) * 3 // 10
        if self._size > self._least_sample:
            self._limit.check(self._size * min(self._count // self._seen, 20))


def cleared_rows(
    field: Field, rows: Sequence[Row]
) -> tuple[list[dict[int, RingElement]], list[RingElement]]:
    """The rows of ``I - A`` cleared of fractions, and what each was multiplied by."""
    matrix, scales = [], []
    for i, row in enumerate(rows):
        numerators, scale = field.over_one_denominator(row.values())
        line = {j: -above for j, above in zip(row, numerators, strict=True)}
        line[i] = line.get(i, 0) + scale
        matrix.append(line)
        scales.append(scale)
    return matrix, scales


def _check_size(scalar: Scalar, exponent: int = 1) -> None:
    """Refuse a power of ``scalar`` that would be too large, before it is multiplied out."""
    if isinstance(scalar, RationalFunction):
        for part in filter(None, (scalar.numerator, scalar.denominator)):
            DEGREE.check(int(part.total_degree()) * exponent)
            by_terms = math.comb(len(part) + exponent - 1, exponent)
            by_degrees = math.prod(int(degree) * exponent + 1 for degree in part.degrees())
            TERMS.check(min(by_terms, by_degrees))
