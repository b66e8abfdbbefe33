"""Solving ``x = b + A x``, where ``A`` is one block of a chain and ``I - A`` is invertible.

| Block | Method |
|---|---|
| every cycle passes through a few states | reduced to those first |
| little fill-in, as in a path or a tree | state elimination |
| states that behave alike | lumped first |
| with symbols | Berkowitz's algorithm over polynomials |
| small | FLINT's dense solver |
| large | float solves with exact residuals; if ill-conditioned, a purely exact method |
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flint import fmpq_mat

from exactchain._errors import LimitError
from exactchain._limits import Limit
from exactchain._progress import warn_if_slow
from exactchain.algebra import _forecasts as forecasts
from exactchain.algebra.powers._powers import submatrix
from exactchain.algebra.solve._berkowitz import Berkowitz, determinant_terms
from exactchain.algebra.solve._cutset import Cutset, cutset
from exactchain.algebra.solve._elimination import Elimination, elimination_order
from exactchain.algebra.solve._lumping import Lumping, lumped
from exactchain.algebra.values._field import Field, Row, Scalar, cleared_rows
from exactchain.algebra.values._precision import EXACT, Precision

if TYPE_CHECKING:
    from exactchain.algebra.solve._lifting import Lifting

ILL_CONDITIONED_STATES = Limit(
    "ill_conditioned_states",
    2_048,
    "states in a class that is too ill-conditioned for floats",
    "make its smallest probabilities 0 or larger, or ask for less with `only=`",
)

_SMALL = 64
_TINY = 12
_SOLVES_BEFORE_INVERTING = 6
_LONG_WEIGHT = 100
"""The terms past which a weight, more than the number of states, makes the answers long."""
_CHEAP_ELIMINATION = 6
"""The multiplications for each state with which elimination counts as cheap."""


class System:
    """The system ``x = b + A x`` for one A. It keeps its factors for the next b."""

    def __init__(self, field: Field, rows: Sequence[Row]) -> None:
        self._field = field
        self._rows = rows
        self._lumped: tuple[Lumping, System] | None = None
        self._small_solves = 0
        self._lumpable = len(rows) > (2 if field.symbols else _SMALL)

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the matrix is pickled. Its factors are worked out again if they are needed."""
        return System, (self._field, self._rows)

    def solve(self, constants: Sequence[Scalar], precision: Precision = EXACT) -> Sequence[Scalar]:
        """The solution for b = ``constants``. Unless exact, it must be positive throughout."""
        is_exact_and_numeric = precision.bits is None and not self._field.symbols
        if is_exact_and_numeric and len(self._rows) > _TINY:
            if self._cutset:
                cut, smaller = self._cutset
                return cut.expanded(constants, smaller.solve(cut.reduced_constants(constants)))
            if self._elimination:
                return self._elimination.solve(constants)
        if self._lumpable and (solution := self._solve_lumped(constants, precision)):
            return solution
        if self._field.symbols:
            return self._solve_symbolic(constants)
        is_small = len(self._rows) <= _SMALL
        found = (
            self._solve_small(constants) if is_small else self._solve_large(constants, precision)
        )
        return found if precision.bits is None else list(map(precision.shortened, found))

    def _solve_lumped(self, constants: Sequence[Scalar], precision: Precision) -> list[Scalar]:
        """The solution through a smaller system, or nothing where there is none."""
        if not (self._lumped and _by_cell(self._lumped[0], constants)):
            lumping = lumped(self._field, self._rows, constants)
            if lumping is None:
                self._lumpable = False
                return []
            self._lumped = lumping, System(self._field, lumping.rows)
            self._lumped[1]._lumpable = False
        lumping, smaller = self._lumped
        solution = smaller.solve(_by_cell(lumping, constants), precision)
        return [solution[cell] for cell in lumping.cell]

    def _solve_symbolic(self, constants: Sequence[Scalar]) -> list[Scalar]:
        """Elimination cancels at every step, which in a small block pays only if it is a path."""
        size = len(self._rows)
        if size > _TINY or elimination_order(self._rows, 2 * size):
            return (self._elimination or self._berkowitz).solve(constants)
        try:
            return self._berkowitz.solve(constants)
        except LimitError:
            if self._elimination is None:
                raise
            return self._elimination.solve(constants)

    def _solve_small(self, constants: Sequence[Scalar]) -> list[Scalar]:
        """The inverse costs several solves, so it is found only for a system that is much used."""
        self._small_solves += 1
        if self._small_solves <= _SOLVES_BEFORE_INVERTING:
            return solve_densely(self._rows, constants)
        return list((self._inverse * fmpq_mat(len(constants), 1, list(constants))).entries())

    def _solve_large(self, constants: Sequence[Scalar], precision: Precision) -> Sequence[Scalar]:
        if solution := self._lifting.solve(constants, precision.bits and precision.bits + 2):
            return solution
        if self._elimination:
            return self._elimination.solve(constants)
        ILL_CONDITIONED_STATES.check(len(self._rows))
        return solve_densely(self._rows, constants)

    @cached_property
    def _cutset(self) -> "tuple[Cutset, System] | None":
        cut = cutset(self._field, self._rows)
        return (cut, System(self._field, cut.reduced)) if cut else None

    @cached_property
    def _elimination(self) -> Elimination | None:
        order = elimination_order(self._rows, _CHEAP_ELIMINATION * len(self._rows))
        return Elimination(self._field, self._rows, order) if order else None

    @cached_property
    def _inverse(self) -> fmpq_mat:
        return _identity_minus(self._rows).inv()

    @cached_property
    def _berkowitz(self) -> Berkowitz:
        return Berkowitz(self._field, self._rows)

    @cached_property
    def _lifting(self) -> "Lifting":
        from exactchain.algebra.solve._lifting import Lifting  # Small chains never load scipy.

        return Lifting(self._rows)


