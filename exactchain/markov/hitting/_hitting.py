"""Where a chain ends up and how long that takes, solved one class at a time.

Every question here is a system x = b + T x on some transient states, with x = 0 elsewhere.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cached_property

import sympy

from exactchain._progress import tracked
from exactchain.algebra.values._field import Meter, Row, Scalar
from exactchain.algebra.values._long_fractions import LongFractions
from exactchain.algebra.values._precision import EXACT, Precision
from exactchain.algebra.values._values import Value
from exactchain.markov._chain import MATRIX_STATES
from exactchain.markov._kernel import Kernel
from exactchain.markov.hitting._substitution import Substitution


def expected_total(
    kernel: Kernel, within: Set[int], reward: Row, precision: Precision = EXACT
) -> list[Scalar]:
    """From each state, the expected sum of ``reward`` over the steps taken inside ``within``."""
    return list(Substitution(kernel, within, precision).solve(reward))


def expected_visits(
    kernel: Kernel, within: Set[int], start: Row, precision: Precision = EXACT
) -> dict[int, Scalar]:
    """The expected visits to each state of ``within`` before the chain first leaves that set."""
    visits = Substitution(kernel, within, precision, backwards=True).solve(start)
    return {i: count for i, count in enumerate(visits) if count}


def stationary(
    kernel: Kernel, closed_class: list[int], precision: Precision = EXACT
) -> dict[int, Scalar]:
    """The one stationary distribution of a closed class: the visits between two returns."""
    field, rows = kernel.field, kernel.rows
    if len(closed_class) == 1:
        return {closed_class[0]: field.one}
    # Returns to the state with the likeliest loop are frequent,
    # which keeps the system well-conditioned.
    anchor = max(closed_class, key=lambda i: 0 if field.symbols else rows[i].get(i, field.zero))
    others = set(closed_class) - {anchor}
    visits = Substitution(kernel, others, precision, backwards=True).solve_class(rows[anchor])
    visits[anchor] = field.one
    total = field.dot(dict.fromkeys(visits, field.one), visits)
    Meter(field, len(closed_class))(total)  # Every answer is about as long.
    return {i: visits[i] / total for i in closed_class}


def limit_from(kernel: Kernel, start: Row, precision: Precision = EXACT) -> dict[int, Scalar]:
    """The long-run average distribution (Cesàro) from ``start``, zeros left out."""
    field, reached = kernel.field, kernel.classes.reached_from(start)
    closed = [block for block in kernel.classes.closed if block[0] in reached]
    if len(closed) == 1:
        return stationary(kernel, closed[0], precision)
    visits = expected_visits(kernel, kernel.classes.transient, start, precision)
    limit: dict[int, Scalar] = {}
    for block in closed:
        entering: dict[int, Scalar] = defaultdict(lambda: field.zero)
        for j in block:
            for i in kernel.columns[j].keys() & visits.keys():
                entering[i] += kernel.columns[j][i]
        mass = field.dot(entering, visits) + field.sum(start.get(j, field.zero) for j in block)
        limit |= {i: mass * share for i, share in stationary(kernel, block, precision).items()}
    return limit


def limit_rows(kernel: Kernel, precision: Precision = EXACT) -> list[Row]:
    """The limit matrix (Cesàro), zeros left out."""
    MATRIX_STATES.check(len(kernel.states))
    rows: list[dict[int, Scalar]] = [{} for _ in kernel.states]
    meter = Meter(kernel.field, len(rows) * (len(rows) - len(kernel.classes.transient)))
    for block in tracked(kernel.classes.closed, "Limits", len(kernel.classes.closed)):
        shares = stationary(kernel, block, precision)
        arrival = Hitting(kernel, set(block), precision)
        for i in arrival.possible:
            rows[i] |= {j: meter(arrival.probability[i] * share) for j, share in shares.items()}
    return [dict(sorted(row.items())) for row in rows]


class Hitting:
    """The first visit to ``goal``, a closed set, from each state.

    The goal can be reached from the states in ``possible``, and is reached with probability 1
    from those in ``certain``. With τ the time of the visit, the moments are E[τ^k; τ < ∞], so
    dividing by the probability conditions them on arriving.

    The methods answer for a distribution over the states. Those that are conditional on arrival
    return None if the goal cannot be reached from it.
    """

    def __init__(self, kernel: Kernel, goal: Set[int], precision: Precision = EXACT) -> None:
        self.kernel = kernel
        self.goal = goal
        self.precision = precision
        self.possible = kernel.classes.reaching(goal)
        self.certain = kernel.classes.never_leaving(self.possible)

    @cached_property
    def probability(self) -> Sequence[Scalar]:
        system = Substitution(self.kernel, self.possible - self.certain, self.precision)
        return system.solve({}, ones=self.certain)

    @cached_property
    def first_moment(self) -> Sequence[Scalar]:
        reward = dict(enumerate(self.probability))
        return self._solve(self.possible - self.goal, reward)

    @cached_property
    def second_moment(self) -> Sequence[Scalar]:
        waiting = self.possible - self.goal
        reward = {i: 2 * self.first_moment[i] - self.probability[i] for i in waiting}
        return expected_total(self.kernel, waiting, reward, self.precision)

    def chance(self, start: Row) -> Value:
        field = self.kernel.field
        if self.certain.issuperset(start):
            return sympy.S.One
        arriving = {i: share for i, share in start.items() if i in self.possible}
        if isinstance(self.probability, LongFractions):
            return self.probability.mean(arriving)
        return self.precision.probability(
            field, field.dot(arriving, self.probability), certain=False
        )

    def time(self, start: Row) -> Value:
        return self.total(self.certain_moment, start)

    def total(self, totals: Sequence[Scalar], start: Row) -> Value:
        """The mean of ``totals`` that were gathered on the way; infinite if it can be missed."""
        if not self.certain.issuperset(start):
            return sympy.oo
        if isinstance(totals, LongFractions):
            return totals.mean(start)
        return self.precision.value(self.kernel.field, self.kernel.field.dot(start, totals))

    def time_given_arrival(self, start: Row) -> Value | None:
        if self.possible.isdisjoint(start):
            return None
        return self.precision.value(self.kernel.field, self._given(self.first_moment, start))

    def variance_given_arrival(self, start: Row) -> Value | None:
        if self.possible.isdisjoint(start):
            return None
        times = {self._fixed_times.get(i) for i in start if i in self.possible}
        if len(times) == 1 and None not in times:
            return sympy.S.Zero
        solved = self
        while True:  # The subtraction can cancel any number of digits, but the variance is not 0.
            square = solved._given(solved.second_moment, start)
            variance = square - solved._given(solved.first_moment, start) ** 2
            radius = square * (4 * solved.precision.error)
            if self.precision.resolves(variance, radius):
                return self.precision.value(self.kernel.field, variance, radius)
            solved = solved._sharper

    def _solve(self, within: Set[int], reward: Row) -> Sequence[Scalar]:
        """``expected_total``, with long answers left as they come until they are read."""
        return Substitution(self.kernel, within, self.precision).solve(reward)

    def _given(self, moment: Sequence[Scalar], start: Row) -> Scalar:
        field = self.kernel.field
        mean = field.dot(start, moment)
        return mean if self.certain.issuperset(start) else mean / field.dot(start, self.probability)

    @cached_property
    def certain_moment(self) -> Sequence[Scalar]:
        """The first moment where arrival is certain, which needs no other state."""
        if self.certain == self.possible:
            return self.first_moment
        reward = dict.fromkeys(self.certain, self.kernel.field.one)
        return self._solve(self.certain - self.goal, reward)

    @cached_property
    def _fixed_times(self) -> dict[int, int]:
        """For the states whose paths to the goal all have one length, that length."""
        times = dict.fromkeys(self.goal, 0)
        for i, *others in self.kernel.classes.blocks:
            if not others and i in self.possible and i not in times:
                later = {times.get(j, -1) for j in self.kernel.rows[i] if j in self.possible}
                if len(later) == 1 and -1 not in later:
                    times[i] = later.pop() + 1
        return times

    @cached_property
    def _sharper(self) -> "Hitting":
        digits = self.precision.digits
        return Hitting(self.kernel, self.goal, Precision(digits and 2 * digits + 10))
