"""Ordinary lumping of a system ``x = b + A x``.

Partition the states into cells. If the states of each cell have the same entry of b, and the same
total weight into every cell, then they have the same entry of x, and one row a cell is enough.
"""

import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from exactchain.algebra.values._field import Field, Row, Scalar

_ROUNDS = 40
_WORTHWHILE = 0.8
"""Lumping pays where the cells are at most this share of the states."""
_ROUNDING = 1e-11

_RowSums = Callable[[list[int]], Iterable[Hashable]]
"""From a weight for each state to a mark for each row, equal where the weighted sums are."""


@dataclass(frozen=True)
class Lumping:
    """``cell[i]`` is the cell of state ``i``, and ``rows`` are the moves between cells."""

    cell: list[int]
    rows: list[Row]


def lumped(field: Field, rows: Sequence[Row], constants: Sequence[Scalar]) -> Lumping | None:
    """The coarsest lumping that keeps unequal ``constants`` apart, unless it saves too little.

    Cells are split by a random sum over each row, and the outcome is then checked exactly.
    """
    generator = random.Random(0)
    cell = _numbered(map(repr, constants))
    summed = _exact_sums(field, rows) if field.symbols else _ranks_of_sums(rows)
    for _ in range(_ROUNDS):
        count = max(cell) + 1
        if count > _WORTHWHILE * len(rows):
            return None
        weights = [generator.getrandbits(40) for _ in range(count)]
        finer = _numbered(zip(cell, summed([weights[own] for own in cell]), strict=True))
        if finer == cell:
            return _checked(rows, cell)
        cell = finer
    return None


def _exact_sums(field: Field, rows: Sequence[Row]) -> _RowSums:
    def sums(weights: list[int]) -> list[str]:
        scalars = list(map(field.scalar, weights))
        return [repr(field.step(row, scalars, field.zero)) for row in rows]

    return sums


def _ranks_of_sums(rows: Sequence[Row]) -> _RowSums:
    """The sums are taken in floats, and those that differ only by rounding have one rank."""
    import numpy as np

    entries = list(chain.from_iterable(row.values() for row in rows))
    distinct = dict(zip(map(id, entries), entries, strict=True))
    floats = {identity: float(entry) for identity, entry in distinct.items()}
    values = np.fromiter(map(floats.__getitem__, map(id, entries)), float, len(entries))
    columns = np.fromiter(chain.from_iterable(rows), np.int32, len(entries))
    row_of_entry = np.repeat(np.arange(len(rows)), list(map(len, rows)))

    def ranks(weights: list[int]) -> list[int]:
        sums = np.bincount(row_of_entry, values * np.array(weights, float)[columns], len(rows))
        ordered = np.sort(sums)
        least_of_rank = ordered[1:][np.diff(ordered) > _ROUNDING * ordered[1:]]
        return list(np.searchsorted(least_of_rank, sums, side="right").tolist())

    return ranks


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _checked(rows: Sequence[Row], cell: list[int]) -> Lumping | None:
    between: dict[int, Row] = {}
    for own, row in zip(cell, rows, strict=True):
        merged: dict[int, Scalar] = {}
        for j, entry in row.items():
            into = cell[j]
            merged[into] = merged[into] + entry if into in merged else entry
        if between.setdefault(own, merged) != merged:
            return None
    return Lumping(cell, list(between.values()))
