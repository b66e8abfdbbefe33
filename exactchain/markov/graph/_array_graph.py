"""A graph with many arcs, held in arrays, on which scipy does the searching."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from exactchain.markov.graph._components import Components, Successors

Indices = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class ArrayGraph:
    """State ``i`` has arcs to ``targets[bounds[i]:bounds[i + 1]]``."""

    bounds: Indices
    targets: Indices

    @classmethod
    def of(cls, successors: Successors) -> Self:
        bounds = _bounds(np.fromiter(map(len, successors), np.int32, len(successors)))
        return cls(bounds, np.fromiter(chain.from_iterable(successors), np.int32, bounds[-1]))

    def without_arcs_from(self, states: Set[int]) -> "ArrayGraph":
        kept, lengths = ~self._mask(states), np.diff(self.bounds)
        return ArrayGraph(_bounds(lengths * kept), self.targets[np.repeat(kept, lengths)])

    def component_numbers(self) -> Indices:
        return np.asarray(connected_components(self._forwards, connection="strong")[1])

    def components(self) -> Components | None:
        """None if scipy numbers them in another order than ours, as it is free to but does not."""
        numbers = self.component_numbers()
        if (np.repeat(numbers, np.diff(self.bounds)) < numbers[self.targets]).any():
            return None
        states, sizes = np.argsort(numbers, kind="stable"), np.bincount(numbers)
        ends = np.cumsum(sizes)
        firsts = ends - sizes
        spans = zip(firsts[sizes > 1].tolist(), ends[sizes > 1].tolist(), strict=True)
        larger = (states[first:end].tolist() for first, end in spans)
        return Components(states[firsts].tolist(), {members[0]: members for members in larger})

    def reaching(self, goal: Set[int]) -> frozenset[int]:
        return _members(self.mask_reaching(self._mask(goal)))

    def never_leaving(self, states: Set[int]) -> frozenset[int]:
        return _members(~self.mask_reaching(~self._mask(states)))

    def mask_reaching(self, goal: Mask) -> Mask:
        """A search against the arcs, from one more state that leads to all of the goal."""
        extra, backwards = len(goal), self._backwards
        sources = np.concatenate((backwards.indices, np.flatnonzero(goal)), dtype=np.int32)
        bounds = np.concatenate((backwards.indptr, [len(sources)]), dtype=np.int32)
        met = breadth_first_order(_matrix(bounds, sources), extra, return_predecessors=False)
        found = np.zeros(extra + 1, bool)
        found[met] = True
        return found[:extra]

    @cached_property
    def _forwards(self) -> Any:
        return _matrix(self.bounds, self.targets)

    @cached_property
    def _backwards(self) -> Any:
        return self._forwards.tocsc()

    def _mask(self, states: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.bounds) - 1, bool)
        mask[np.fromiter(states, np.intp)] = True
        return mask


def _bounds(lengths: Indices) -> Indices:
    return np.concatenate(([0], np.cumsum(lengths)), dtype=np.int32)


def _matrix(bounds: Indices, targets: Indices) -> Any:
    return csr_array((np.ones(len(targets)), targets, bounds), shape=(len(bounds) - 1,) * 2)


def _members(mask: Mask) -> frozenset[int]:
    return frozenset(np.flatnonzero(mask).tolist())