def solve(field: Field, rows: Sequence[Row], constants: Sequence[Scalar]) -> list[Scalar]:
    return list(System(field, rows).solve(constants))


def solve_densely(rows: Sequence[Row], constants: Sequence[Scalar]) -> list[Scalar]:
    if len(rows) > _TINY:
        seconds = forecasts.dense_solve_seconds(len(rows), _determinant_bits(rows))
        activity = f"solving a class of {len(rows):,} states"
        forecasts.before_long_call(seconds, activity, forecasts.ASK_FOR_LESS)
    return list(_identity_minus(rows).solve(fmpq_mat(len(rows), 1, list(constants))).entries())


def _determinant_bits(rows: Sequence[Row]) -> int:
    """Judged from a sample of the rows, so that a forecast takes far less than the work."""
    sample = rows[:: math.isqrt(len(rows))]
    return forecasts.determinant_bits(sample) * len(rows) // len(sample)


def _identity_minus(rows: Sequence[Row]) -> fmpq_mat:
    matrix = fmpq_mat(len(rows), len(rows))
    for i, row in enumerate(rows):
        for j, entry in row.items():
            matrix[i, j] = -entry
        matrix[i, i] += 1
    return matrix


def warn_if_slow_to_solve(
    field: Field, rows: Sequence[Row], blocks: Iterable[Sequence[int]], precision: Precision
) -> None:
    """Warn if exact solutions of ``blocks``, each after those that it leads to, will take long."""
    if field.symbols:
        _warn_of_long_formulas(field, rows, [i for block in blocks for i in block])
    elif precision.digits is None:
        _warn_of_long_fractions(rows, blocks)


def _warn_of_long_formulas(field: Field, rows: Sequence[Row], states: Sequence[int]) -> None:
    if any(len(x.numerator) > _LONG_WEIGHT for i in states for x in rows[i].values()):
        matrix, _ = cleared_rows(field, submatrix(rows, states))
        seconds = forecasts.formula_seconds(determinant_terms(matrix))
        warn_if_slow(seconds, "finding formulas from such long weights", forecasts.USE_VALUES)


def _warn_of_long_fractions(rows: Sequence[Row], blocks: Iterable[Sequence[int]]) -> None:
    """Add up the time of ``Lifting`` on each large block. The other methods warn for themselves.

    A block's answers are longer, by its determinant, than the answers that go into it.
    """
    answer_bits = [0] * len(rows)
    seconds, largest = 0.0, None
    for block in blocks:
        own = list(map(rows.__getitem__, block))
        if len(own) > _SMALL and (entries := sum(map(len, own))) > 4 * len(own):
            bits = _determinant_bits(own)
            length = bits + max(map(answer_bits.__getitem__, set().union(*own)))
            for i in block:
                answer_bits[i] = length
            seconds += forecasts.lifting_seconds(len(block), entries, bits, length)
            if largest is None or len(block) > len(largest):
                largest = block
    if largest and seconds > 60:
        # Lumping can make the work far shorter, but is too slow to try on every chain.
        ones = [Field().one] * len(largest)
        if lumped(Field(), submatrix(rows, largest), ones) is None:
            warn_if_slow(seconds, "finding exact answers", forecasts.USE_DIGITS)


def _by_cell(lumping: Lumping, values: Sequence[Scalar]) -> list[Scalar]:
    """The value of each cell, or nothing if the states of one disagree."""
    shared: dict[int, Scalar] = {}
    pairs = zip(lumping.cell, values, strict=True)
    return list(shared.values()) if all(shared.setdefault(c, x) == x for c, x in pairs) else []
