"""The rate of convergence: the largest modulus among the eigenvalues other than 1.

The eigenvalues of a chain are those of its classes. The largest of a class that can be left is
real and below 1 (Perron and Frobenius). A closed class has 1 once, and others of modulus 1
exactly when it is periodic.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy

from exactchain._errors import UndecidedError
from exactchain._progress import tracked
from exactchain._result import Result
from exactchain.algebra.powers._powers import submatrix
from exactchain.algebra.reals._roots import (
    Root,
    absolute,
    formulas,
    modulus,
    roots,
    widened,
)
from exactchain.algebra.spectral._gelfand import CLOSED_STATES, second_modulus, squaring_seconds
from exactchain.algebra.spectral._polynomials import (
    RATIONAL_STATES,
    Polynomial,
    characteristic_factors,
    factors_of_any_size,
    polynomial_seconds,
    undecided_past,
)
from exactchain.algebra.values._field import Field, Row, Scalar
from exactchain.algebra.values._shortfall import has_digits
from exactchain.algebra.values._values import USUAL_DIGITS, Enclosure, Value
from exactchain.markov._kernel import Kernel

EXACT_TRANSIENT_STATES = 24
_EXACT_BITS = 1_000
_SEPARATING_DIGITS = 20
_QUICK_SECONDS = 1
_STATES_NAMED = 8


@dataclass(frozen=True)
class Rate(Result):
    """The rate of convergence: the largest modulus among the eigenvalues other than 1.

    Attributes
    ----------
    exact : sympy.Expr or None
        The rate, or None where only its bounds are known.
    lower, upper : sympy.Rational or None
        Proved bounds on it. A rate with symbols has none.
    candidates : mapping
        With symbols, the values of which the rate is the largest. Each is named after the states
        of the class that it comes from.

    Examples
    --------
    >>> from exactchain import Chain, analyze_chain
    >>> analyze_chain(Chain([["2/3", "1/3"], ["1/3", "2/3"]])).rate.exact
    1/3
    """

    exact: sympy.Expr | None
    lower: sympy.Rational | None
    upper: sympy.Rational | None
    candidates: Mapping[str, sympy.Expr] = field(default_factory=dict)

    @property
    def has_closed_form(self) -> bool:
        """Whether ``exact`` is a formula, and not just a root singled out of a polynomial."""
        return self.exact is not None and not self.exact.has(sympy.CRootOf)


class _Contender(NamedTuple):
    bounds: Enclosure
    source: sympy.Rational | Root | None


def rate(kernel: Kernel, digits: int = USUAL_DIGITS) -> Rate:
    """The largest modulus among the eigenvalues other than 1.

    >>> from exactchain.markov._chain import Chain, kernel_of
    >>> rate(kernel_of(Chain([["2/3", "1/3"], ["1/3", "2/3"]]))).exact
    1/3
    """
    classes = kernel.classes
    if any(classes.period(block) > 1 for block in classes.closed if len(block) > 1):
        return Rate(sympy.S.One, sympy.S.One, sympy.S.One)
    return _symbolic_rate(kernel) if kernel.symbols else _rational_rate(kernel, digits)


def class_name(states: Sequence[str]) -> str:
    if len(states) > _STATES_NAMED:
        return f"{states[0]} and {len(states) - 1:,} more"
    return ", ".join(states)


def _blocks(kernel: Kernel) -> Iterator[tuple[list[int], list[Row], bool]]:
    """Each class that is more than an absorbing state, its matrix, and whether it is closed."""
    classes = kernel.classes
    for block in tracked(sorted(classes.blocks), "Finding the rate", len(classes.blocks)):
        closed = block[0] not in classes.transient
        if len(block) > 1 or not closed:
            yield block, submatrix(kernel.rows, block), closed


def _but_one(field: Field, factors: Iterable[Polynomial]) -> list[Polynomial]:
    return [factor for factor in factors if factor != (-field.one, field.one)]


def _rational_rate(kernel: Kernel, digits: int) -> Rate:
    contenders = [_Contender(Enclosure(sympy.S.Zero, sympy.S.Zero), sympy.S.Zero)]
    floor = kernel.field.zero
    for _, rows, closed in _blocks(kernel):
        sums = [kernel.field.sum(row.values()) for row in rows]
        if closed:
            found = _second_of_closed(rows, digits, floor)
        elif max(sums) <= floor:  # The largest eigenvalue lies between the extreme row sums.
            continue
        elif min(sums) == max(sums):
            common = kernel.field.value(sums[0])
            found = [_Contender(Enclosure(common, common), common)]
        else:
            found = _largest_of_transient(rows, digits)
        contenders += found
        floor = max([floor, *(kernel.field.scalar(bounds.lower) for bounds, _ in found)])
    lower = max(bounds.lower for bounds, _ in contenders)
    upper = max(bounds.upper for bounds, _ in contenders)
    leaders = {_exact_modulus(source) for bounds, source in contenders if bounds.upper >= lower}
    exact = leaders.pop() if len(leaders) == 1 else None
    if exact is not None and exact.is_Rational:
        return Rate(exact, exact, exact)
    shown = widened(Enclosure(lower, upper), digits + 2)
    return Rate(exact, shown.lower, shown.upper)


def _largest_of_transient(rows: Sequence[Row], digits: int) -> list[_Contender]:
    if len(rows) <= 2 or (
        len(rows) <= EXACT_TRANSIENT_STATES
        and all(x.height_bits() <= _EXACT_BITS for row in rows for x in row.values())
    ):
        return _among_roots(rows, digits, real=True)
    from exactchain.algebra.spectral._perron import (
        perron_root,  # Small chains need not wait for scipy.
    )

    return [_Contender(perron_root(rows, digits), None)]


def _second_of_closed(rows: Sequence[Row], digits: int, floor: Scalar) -> list[_Contender]:
    """The polynomial may give the rate exactly, so it is preferred while it is quick."""
    if len(rows) > RATIONAL_STATES.maximum:
        undecided_past(CLOSED_STATES, len(rows))
    seconds = polynomial_seconds(rows)
    if seconds < max(_QUICK_SECONDS, squaring_seconds(len(rows), digits)):
        return _among_roots(rows, digits, real=False)
    bounds = second_modulus(rows, digits, floor)
    is_settled = has_digits(bounds, digits) or Field().scalar(bounds.upper) < floor
    if is_settled or seconds == math.inf:
        return [_Contender(bounds, None)]
    return _among_roots(rows, digits, real=False)


def _among_roots(rows: Sequence[Row], digits: int, *, real: bool) -> list[_Contender]:
    digits += _SEPARATING_DIGITS
    return [
        _Contender(modulus(root, digits), root)
        for factor in _but_one(Field(), factors_of_any_size(Field(), rows))
        for root in roots(factor, digits)
        if not real or (root.is_real and root.ball.real > 0)
    ]


def _exact_modulus(source: sympy.Rational | Root | None) -> sympy.Expr | None:
    if not isinstance(source, Root):
        return source
    if source.is_real:
        value = source.exact()
        return -value if value is not None and source.ball.real < 0 else value
    if len(source.polynomial) == 3:
        return sympy.sqrt(Field().value(source.polynomial[0]))
    return None


def _symbolic_rate(kernel: Kernel) -> Rate:
    named: dict[sympy.Expr, str] = {}
    for block, rows, closed in _blocks(kernel):
        name = class_name([kernel.states[i] for i in block])
        moduli = _symbolic_moduli(kernel.field, rows, closed)
        for number, value in enumerate(moduli, 1):
            label = name if len(moduli) == 1 else f"{name} ({number})"
            named[value] = f"{named[value]}; {label}" if value in named else label
    named.pop(sympy.S.Zero, None)
    candidates = {name: value for value, name in named.items()}
    exact = sympy.Max(*named, evaluate=False) if len(named) > 1 else next(iter(named), sympy.S.Zero)
    bound = exact if exact.is_Rational else None
    return Rate(exact, bound, bound, candidates)


def _symbolic_moduli(field: Field, rows: Sequence[Row], closed: bool) -> list[sympy.Expr]:
    try:
        factors = _but_one(field, characteristic_factors(field, rows))
    except UndecidedError as reason:
        raise UndecidedError(f"{reason}; give the symbols values with `values=`") from None
    if (degree := max(map(len, factors)) - 1) > 2:
        raise UndecidedError(
            f"it depends on the roots of a polynomial of degree {degree}; "
            "give the symbols values with `values=`"
        )
    moduli = []
    for factor in factors:
        found = formulas(field, factor)
        if not closed and (len(found) == 1 or len(rows) == 2):
            moduli.append(found[0])
        else:
            moduli += map(absolute, found)
    return moduli


def rate_bounds(found: Rate | None) -> Enclosure | None:
    return None if found is None or found.lower is None else Enclosure(found.lower, found.upper)


def rate_as_value(found: Rate) -> Value:
    """The rate's closed form if it has one, and otherwise its enclosure."""
    return found.exact if found.has_closed_form else Enclosure(found.lower, found.upper)
