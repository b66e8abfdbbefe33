"""The reader of numbers and formulas. It builds sympy values and never evaluates text."""

import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache

import sympy
from flint import fmpq, fmpz
from lark import Lark, Token, Tree, UnexpectedInput

from exactchain._errors import InputError, located, quoted, unknown
from exactchain._limits import Limit
from exactchain.algebra.values._field import DEGREE, Field
from exactchain.algebra.values._values import ValueLike

DEPTH = Limit("expression_depth", 50, "levels of nesting in an expression")
EXPONENT = Limit("exponent", 10_000, "for an exponent")
POWER_DIGITS = Limit("power_digits", 100_000, "digits in a power")
ROOT_DIGITS = Limit("root_digits", 2_000, "digits under a root")

_NUMBER = r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?"
_GRAMMAR = rf"""
    ?sum: product ("+" product | subtracted)*
    subtracted: "-" product -> negative
    ?product: signed ("*" signed | divisor)*
    divisor: "/" signed
    ?signed: power | "+" signed | "-" signed -> negative
    ?power: atom (("^" | "**") signed)?
    ?atom: NUMBER | NAME | "(" sum ")"
        | NUMBER "%" -> percentage
        | NAME "(" sum ("," sum)* ")" -> call
    NUMBER: /{_NUMBER}/
    NAME: /[^\W\d]\w*/
    %ignore /\s+/
"""
_TYPOGRAPHY = str.maketrans("−–×·⁄", "--**/")


def read_value(text: str) -> sympy.Expr:
    """The exact value of a number or a formula, such as any that exactchain writes.

    The text is parsed, and never run as Python. A decimal means the fraction that it shows.

    Parameters
    ----------
    text : str
        Numbers, percentages and names, joined by ``+``, ``-``, ``*``, ``/``, ``^`` or ``**``,
        and parentheses. Every name is a symbol, apart from ``oo`` and the functions ``sqrt``,
        ``Abs``, ``Max``, ``binomial`` and ``CRootOf``.

    Returns
    -------
    sympy.Expr
        The value. Its symbols carry no assumptions, so ``a`` equals ``sympy.Symbol("a")``.

    Raises
    ------
    InputError
        If the text is not a formula, or divides by zero.
    LimitError
        If it is nested too deeply, or holds too large a power.

    Examples
    --------
    >>> from exactchain import read_value
    >>> read_value("0.1"), read_value("12.5%"), read_value("(1 - lambda)^2 / E")
    (1/10, 1/8, (1 - lambda)**2/E)
    """
    if re.fullmatch(_NUMBER, text):
        return _number(text)
    if fraction := re.fullmatch(r"([0-9]+)/([1-9][0-9]*)", text):  # Stored results hold millions.
        return Field().value(fmpq(fmpz(fraction[1]), fmpz(fraction[2])))
    try:
        tree = _parser().parse(unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY))
    except UnexpectedInput as error:
        hint = "; write a product with *" if re.search(r"\d\s*[^\W\d]|\)\s*[\w(]", text) else ""
        raise InputError(
            f"{quoted(text)} is not a number or a formula (at character {error.column}){hint}"
        ) from None
    value = _build(tree, depth=0)
    if value.has(sympy.zoo, sympy.nan):
        raise InputError(f"{quoted(text)} has no value; it divides by zero")
    return value


def exact(value: ValueLike) -> sympy.Expr:
    """Whatever a user passes for a number, as a sympy value. A float means the digits it shows."""
    if isinstance(value, str):
        return read_value(value)
    if isinstance(value, numbers.Rational):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    if isinstance(value, sympy.Expr):
        shown = {f: read_value(repr(float(f))) for f in value.atoms(sympy.Float)}
        return value.xreplace(shown)
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return read_value(str(value))
    raise InputError(f"{quoted(str(value))} is not a number or a formula")


