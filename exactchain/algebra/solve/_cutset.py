"""Reducing ``x = b + A x`` to a *cutset*: a few states through which every cycle passes.

The other states have no cycle among them, so one pass over them gives each in terms of the
cutset. This suits a protocol that runs in rounds, and costs far less than state elimination.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from exactchain.algebra.values._field import Field, Row, Scalar

# A cutset pays only within these bounds, each of which is for one state of the system.
_ARCS = 3
_CUT_STATES = 0.3
_MULTIPLICATIONS = 20


@dataclass(frozen=True)
class Cutset:
    """``states`` is the cutset, and ``reduced`` has the chances of passing from each of them to
    the next that is visited. Each of the ``others`` leads only to it and to earlier others.
    """

    field: Field
    rows: Sequence[Row]
    states: list[int]
    others: list[int]
    reduced: list[Row]

    def reduced_constants(self, constants: Sequence[Scalar]) -> list[Scalar]:
        """The b of the reduced system: what is gathered until the next visit to the cutset."""
        values = self.expanded(constants, [self.field.zero] * len(self.states))
        return [self.field.step(self.rows[i], values, constants[i]) for i in self.states]

    def expanded(self, constants: Sequence[Scalar], solution: Sequence[Scalar]) -> list[Scalar]:
        """All of x, from its ``solution`` on the cutset."""
        values, rows, step = list(constants), self.rows, self.field.step
        for i, value in zip(self.states, solution, strict=True):
            values[i] = value
        for i in self.others:
            values[i] = step(rows[i], values, constants[i])
        return values


def cutset(field: Field, rows: Sequence[Row]) -> Cutset | None:
    """A small cutset, if a quick search finds one."""
    if sum(map(len, rows)) > _ARCS * len(rows):
        return None
    states, others = _search(rows)
    if len(states) > _CUT_STATES * len(rows):
        return None
    one, budget = field.one, _MULTIPLICATIONS * len(rows)
    # From each state, the chance of each state of the cutset to be the first that is visited.
    arrivals: dict[int, Row] = {i: {place: one} for place, i in enumerate(states)}

    def after_step(row: Row) -> Row:
        nonlocal budget
        merged: dict[int, Scalar] = {}
        for j, entry in row.items():
            if entry is one and len(row) == 1:
                return arrivals[j]
            budget -= len(arrivals[j])
            for place, chance in arrivals[j].items():
                term = entry if chance is one else entry * chance
                merged[place] = merged[place] + term if place in merged else term
        return merged

    for i in others:
        arrivals[i] = after_step(rows[i])
        if budget < 0:
            return None
    return Cutset(field, rows, states, others, [after_step(rows[i]) for i in states])


def _search(rows: Sequence[Row]) -> tuple[list[int], list[int]]:
    """The states at which a depth-first search closes a cycle, and the others as it leaves them.

    It begins at the state with the most arcs into it, which is likely to lie on most cycles.
    """
    roots = [i for i, _ in Counter(chain.from_iterable(rows)).most_common(1)]
    closing: set[int] = set()
    left: dict[int, None] = {}
    entered = [False] * len(rows)
    path: list[tuple[int, Iterator[int]]] = [(-1, chain(roots, range(len(rows))))]
    while path:
        state, ahead = path[-1]
        for j in ahead:
            if not entered[j]:
                entered[j] = True
                path.append((j, iter(rows[j])))
                break
            if j not in left:
                closing.add(j)
        else:
            path.pop()
            left[state] = None
    del left[-1]
    return sorted(closing), [i for i in left if i not in closing]
