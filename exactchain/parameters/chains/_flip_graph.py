"""The graph of a greedy learner that flips, as arrays, for work on many targets of one family.

The weight of a flip is linear in the input, so one sparse product gives them all. Most starts
cannot reach the target at all (in CoLAG, about five in six). The graph shows which, and only the
other states need a row of exact probabilities.
"""

import itertools
import math
from collections import Counter
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from exactchain.algebra.values._field import Field, Scalar
from exactchain.markov._builder import Process
from exactchain.markov._kernel import Kernel
from exactchain.parameters._system import Resolved
from exactchain.parameters.chains._flips import all_flips
from exactchain.parameters.chains._process import has_own_builder
from exactchain.parameters.families._family import Family
from exactchain.parameters.families._incidence import Integers, Matrix
from exactchain.parameters.learners._triggering import Flipping

if TYPE_CHECKING:
    from exactchain.markov.graph._array_graph import ArrayGraph

Mask = NDArray[np.bool_]

_MOST_TRIGGERS = 20_000_000
_WON, _LOST = -1, -2
_RATIONALS = Field()


class FlipGraph:
    """Arc k leads from ``old[k]`` to ``new[k]``, with the probability ``weights[k] / whole``.

    Grammars go by their positions, ``old`` rises, and loops are left out.
    """

    def __init__(
        self, parts: Resolved, old: Integers, new: Integers, weights: Integers, whole: int
    ) -> None:
        self._parts, self._grammars = parts, parts.family.grammars
        self._old, self._new, self._weights, self._whole = old, new, weights, whole
        self._successful = np.zeros(len(self._grammars), bool)
        self._successful[[_positions(parts.family)[g] for g in parts.successful]] = True

    @classmethod
    def of(cls, parts: Resolved) -> "FlipGraph | None":
        """The graph, if the learner is of this kind and its weights fit machine integers."""
        learner, family = parts.learner, parts.family
        if not (isinstance(learner, Flipping) and learner.greedy and has_own_builder(parts)):
            return None
        if (triggers := _triggers(learner, family)) is None:
            return None
        flips, (by_kind, of_input) = all_flips(learner, family), _heard_by_kind(parts)
        of_draws = math.lcm(*(chance.denominator for chance in flips.chances))
        if of_input * of_draws >= 2**63:
            return None
        gained = np.array(list(by_kind.values()), np.int64) @ triggers[list(by_kind)]
        drawn = np.array([int(chance * of_draws) for chance in flips.chances], np.int64)
        taken = np.flatnonzero(gained > 0)
        weights = gained[taken] * drawn[flips.chance[taken]]
        return cls(parts, flips.old[taken], flips.new[taken], weights, of_input * of_draws)

    @property
    def traps(self) -> list[list[str]]:
        """The closed classes that do not lie inside the success set, by their first states."""
        traps: dict[int, list[str]] = {}
        members = np.flatnonzero(self._is_trapped)
        for i, block in zip(members.tolist(), self._block[members].tolist(), strict=True):
            traps.setdefault(block, []).append(self._grammars[i])
        return list(traps.values())

    def merged(self, *, for_success_alone: bool) -> tuple[Process, frozenset[int]]:
        """A smaller chain, and its success set. Starts with nothing to hope for share one state.

        It has the same probability of being in the success set after each step. If only the
        probability of settling matters, the starts that always settle share a state too, and
        the steps that change nothing are left out.
        """
        if for_success_alone:
            hopeful = self._graph.mask_reaching(self._is_closed & ~self._is_trapped)
            kept = hopeful & self._graph.mask_reaching(self._is_trapped)
        else:
            hopeful = kept = self._graph.mask_reaching(self._successful)
        labels = np.where(kept, np.arange(len(kept)), np.where(hopeful, _WON, _LOST))
        _, first, state_of = np.unique(labels, return_index=True, return_inverse=True)
        inside = np.where(kept, self._successful, hopeful)[first]
        names = [self._grammars[i] for i in first.tolist()]
        rows = self._rows(kept, state_of, len(names), with_loops=not for_success_alone)
        kernel = Kernel(names, rows, _RATIONALS)
        # Most starts are lost, and their state comes first. Only the others are entered singly.
        starts = dict.fromkeys(_positions(self._parts.family), 0)
        for i in np.flatnonzero(state_of).tolist():
            starts[self._grammars[i]] = state_of.item(i)
        return Process(kernel, starts, kernel.states), frozenset(np.flatnonzero(inside).tolist())

    def _rows(
        self, kept: Mask, state_of: Integers, size: int, *, with_loops: bool
    ) -> list[dict[int, Scalar]]:
        from scipy.sparse import csr_array

        arcs = np.flatnonzero(kept[self._old])
        old, new = state_of[self._old[arcs]], state_of[self._new[arcs]]
        weights, leaving = self._weights[arcs], np.zeros(size, np.int64)
        np.add.at(leaving, old, weights)
        wholes = np.full(size, self._whole) if with_loops else np.maximum(leaving, 1)
        loops = np.flatnonzero(wholes - leaving)
        places = np.append(old, loops), np.append(new, loops)
        matrix = csr_array((np.append(weights, (wholes - leaving)[loops]), places), (size, size))
        lengths = np.diff(matrix.indptr)
        chances = map(_quotient, matrix.data.tolist(), np.repeat(wholes, lengths).tolist())
        moves = zip(matrix.indices.tolist(), chances, strict=True)
        return [dict(itertools.islice(moves, count)) for count in lengths.tolist()]

    @cached_property
    def _graph(self) -> "ArrayGraph":
        from exactchain.markov.graph._array_graph import ArrayGraph  # It loads scipy.

        bounds = np.searchsorted(self._old, np.arange(len(self._grammars) + 1))
        return ArrayGraph(bounds.astype(np.int32), self._new.astype(np.int32))

    @cached_property
    def _block(self) -> NDArray[np.int32]:
        """The number of each grammar's communicating class."""
        return self._graph.component_numbers()

    @cached_property
    def _is_closed(self) -> Mask:
        leaving = self._block[self._old] != self._block[self._new]
        return ~self._shares_a_class_with(self._old[leaving])

    @cached_property
    def _is_trapped(self) -> Mask:
        return self._is_closed & self._shares_a_class_with(~self._successful)

    def _shares_a_class_with(self, grammars: Integers | Mask) -> Mask:
        is_met = np.zeros(len(self._grammars), bool)
        is_met[self._block[grammars]] = True
        return is_met[self._block]


