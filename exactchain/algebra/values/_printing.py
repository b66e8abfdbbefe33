"""Exact values as text: of any length, and as one fraction with its constant term first."""

import decimal as decimals
import math
from functools import lru_cache

import sympy
from flint import fmpz
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from exactchain.algebra.values._values import Enclosure, Value

DIGITS = 6

Rank = tuple[bool, int, list[tuple[str, int]]]
Term = tuple[Rank, int, str]
"""The place of a term in its sum, its coefficient, and its monomial as text."""


def one_fraction(value: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """Numerator and denominator as an author would write them: (1 - a)/3, and 1/(1 - a)."""
    if value.is_number and not value.is_Rational:
        return value, sympy.S.One
    if not value.is_rational_function():
        content, rest = value.primitive()
        has_root = any(term.is_Pow and term.exp == sympy.S.Half for term in rest.args)
        is_shared = value.is_Add and content.p == 1 and has_root
        return (rest, sympy.Integer(content.q)) if is_shared else (value, sympy.S.One)
    above, below = value.as_numer_denom()
    if below.is_Add and ascending_terms(below)[0].as_coeff_Mul()[0].is_negative:
        return -above, -below
    return above, below


def ascending_terms(total: sympy.Expr) -> list[sympy.Expr]:
    """The terms of a sum, by rising degree and then alphabetically."""
    return sorted(sympy.Add.make_args(total), key=_rank)


def _rank(term: sympy.Expr) -> Rank:
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(term)]
    degrees = [(b.name, int(e)) for b, e in powers if b.is_Symbol and e.is_Integer]
    others = any(not base.is_Symbol and exponent != 1 for base, exponent in powers)
    return others, sum(e for _, e in degrees), sorted((b, -e) for b, e in degrees)


def spell(value: sympy.Expr | int) -> str:
    """Text in sympy's syntax, which ``read_value`` reads back.

    >>> a, d = sympy.symbols("a d")
    >>> spell((1 - a - d) / 3)
    '(1 - a - d)/3'
    """
    if isinstance(value, int | sympy.Rational):
        return _spell_rational(value)
    return _spell_quotient(value) or _spell_formula(value)


def _spell_formula(value: sympy.Expr) -> str:
    above, below = one_fraction(value)
    printer = _Printer()
    if below == 1:
        return str(printer.doprint(above))
    top = f"({printer.doprint(above)})" if above.is_Add else printer.doprint(above)
    return f"{top}/{printer.parenthesize(below, PRECEDENCE['Mul'])}"


def _spell_quotient(value: sympy.Expr) -> str | None:
    """The text of ``_spell_formula``, if ``value`` is a quotient of two sums over the integers.

    Long answers have that form, and sympy would take most of a command's time to rebuild and
    print them.
    """
    match sympy.Mul.make_args(value):
        case sympy.Pow(base=sympy.Add() as below, exp=-1), sympy.Add() as above:
            top, bottom = _integer_terms(above), _integer_terms(below)
            if top and bottom:
                sign = -1 if bottom[0][1] < 0 else 1
                return f"({_spell_terms(top, sign)})/({_spell_terms(bottom, sign)})"
    return None


def _integer_terms(total: sympy.Add) -> list[Term] | None:
    """The terms in ascending order, if each is an integer times powers of symbols."""
    terms = []
    for term in total.args:
        coefficient, rest = term.as_coeff_Mul()
        if not coefficient.is_Integer or (monomial := _monomial(rest)) is None:
            return None
        rank, text = monomial
        terms.append((rank, coefficient.p, text))
    return sorted(terms)


@lru_cache(maxsize=2**15)
def _monomial(product: sympy.Expr) -> tuple[Rank, str] | None:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(product))
    if product == 1 or all(b.is_Symbol and e.is_Integer and e.p > 0 for b, e in powers):
        return _rank(product), _Printer().doprint(product)
    return None


def _spell_terms(terms: list[Term], sign: int) -> str:
    parts = []
    for _, coefficient, monomial in terms:
        factors = [text for text in (_spell_rational(abs(coefficient)), monomial) if text != "1"]
        parts += [" - " if sign * coefficient < 0 else " + ", "*".join(factors) or "1"]
    parts[0] = "-" if parts[0] == " - " else ""
    return "".join(parts)


def decimal(
    value: sympy.Expr, digits: int = DIGITS, rounding: str = decimals.ROUND_HALF_EVEN
) -> decimals.Decimal:
    """A real number to ``digits`` significant digits. A rational is rounded exactly as asked.

    >>> print(decimal(sympy.Rational(17, 18), 3, decimals.ROUND_CEILING))
    0.945
    """
    near = value if value.is_Rational else sympy.Rational(value.evalf(digits + 20))
    context = decimals.Context(digits, rounding, decimals.MIN_EMIN, decimals.MAX_EMAX)
    above, below = (decimals.Decimal(_spell_rational(part)) for part in (near.p, near.q))
    return context.divide(above, below)


def bounds(enclosure: Enclosure, digits: int | None = None) -> tuple[str, str]:
    """The ends as decimals rounded outward, by default to as many digits as tell them apart.

    >>> bounds(Enclosure(sympy.Rational(1, 3), sympy.Rational(2, 3)), 3)
    ('0.333', '0.667')
    """
    lower, upper = sympy.Rational(enclosure.lower), sympy.Rational(enclosure.upper)
    if digits is None:
        sharpness = max(abs(lower), abs(upper)) / (upper - lower) if upper > lower else 10**DIGITS
        digits = max(DIGITS, math.ceil(math.log10(int(sharpness) + 1)) + 1)
    below = decimal(lower, digits, decimals.ROUND_FLOOR)
    return f"{below:g}", f"{decimal(upper, digits, decimals.ROUND_CEILING):g}"


def in_full(value: Value) -> str:
    return f"[{', '.join(bounds(value))}]" if isinstance(value, Enclosure) else spell(value)


def _spell_rational(number: sympy.Rational | int) -> str:
    # Python refuses to print an int of over 4,300 digits; FLINT does not.
    above, below = fmpz(number.numerator), fmpz(number.denominator)
    return str(above) if below == 1 else f"{above}/{below}"


class _Printer(StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, total: sympy.Expr, order: object = None) -> list[sympy.Expr]:
        return ascending_terms(total)

    def _print_Rational(self, number: sympy.Rational) -> str:  # noqa: N802
        return _spell_rational(number)

    _print_Integer = _print_Rational  # noqa: N815

    def _print_ImaginaryUnit(self, _: sympy.Expr) -> str:  # noqa: N802
        return "sqrt(-1)"  # I may be a user's symbol.