def substitution(
    values: Mapping[str, ValueLike], symbols: Iterable[sympy.Symbol]
) -> dict[sympy.Symbol, sympy.Expr]:
    """What ``values`` asks for, with each value that names other set symbols worked out.

    >>> substitution({"a": "0.9", "b": "(1 - a)/2"}, sympy.symbols("a b"))
    {a: 9/10, b: 1/20}
    """
    with located("`values=`"):
        given = {str(name): exact(value) for name, value in values.items()}
        known = {s.name: s for value in given.values() for s in value.free_symbols}
        known |= {symbol.name: symbol for symbol in symbols}
        if strangers := sorted(given.keys() - known.keys()):
            raise unknown("symbol", strangers[0], sorted(known))
        renaming = {sympy.Symbol(name): symbol for name, symbol in known.items()}
        pending = {known[name]: value.xreplace(renaming) for name, value in given.items()}
        settled: dict[sympy.Symbol, sympy.Expr] = {}
        while pending:
            ready = [s for s, value in pending.items() if value.free_symbols.isdisjoint(pending)]
            if not ready:
                raise InputError(f"the value of {min(map(str, pending))} depends on itself")
            settled |= {symbol: substituted(pending.pop(symbol), settled) for symbol in ready}
        return settled


def simplest(value: sympy.Expr) -> sympy.Expr:
    """A quotient of polynomials in lowest terms, so that equal values look equal."""
    return substituted(value, {})


def substituted(value: sympy.Expr, values: Mapping[sympy.Symbol, sympy.Expr]) -> sympy.Expr:
    """``value`` with symbols replaced, in lowest terms."""
    if value.is_Rational:
        return value
    result = _replaced(value, values)
    if result.has(sympy.zoo, sympy.nan):
        raise InputError("the values given make a weight divide by zero")
    field = Field.containing([result])
    return field.value(field.scalar(result))


def _replaced(value: sympy.Expr, values: Mapping[sympy.Symbol, sympy.Expr]) -> sympy.Expr:
    if value.is_Atom:
        return values.get(value, value)
    parts = [_replaced(part, values) for part in value.args]
    return _power(*parts) if value.is_Pow else value.func(*parts)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


def _number(text: str) -> sympy.Rational:
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, places = mantissa.partition(".")
    shift = int(fmpz(exponent.removeprefix("+") or "0"))
    EXPONENT.check(abs(shift))
    return sympy.Integer(int(fmpz(whole + places))) * sympy.Integer(10) ** (shift - len(places))


def _build(node: Tree[Token] | Token, depth: int) -> sympy.Expr:
    DEPTH.check(depth)
    if isinstance(node, Token):
        if node.type == "NUMBER":
            return _number(node)
        return sympy.oo if node == "oo" else sympy.Symbol(str(node))
    if node.data == "call":
        name, *arguments = node.children
        return _call(str(name), [_build(argument, depth + 1) for argument in arguments])
    parts = [_build(child, depth + 1) for child in node.children]
    match node.data:
        case "sum":
            return sympy.Add(*parts)
        case "product":
            return sympy.Mul(*parts)
        case "negative":
            return -parts[0]
        case "divisor":
            return 1 / parts[0]
        case "percentage":
            return parts[0] / 100
        case _:
            return _power(*parts)


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    for number in exponent.atoms(sympy.Rational):
        EXPONENT.check(max(abs(number.p), number.q))
    if exponent.is_number and not exponent.is_Rational:
        raise InputError("an exponent must be a fraction or hold a symbol")
    if exponent.is_Rational and abs(exponent) != 1:  # A reciprocal is no longer than its base.
        bits = sum(n.p.bit_length() + n.q.bit_length() - 1 for n in base.atoms(sympy.Rational))
        digits = bits * math.log10(2)
        POWER_DIGITS.check(int(digits * abs(exponent.p)))
        if not exponent.is_Integer:
            ROOT_DIGITS.check(int(digits * (exponent.q - 1)))
    return base**exponent


def _call(name: str, arguments: list[sympy.Expr]) -> sympy.Expr:
    try:
        match name, arguments:
            case "sqrt", [radicand]:
                return _power(radicand, sympy.S.Half)
            case "Abs", [inner]:
                return sympy.Abs(inner, evaluate=False)
            case "Max", [_, _, *_]:
                return sympy.Max(*arguments, evaluate=False)
            case "binomial", [above, below] if above.free_symbols:
                return sympy.binomial(above, below, evaluate=False)
            case "CRootOf", [polynomial, index] if index.is_Integer:
                field = Field.containing([polynomial])
                expanded = field.value(field.scalar(polynomial))
                DEGREE.check(int(sympy.degree(expanded)))
                return sympy.CRootOf(expanded, int(index))
    except InputError:
        raise
    except (sympy.BasePolynomialError, IndexError, NotImplementedError, TypeError, ValueError):
        raise InputError(f"{name} is not defined for these arguments") from None
    raise InputError(f"{quoted(name + '(...)')} is not a known function; write a product with *")
