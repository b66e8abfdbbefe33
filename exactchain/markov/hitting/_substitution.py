"""Solving x = b + T x in one pass over the classes, each after all those that it depends on.

A class of one state takes a sum of products. A larger one is a `System`.
"""

from collections.abc import Iterable, Sequence, Set
from itertools import groupby

from exactchain._progress import tracked
from exactchain.algebra.solve._linear import System, warn_if_slow_to_solve
from exactchain.algebra.values._field import Field, Meter, Row, Scalar
from exactchain.algebra.values._long_fractions import LongFractions
from exactchain.algebra.values._precision import Precision
from exactchain.markov._kernel import Kernel

_CLASSES_IN_A_BATCH = 256
"""Progress and the size of the answers are looked at once for so many classes."""
_SHARED_STATES = 256
_WIDE_ROW = 20


class Substitution:
    """The system on the states ``within``. Going ``backwards``, it is x = b + x T."""

    def __init__(
        self, kernel: Kernel, within: Set[int], precision: Precision, backwards: bool = False
    ) -> None:
        self._kernel = kernel
        self._within = within
        self._precision = precision
        self._backwards = backwards
        self._rows = kernel.columns if backwards else kernel.rows

    def solve(self, constants: Row, ones: Iterable[int] = ()) -> Sequence[Scalar]:
        """x for b = ``constants``. Outside the system it is 1 on ``ones``, and otherwise 0."""
        field, rows, within = self._kernel.field, self._rows, self._within
        zero, one, step = field.zero, field.one, field.step
        values = [zero] * len(rows)
        for i in ones:
            values[i] = field.one
        order, larger = self._kernel.classes.among(within)
        if self._backwards:
            order.reverse()
        blocks = (larger.get(i, [i]) for i in order if i in larger or field.symbols)
        warn_if_slow_to_solve(field, rows, blocks, self._precision)
        meter = Meter(field, len(within))
        size = 1 if field.symbols else _CLASSES_IN_A_BATCH
        batches = range(0, len(order), size)
        is_exact = self._precision.digits is None
        for first in tracked(batches, "Solving classes", len(batches)):
            single = []
            for i in order[first : first + size]:
                if i in larger:
                    solution = self._class_from(larger[i], constants, values)
                    if i == order[-1] and isinstance(solution, LongFractions):
                        return solution.placed(larger[i], values)
                    for j, value in zip(larger[i], solution, strict=True):
                        values[j] = value
                    meter.add(solution)
                    continue
                row = rows[i]
                total = step(row, values, constants.get(i, zero))
                if total is zero:
                    continue
                if i in row:
                    total /= one - row[i]
                if not is_exact:
                    total = self._precision.shortened(total)
                values[i] = total
                single.append(total)
            meter.add(single)
        return values

    def solve_class(self, constants: Row) -> dict[int, Scalar]:
        """x on a system that lies in one class, at a cost that the other states do not add to."""
        states, zero = sorted(self._within), self._kernel.field.zero
        warn_if_slow_to_solve(self._kernel.field, self._rows, [states], self._precision)
        solution = self._solve_class(states, [constants.get(i, zero) for i in states])
        return dict(zip(states, solution, strict=True))

    def _class_from(
        self, states: list[int], constants: Row, values: list[Scalar]
    ) -> Sequence[Scalar]:
        """x on one class, from the ``values`` so far."""
        field, rows = self._kernel.field, [self._rows[i] for i in states]
        given = [constants.get(i, field.zero) for i in states]
        if field.symbols or sum(map(len, rows)) < _WIDE_ROW * len(rows):
            right = [field.step(row, values, b) for row, b in zip(rows, given, strict=True)]
        else:
            right = _wide_steps(field, rows, values, given)
        return self._solve_class(states, right)

    def _solve_class(self, states: list[int], right: list[Scalar]) -> Sequence[Scalar]:
        if not any(right):
            return right
        return self._system(states).solve(right, self._precision)

    def _system(self, states: list[int]) -> System:
        """Small classes with the same arcs, as a protocol has by the thousand, share a system."""
        rows, systems = self._rows, self._kernel.systems
        key = tuple(states), self._backwards
        if key not in systems:
            place = {i: k for k, i in enumerate(states)}
            inner = [{place[j]: x for j, x in rows[i].items() if j in place} for i in states]
            systems[key] = System(self._kernel.field, inner)
            if len(states) <= _SHARED_STATES:
                arcs = tuple([(k, j, id(x)) for k, row in enumerate(inner) for j, x in row.items()])
                systems[key] = systems.setdefault((len(states), arcs), systems[key])
        return systems[key]


def _wide_steps(
    field: Field, rows: list[Row], values: list[Scalar], constants: list[Scalar]
) -> list[Scalar]:
    """``field.step`` for each row, without a long greatest common divisor for each term.

    Answers mostly share their denominators, so the longest turns the others into short ones. A
    run of equal probabilities takes one multiplication.
    """
    reached = set().union(*rows)
    scale = max(values[j].denominator for j in reached)
    scaled = {j: values[j] * scale for j in reached}

    def step(row: Row) -> Scalar:
        runs = groupby(row, row.__getitem__)
        return field.sum(entry * field.sum(map(scaled.__getitem__, run)) for entry, run in runs)

    return [constant + step(row) / scale for row, constant in zip(rows, constants, strict=True)]
