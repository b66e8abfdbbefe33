"""The questions that can be put to any finite chain, with or without a goal."""

import dataclasses
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, Self

import sympy

from exactchain._arguments import require_type
from exactchain._errors import InputError, located, unknown
from exactchain._time_limit import time_limited
from exactchain.algebra.values._values import Value, ValueLike
from exactchain.markov._builder import Process
from exactchain.markov._chain import Chain, chain_of, kernel_of
from exactchain.markov._convergence import Convergence
from exactchain.markov._quantities import chosen, offered_by
from exactchain.markov._questions import (
    Answered,
    FrontEnd,
    Quantity,
    Questions,
    as_confidence,
    ask_all,
    typed_keys,
)
from exactchain.markov.spectrum._rate import Rate
from exactchain.markov.spectrum._spectrum import Spectrum

Goal = str | int | Iterable[Hashable] | None
ByState = Mapping[str, Value | None]


@dataclass(frozen=True, kw_only=True)
class ChainAnalysis(Answered):
    """The answers that `analyze_chain` gives.

    Every quantity that ``only`` can name is an attribute. It is None if it was not asked for, or
    if it is undecided, and then ``notes`` has the reason. Without symbols, a mapping by state
    makes each sympy value when it is first read; ``dict`` makes them all.

    Attributes
    ----------
    chain : Chain
        The chain that was analysed.
    keys : tuple of str
        The quantities that were asked for.
    goal : tuple of str
        The states of the goal.
    confidence : sympy.Rational
        The confidence of the sample complexity.
    notes : mapping
        Why an answer is missing, by its key.
    closed_classes : list of list of str
        The sets of states that cannot be left, and in which every state leads to every other.
    periods : list of int
        The period of each closed class.
    stationary : list of mapping
        The stationary distribution of each closed class.
    rate : Rate
        The largest modulus among the eigenvalues other than 1. The goal has no part in it.
    hitting_rate : Rate
        The same for the chain that is stopped at the goal.
    success, expected_steps : mapping
        From each state, the probability of hitting the goal and the expected steps until then.
    expected_rewards : mapping
        For each reward and each state, the expected sum earned before the goal is hit.
    expected_steps_given_success, variance_given_success : mapping
        From each state, the mean and the variance of the steps among the runs that hit the goal.
    sample_complexity : int or sympy.oo
        The steps within which the goal is hit with the confidence, from the worst state.
    limit_matrix : mapping
        From each state, the long-run average distribution over states.
    spectrum : Spectrum
        The eigenvalues and what follows from them.

    Examples
    --------
    >>> from exactchain import Chain, analyze_chain
    >>> found = analyze_chain(Chain([[0, 1], [1, 0]]))
    >>> found.periods, found.stationary
    ([2], [{'1': 1/2, '2': 1/2}])
    """

    chain: Chain = field(repr=False)
    keys: tuple[str, ...] = field(repr=False)
    goal: tuple[str, ...]
    confidence: sympy.Rational
    notes: Mapping[str, str]
    closed_classes: list[list[str]] | None = None
    periods: list[int] | None = None
    stationary: list[Mapping[str, Value]] | None = None
    rate: Rate | None = None
    hitting_rate: Rate | None = None
    success: ByState | None = None
    expected_steps: ByState | None = None
    expected_rewards: Mapping[str, ByState] | None = None
    expected_steps_given_success: ByState | None = None
    variance_given_success: ByState | None = None
    sample_complexity: int | sympy.Expr | None = None
    limit_matrix: Mapping[str, Mapping[str, Value]] | None = None
    spectrum: Spectrum | None = field(default=None, repr=False)


