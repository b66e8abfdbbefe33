"""Whether and how fast a learner settles in its *success set*, which it may be able to leave.

It has settled once it can no longer leave: on reaching the largest closed subset of that set.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Set
from functools import cached_property, partial

import sympy

from exactchain._errors import UndecidedError
from exactchain.algebra.values._field import Row, Scalar
from exactchain.algebra.values._precision import Precision
from exactchain.algebra.values._values import Value
from exactchain.markov._builder import Process, Shares
from exactchain.markov._by_state import ValuesByState
from exactchain.markov._shared_values import converted, distinct_values
from exactchain.markov.hitting._hitting import Hitting, expected_total, expected_visits, limit_from


class Convergence:
    """The questions put to a process. Each takes a distribution over its states, such as
    ``start`` or a value of ``each_start``, and the systems behind them are solved only once.

    ``mixture`` weighs the process's starts by name; without it, they are equally likely. With
    ``digits``, answers are enclosures, apart from 0, infinity and a probability of 1.
    """

    def __init__(
        self,
        process: Process,
        successful: Set[int],
        mixture: Mapping[str, sympy.Expr] | None = None,
        digits: int | None = None,
    ) -> None:
        self.process = process
        self.kernel = process.kernel
        self.successful = frozenset(successful)
        self.mixture = mixture
        self.precision = Precision.asked(digits, self.kernel.field)

    @cached_property
    def each_start(self) -> dict[str, Row]:
        return {name: {i: self.kernel.field.one} for name, i in self.process.starts.items()}

    def from_each_start(self, value: Callable[[Row], Value | None]) -> Mapping[str, Value | None]:
        """``value`` of each start, which is called only for those that are read.

        Formulas can take long to convert, so they are converted here, within any time limit.
        """
        starts, one = self.process.starts, self.kernel.field.one
        if self.kernel.symbols:
            return {name: value({i: one}) for name, i in starts.items()}
        return ValuesByState.unread(starts, lambda i: value({i: one}))

    @cached_property
    def start(self) -> Row:
        field, starts = self.kernel.field, self.process.starts
        if not self.mixture:
            even = field.one / len(starts)
            return {i: even * count for i, count in Counter(starts.values()).items()}
        row: dict[int, Scalar] = defaultdict(lambda: field.zero)
        for name, share in self.mixture.items():
            row[starts[name]] += field.scalar(share)
        return {i: share for i, share in row.items() if share}

    @cached_property
    def settling(self) -> Hitting:
        settled = self.kernel.classes.never_leaving(self.successful)
        return Hitting(self.kernel, settled, self.precision)

    @cached_property
    def visits(self) -> Row:
        """The expected visits to each transient state from the start, zeros left out."""
        kernel = self.kernel
        return expected_visits(kernel, kernel.classes.transient, self.start, self.precision)

    @cached_property
    def hypothesis_decides_success(self) -> bool:
        """Whether a distribution over plain hypotheses tells the probability of the success set."""
        held = self.process.hypotheses
        inside = {held[i] for i in self.successful}
        return not any(
            isinstance(each, Shares) or (each in inside and i not in self.successful)
            for i, each in enumerate(held)
        )

    @property
    def traps(self) -> list[list[int]]:
        """The closed classes that do not lie inside the success set."""
        closed = self.kernel.classes.closed
        return [block for block in closed if not self.successful.issuperset(block)]

    def always_succeeds(self, start: Row) -> bool:
        """Theorem 1: every closed class that can be reached lies inside the success set."""
        return self.settling.certain.issuperset(start)

    def never_succeeds(self, start: Row) -> bool:
        return self.settling.possible.isdisjoint(start)

    def success(self, start: Row) -> Value:
        return self.settling.chance(start)

    def examples(self, start: Row) -> Value:
        return self.settling.time(start)

    def variance(self, start: Row) -> Value:
        return self.variance_given_success(start) if self.always_succeeds(start) else sympy.oo

    def examples_given_success(self, start: Row) -> Value | None:
        return self.settling.time_given_arrival(start)

    def variance_given_success(self, start: Row) -> Value | None:
        return self.settling.variance_given_arrival(start)

    def rewards(self, earned: Mapping[str, sympy.Expr]) -> Mapping[str, Value | None]:
        """From each start, the expected sum that is ``earned`` before settling."""
        kernel, settling = self.kernel, self.settling
        if self.precision.digits and any(x < 0 for x in distinct_values([earned])):
            raise UndecidedError("negative rewards can cancel any digits; leave out `digits=`")
        scalars = converted(earned, kernel.field.scalar)
        reward = {kernel.positions[state]: x for state, x in scalars.items()}
        totals = expected_total(kernel, settling.certain - settling.goal, reward, self.precision)
        return self.from_each_start(partial(settling.total, totals))

    def mind_changes(self, start: Row) -> Value:
        if not self.may_change_mind_forever.isdisjoint(start):
            return sympy.oo
        field = self.kernel.field
        return self.precision.value(field, field.dot(start, self.changes))

    def limit(self, start: Row) -> dict[Hashable, Value]:
        """The long-run average distribution over hypotheses, zeros left out."""
        return self.over_hypotheses(limit_from(self.kernel, start, self.precision))

    def at_target(self, start: Row) -> Value:
        """The long-run average probability of the success set."""
        if all(map(self.successful.isdisjoint, self.traps)):
            return self.success(start)
        field, limit = self.kernel.field, limit_from(self.kernel, start, self.precision)
        share = field.dot({i: field.one for i in limit if i in self.successful}, limit)
        return self.precision.probability(field, share, certain=False)

    def over_hypotheses(self, distribution: Row) -> dict[Hashable, Value]:
        """A distribution over states as one over their hypotheses."""
        field, sums = self.kernel.field, self.summed_by_hypothesis(distribution)
        certain = len(sums) == 1
        return {held: self.precision.probability(field, x, certain) for held, x in sums.items()}

    def summed_by_hypothesis(self, values: Row) -> dict[Hashable, Scalar]:
        field = self.kernel.field
        members: dict[Hashable, dict[int, Scalar]] = defaultdict(dict)
        for i in sorted(values):
            members[self.process.hypotheses[i]][i] = field.one
        return {held: field.dot(states, values) for held, states in members.items()}

    @cached_property
    def may_change_mind_forever(self) -> frozenset[int]:
        """The states from which the learner may go on changing its mind for ever."""
        classes, changing = self.kernel.classes, self.process.changing
        return classes.reaching(block[0] for block in classes.closed if any(map(changing, block)))

    @cached_property
    def changes(self) -> list[Scalar]:
        within = self.kernel.classes.transient - self.may_change_mind_forever
        changing = {i: self.process.changing(i) for i in within}
        return expected_total(self.kernel, within, changing, self.precision)