def _heard_by_kind(parts: Resolved) -> tuple[dict[int, int], int]:
    """The probability of each kind of sentence, as numerators and their one denominator."""
    family, incidence = parts.family, parts.family._incidence
    if parts.given_last is None and not parts.first and parts.target not in family.derivations:
        row = _positions(family)[parts.target]
        kinds = incidence.parsed.indices[slice(*incidence.parsed.indptr[row : row + 2])]
        sizes = incidence.sizes[kinds].tolist()
        return dict(zip(kinds.tolist(), sizes, strict=True)), sum(sizes)
    heard = parts.heard
    whole = math.lcm(*(probability.q for probability, _ in itertools.groupby(heard.values())))
    by_kind: Counter[int] = Counter()
    for probability, sentences in itertools.groupby(heard, heard.__getitem__):
        weight = probability.p * (whole // probability.q)
        for kind, count in Counter(map(incidence.kinds.get, sentences)).items():
            if kind is not None:
                by_kind[kind] += weight * count
    return by_kind, whole


@lru_cache(maxsize=100_000)  # The targets of a family have most of their probabilities in common.
def _quotient(weight: int, whole: int) -> Scalar:
    return _RATIONALS.one if weight == whole else _RATIONALS.one * weight / whole


@lru_cache(maxsize=1)
def _positions(family: Family) -> dict[str, int]:
    return {grammar: i for i, grammar in enumerate(family.grammars)}


@lru_cache(maxsize=1)
def _triggers(learner: Flipping, family: Family) -> Matrix | None:
    """For each kind of sentence, the flips that it allows. None if they may be too many."""
    flips, parsed = all_flips(learner, family), family._incidence.parsed
    if np.diff(parsed.indptr)[flips.new].sum() > _MOST_TRIGGERS:
        return None
    return (parsed[flips.new] > parsed[flips.old]).T.tocsr().astype(np.int64)