def analyze_chain(
    chain: Chain,
    goal: Goal = None,
    *,
    confidence: ValueLike = "0.95",
    only: Iterable[str] | None = None,
    digits: int | None = None,
    time_limit: float | None = None,
) -> ChainAnalysis:
    """Find a chain's closed classes, periods, stationary distributions and rate.

    With a goal, also find the probability and the expected time of first hitting it.

    Parameters
    ----------
    chain : Chain
        Any finite Markov chain.
    goal : str, int or iterable, optional
        One or more states or labels.
    confidence : number or str, default "0.95"
        The confidence of the sample complexity.
    only : iterable of str, optional
        The keys of the answers to compute, among which may be ``"usual"`` and ``"all"``.
    digits : int, optional
        Give enclosures with so many proved digits in place of exact values.
    time_limit : float, optional
        The seconds allowed. An answer that is not found in time is None, with a note.

    Returns
    -------
    ChainAnalysis

    Raises
    ------
    InputError
        If the goal or a key is unknown, or ``digits`` is given for a chain with symbols.

    Examples
    --------
    >>> ruin = Chain([[1, 0, 0], ["1 - p", 0, "p"], [0, 0, 1]])
    >>> analyze_chain(ruin, goal=3).success
    {'1': 0, '2': p, '3': 1}
    """
    require_type(chain, Chain, "chain")
    with located("`goal=`"):
        inside = goal_states(chain, goal)
    parts = {"goal": inside is not None, "rewards": bool(chain.rewards)}
    lacking = tuple(part for part, has in parts.items() if not has)
    offered = offered_by(FrontEnd.CHAIN)
    asked = _asked(tuple(offered.values()), tuple(typed_keys(only)), lacking)
    questions = ChainQuestions(
        chain, inside or frozenset(), confidence=as_confidence(confidence), digits=digits
    )
    with time_limited(time_limit):
        ask_all([questions], asked)
    return ChainAnalysis(
        chain=chain,
        keys=tuple(quantity.key for quantity in asked),
        goal=tuple(filter(questions.goal.__contains__, chain.states)),
        confidence=questions.confidence,
        **ChainAnalysis._fields_from(questions, asked, offered),
    )


@lru_cache  # Choosing takes as long as solving a small chain, and users solve many in a loop.
def _asked(
    offered: tuple[Quantity, ...], only: tuple[str, ...], lacking: tuple[str, ...]
) -> tuple[Quantity, ...]:
    for quantity in offered:
        if "goal" in lacking and "goal" in quantity.needs and quantity.key in only:
            raise InputError(f"{quantity.key} needs a goal; give one with `goal=`", "`only=`")
    return tuple(chosen(FrontEnd.CHAIN, only, lacking=lacking))


@dataclass(eq=False)
class ChainQuestions(Questions):
    """Questions on a chain that is given outright. Every state is a start and its own hypothesis.

    A quantity that needs a goal is asked of the chain stopped there, so that settling at the goal
    is first hitting it. With ``stopped``, every quantity is. ``start`` weighs the states.
    """

    given: Chain
    goal: frozenset[str] = frozenset()
    start: Mapping[str, sympy.Expr] | None = None
    stopped: bool = False

    def build(self) -> Convergence:
        kernel = kernel_of(self.chain)
        process = Process(kernel, kernel.positions, kernel.states)
        return Convergence(process, self._inside, self.start, self.digits)

    def answer(self, quantity: Quantity) -> Any:
        if quantity.solve and quantity.key not in self.answers:
            own = self.suited_to(quantity)
            quantity.solve(own)
            found = own.convergence.from_each_start(partial(quantity.compute, own))
            self.answers[quantity.key] = found
        return super().answer(quantity)

    def suited_to(self, quantity: Quantity) -> Self:
        return self._stopped if "goal" in quantity.needs and not self.stopped else self

    @cached_property
    def chain(self) -> Chain:
        if not self.stopped:
            return self.given
        kernel = kernel_of(self.given).stopped_at(self._inside)
        if kernel is kernel_of(self.given):
            return self.given
        return chain_of(kernel, self.given.labels, self.given.rewards)

    @cached_property
    def _inside(self) -> frozenset[int]:
        return frozenset(map(kernel_of(self.given).positions.__getitem__, self.goal))

    @cached_property
    def _stopped(self) -> Self:
        stopped = dataclasses.replace(self, stopped=True)
        stopped._inside = self._inside
        return stopped


def goal_states(chain: Chain, goal: Goal) -> frozenset[str] | None:
    """The states that ``goal`` names, itself or through labels; None if it names nothing."""
    if goal is None:
        return None
    names = goal if isinstance(goal, Iterable) and not isinstance(goal, str) else [goal]
    wanted = [str(name).strip() for name in names]
    for name in wanted:
        if name not in chain.labels and name not in kernel_of(chain).positions:
            raise unknown("state or label", name, [*chain.labels, *chain.states])
    if not wanted:
        return None
    return frozenset().union(*(chain.labels.get(name, [name]) for name in wanted))
