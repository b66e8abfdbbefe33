"""The table of quantities: everything that can be asked of a chain, each defined once.

A function under ``@quantity`` is a row. Its name is the key, and its docstring the definition.
``analyze``, ``compare``, ``analyze_chain``, ``converge``, atlases, claims and their views read this
table, so a new row reaches them all. A quantity that needs more than a chain is defined in the
same way in a higher layer, such as in ``parameters/quantities``.
"""

import dataclasses
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any

import sympy

from exactchain._errors import InputError, LimitError, UndecidedError
from exactchain.algebra.values._field import Row
from exactchain.algebra.values._values import USUAL_DIGITS, Enclosure, Value
from exactchain.markov._builder import total
from exactchain.markov._questions import (
    BY_START,
    Effort,
    FrontEnd,
    Quantity,
    Questions,
    Shape,
    chosen_keys,
    typed_keys,
)
from exactchain.markov.hitting import _hitting
from exactchain.markov.spectrum import _rate, _spectrum
from exactchain.markov.time import _time

QUANTITIES: dict[str, Quantity] = {}

USUAL_HORIZON = 100
_EXACT_STARTS = 64


def quantity(
    shape: Shape, wording: str, heading: str, **more: Any
) -> Callable[[Callable[..., Any]], Quantity]:
    """Enter a function in the table. ``more`` has the other attributes of ``Quantity``."""

    def enter(compute: Callable[..., Any]) -> Quantity:
        key, definition = compute.__name__, " ".join((inspect.getdoc(compute) or wording).split())
        assert key not in QUANTITIES, f"{key} is defined twice"
        QUANTITIES[key] = Quantity(key, definition, compute, shape, wording, heading, **more)
        return QUANTITIES[key]

    return enter


def offered_by(front_end: FrontEnd) -> Mapping[str, Quantity]:
    """The quantities that a front end can be asked for, under the keys that it gives them."""
    return _offered_by(front_end, tuple(QUANTITIES.values()))


@cache
def _offered_by(front_end: FrontEnd, table: tuple[Quantity, ...]) -> Mapping[str, Quantity]:
    rows = [row for row in table if front_end in row.offered]
    if front_end in FrontEnd.ATLAS | FrontEnd.CLAIMS:
        rows = [row for row in rows if row.has_value]
    if front_end == FrontEnd.CHAIN:
        rows = sorted(map(_in_steps, rows), key=lambda row: bool(row.needs))
    return {row.key: row for row in rows}


def chosen(
    front_end: FrontEnd,
    only: Iterable[str] | None,
    questions: Questions | None = None,
    lacking: Collection[str] = (),
) -> list[Quantity]:
    """The quantities that ``only`` names, then those that a setting of ``questions`` asks for."""
    only = typed_keys(only)
    rows = {k: q for k, q in offered_by(front_end).items() if set(q.needs).isdisjoint(lacking)}
    implied = [q for q in rows.values() if getattr(questions, q.asked_by or "", None) is not None]
    for row in rows.values():
        if row.key in only and row.asked_by and row not in implied:
            raise InputError(f"{row.key} needs `{row.asked_by}=`", "`only=`")
    named = [row for row in rows.values() if not row.asked_by]
    usual = [row.key for row in named if front_end in row.usual]
    extra = [row.key for row in named if front_end not in row.usual]
    wanted = [key for key in only if key not in {row.key for row in implied}]
    keys = () if only and not wanted else chosen_keys(wanted, usual, extra)
    return [
        row
        for row in (*(rows[key] for key in keys), *implied)
        if row.key in only or row.applies is None or (questions and row.applies(questions))
    ]


def _in_steps(row: Quantity) -> Quantity:
    """A bare chain takes steps where a learner hears examples."""
    key, heading = row.key.replace("examples", "steps"), row.heading.replace("Examples", "Steps")
    return dataclasses.replace(row, key=key, heading=heading)


def _successful_share(questions: Questions, shares: Mapping[str, Value]) -> Value:
    process, states = questions.convergence.process, questions.convergence.successful
    names = {name for i in states for name in process.names_in(process.hypotheses[i])}
    share = total(shares[name] for name in names)
    if isinstance(share, Enclosure):
        return Enclosure(share.lower, min(share.upper, sympy.S.One))
    return share


VALUE = Shape("one value", lambda _, value: value)
COUNT = Shape("a whole number, or infinity", lambda _, count: sympy.sympify(count, strict=True))
RATE = Shape("a rate", lambda _, found: _rate.rate_as_value(found), bounds=_rate.rate_bounds)
DISTRIBUTION = Shape(
    "a probability for each hypothesis", _successful_share, "{}_at_target", has_parts=True
)
BY_HYPOTHESIS = Shape(
    "a value for each hypothesis", lambda _, x: total(x.values()), "total_{}", has_parts=True
)
TRUTH = Shape("yes or no")
NAMES = Shape("a list of names or numbers")
CLASSES = Shape("a list of classes", lambda _, classes: sympy.Integer(len(classes)))
BY_CLASS = Shape("a distribution for each closed class")
BY_REWARD = Shape("for each reward, a value from each start")
MATRIX = Shape("a distribution from each start")
CURVE = Shape("a probability after each number of examples")
SPECTRUM = Shape("a spectrum", bounds=lambda spectrum: _rate.rate_bounds(spectrum.rate))

ANALYSES, ATLAS, CHAIN = FrontEnd.ANALYSES, FrontEnd.ATLAS, FrontEnd.CHAIN
CLAIMS, CONVERGE = FrontEnd.CLAIMS, FrontEnd.CONVERGE


# What the graph alone decides


@quantity(
    TRUTH, "learnability", "Learnable",
    better="higher", effort=Effort.GRAPH, offered=ANALYSES | CONVERGE, usual=ANALYSES | CONVERGE,
)  # fmt: skip
def learnable(questions: Questions) -> bool:
    """Whether every closed class that the start can reach lies inside the success set."""
    return questions.convergence.always_succeeds(questions.convergence.start)


@quantity(
    CLASSES, "the number of closed classes", "Closed classes",
    effort=Effort.GRAPH, offered=ANALYSES | CHAIN | CLAIMS, usual=ANALYSES | CHAIN, needs=(),
)  # fmt: skip
def closed_classes(questions: Questions) -> list[list[str]]:
    """The sets of states that cannot be left, and in which every state leads to every other."""
    return _named(questions, questions.convergence.kernel.classes.closed)


@quantity(
    CLASSES, "the number of traps", "Traps",
    better="lower", effort=Effort.GRAPH, offered=ANALYSES | CLAIMS, usual=ANALYSES,
)  # fmt: skip
def traps(questions: Questions) -> list[list[str]]:
    """The closed classes that do not lie inside the success set."""
    return _named(questions, questions.convergence.traps)


@quantity(
    NAMES, "the starts that may fail", "Starts that may fail",
    effort=Effort.GRAPH, offered=ANALYSES, usual=ANALYSES,
)  # fmt: skip
def may_fail(questions: Questions) -> list[str]:
    """The starts from which the probability of success is below 1."""
    convergence = questions.convergence
    starts = convergence.each_start.items()
    return [name for name, start in starts if not convergence.always_succeeds(start)]


@quantity(
    NAMES, "the starts that must fail", "Starts that must fail",
    effort=Effort.GRAPH, offered=ANALYSES, usual=ANALYSES,
)  # fmt: skip
def must_fail(questions: Questions) -> list[str]:
    """The starts from which the probability of success is 0."""
    convergence = questions.convergence
    starts = convergence.each_start.items()
    return [name for name, start in starts if convergence.never_succeeds(start)]


@quantity(
    NAMES, "the periods", "Periods", effort=Effort.GRAPH, offered=CHAIN, usual=CHAIN, needs=(),
    lumpable=False,
)  # fmt: skip
def periods(questions: Questions) -> list[int]:
    """For each closed class, the greatest common divisor of the lengths of its cycles."""
    classes = questions.convergence.kernel.classes
    return [classes.period(block) for block in classes.closed]


def _named(questions: Questions, blocks: Iterable[list[int]]) -> list[list[str]]:
    members = questions.convergence.process.members
    return [[name for i in block for name in members(i)] for block in blocks]


# Settling in the success set


@quantity(
    BY_START, "the probability of success", "Success",
    better="higher", usual=ANALYSES | ATLAS | CHAIN | CONVERGE,
    solve=lambda questions: questions.convergence.settling.probability,
)  # fmt: skip
def success(questions: Questions, start: Row) -> Value:
    """The probability of ending up in the success set for good, which is called settling."""
    return questions.convergence.success(start)


@quantity(
    BY_START, "the expected number of examples", "Examples", value_heading="Mean examples",
    better="lower", usual=ANALYSES | CHAIN | CONVERGE,
    solve=lambda questions: questions.convergence.settling.certain_moment,
)  # fmt: skip
def expected_examples(questions: Questions, start: Row) -> Value:
    """The expected number of steps until settling. It is infinite where success is below 1."""
    return questions.convergence.examples(start)


@quantity(
    BY_START, "the variance of the number of examples", "Variance",
    better="lower", effort=Effort.SEVERAL_SOLVES, offered=FrontEnd.ALL ^ CHAIN, usual=ANALYSES,
)  # fmt: skip
def variance(questions: Questions, start: Row) -> Value:
    """The variance of the number of steps until settling. It is infinite where success is
    below 1.
    """
    return questions.convergence.variance(start)


@quantity(
    BY_START, "the expected number of examples given success", "Examples, given success",
    value_heading="Mean examples, given success", better="lower", usual=ANALYSES | ATLAS,
    solve=lambda questions: questions.convergence.settling.first_moment,
)  # fmt: skip
def expected_examples_given_success(questions: Questions, start: Row) -> Value | None:
    """The expected number of steps until settling, among the runs that settle."""
    return questions.convergence.examples_given_success(start)


@quantity(
    BY_START, "the variance of the number of examples given success", "Variance, given success",
    better="lower", effort=Effort.SEVERAL_SOLVES, usual=ANALYSES,
)  # fmt: skip
def variance_given_success(questions: Questions, start: Row) -> Value | None:
    """The variance of the number of steps until settling, among the runs that settle."""
    return questions.convergence.variance_given_success(start)


@quantity(
    BY_START, "the expected number of mind changes", "Mind changes",
    better="lower", offered=FrontEnd.ALL ^ CHAIN, usual=ANALYSES,
)  # fmt: skip
def expected_mind_changes(questions: Questions, start: Row) -> Value:
    """The expected number of steps that change the hypothesis."""
    return questions.convergence.mind_changes(start)


@quantity(
    BY_REWARD, "the expected rewards", "Reward",
    offered=CHAIN, usual=CHAIN, needs=("goal", "rewards"), lumpable=False,
)  # fmt: skip
def expected_rewards(questions: Questions) -> dict[str, Mapping[str, Value | None]]:
    """For each reward, the expected sum that is earned before the goal is first hit."""
    rewards = questions.chain.rewards.items()
    return {name: questions.convergence.rewards(earned) for name, earned in rewards}


# The long run


@quantity(
    DISTRIBUTION, "the long-run probability", "In the long run",
    value_heading="At target in the long run", better="higher",
    offered=FrontEnd.ON_FAMILIES | CLAIMS, usual=ANALYSES | ATLAS,
    compute_value=lambda questions: questions.convergence.at_target(questions.convergence.start),
)  # fmt: skip
def limit(questions: Questions) -> dict[str, Value]:
    """The long-run average distribution over hypotheses (the Cesàro limit), from the start."""
    return questions.by_hypothesis(questions.convergence.limit(questions.convergence.start))


@quantity(
    BY_CLASS, "the stationary distributions", "Stationary",
    offered=CHAIN, usual=CHAIN, needs=(), lumpable=False,
)  # fmt: skip
def stationary(questions: Questions) -> list[dict[Any, Value]]:
    """For each closed class, the one distribution on it that a step leaves unchanged."""
    convergence = questions.convergence
    kernel, precision = convergence.kernel, convergence.precision
    return [
        convergence.over_hypotheses(_hitting.stationary(kernel, block, precision))
        for block in kernel.classes.closed
    ]


@quantity(
    BY_HYPOTHESIS, "the expected number of visits", "Visits",
    value_heading="Visits in all", needs=(),
)  # fmt: skip
def expected_visits(questions: Questions) -> dict[str, Value]:
    """The expected number of steps at which each hypothesis is held before the chain enters a
    closed class.
    """
    convergence = questions.convergence
    kernel, precision = convergence.kernel, convergence.precision
    sums = convergence.summed_by_hypothesis(convergence.visits).items()
    return questions.by_hypothesis({held: precision.value(kernel.field, x) for held, x in sums})


@quantity(
    RATE, "the rate", "Rate",
    better="lower", effort=Effort.EIGENVALUES, usual=ANALYSES | CHAIN, needs=(),
)  # fmt: skip
def rate(questions: Questions) -> _rate.Rate:
    """The largest modulus among the eigenvalues other than 1. It is 1 for a periodic chain."""
    return _rate.rate(questions.convergence.kernel, questions.digits or USUAL_DIGITS)


@quantity(
    RATE, "the rate of hitting the goal", "Rate of hitting the goal",
    better="lower", effort=Effort.EIGENVALUES, offered=CHAIN | FrontEnd.CHAIN_CLAIM,
)  # fmt: skip
def hitting_rate(questions: Questions) -> Any:
    """The rate of the chain that is stopped at its goal."""
    return questions.answer(rate)


@quantity(
    MATRIX, "the limit from each start", "Long-run probabilities",
    effort=Effort.SEVERAL_SOLVES, offered=ANALYSES | CHAIN, needs=(),
)  # fmt: skip
def limit_matrix(questions: Questions) -> dict[str, dict[str, Value]]:
    """From each start, the long-run average distribution over hypotheses."""
    convergence, process = questions.convergence, questions.convergence.process
    rows = _hitting.limit_rows(convergence.kernel, convergence.precision)
    return {
        name: process.unlumped(convergence.over_hypotheses(rows[state]))
        for name, state in process.starts.items()
    }


# After a number of examples. p(m) is the probability of being in the success set after m of them:
# from the start if one is given, and otherwise from the worst.


@quantity(
    COUNT, "the sample complexity", "Examples for {confidence}",
    value_heading="Examples, {confidence}", better="lower", effort=Effort.POWERS,
    usual=ANALYSES | CONVERGE, takes=("confidence",),
)  # fmt: skip
def sample_complexity(questions: Questions) -> int | sympy.Expr:
    """The least m from which on p(m) is at least the confidence, or infinity if there is none."""
    return _time.sample_complexity(questions.convergence, questions.confidence)


@quantity(
    COUNT, "the sample complexity given success", "Examples for {confidence}, given success",
    value_heading="Examples, {confidence}, given success", better="lower", effort=Effort.POWERS,
    offered=FrontEnd.ALL ^ CHAIN, usual=ANALYSES, takes=("confidence",),
)  # fmt: skip
def sample_complexity_given_success(questions: Questions) -> Any:
    """The sample complexity among the runs that settle, over the starts from which some do."""
    if questions.answer(learnable):
        return questions.answer(sample_complexity)
    return _time.sample_complexity(questions.convergence, questions.confidence, given_success=True)


def _inside_after_examples(questions: Questions, start: Row) -> Value:
    kernel, successful = questions.convergence.kernel, questions.convergence.successful
    inside = [i in successful for i in range(len(kernel.states))]
    shares = _time.distribution_after(
        kernel, start, questions.examples or 0, inside, questions.digits
    )
    return shares.get(True, sympy.S.Zero)


@quantity(
    DISTRIBUTION, "the probability after {examples} examples", "After {examples} examples",
    value_heading="At target after {examples}", better="higher", effort=Effort.POWERS,
    offered=ANALYSES | CLAIMS, takes=("examples",), asked_by="examples",
    compute_value=lambda questions: _inside_after_examples(questions, questions.convergence.start),
)  # fmt: skip
def after_examples(questions: Questions) -> dict[str, Value]:
    """The distribution over hypotheses after a given number of examples, from the start."""
    convergence, steps = questions.convergence, questions.examples or 0
    held = convergence.process.hypotheses
    shares = _time.distribution_after(
        convergence.kernel, convergence.start, steps, held, questions.digits
    )
    return questions.by_hypothesis(shares)


@quantity(
    VALUE, "the probability of being in the success set after {examples} examples",
    "Right after {examples} examples", better="higher", effort=Effort.POWERS,
    offered=CLAIMS | CONVERGE, takes=("examples",), asked_by="examples",
)  # fmt: skip
def success_after_examples(questions: Questions) -> Value:
    """p(m), for a given number m of examples."""
    convergence, steps = questions.convergence, questions.examples or 0
    starts = _time.starts_of(convergence)
    if len(starts) <= _EXACT_STARTS:
        values = [_inside_after_examples(questions, start) for start in starts]
        if len(values) == 1 or all(isinstance(value, sympy.Rational) for value in values):
            return min(values)
    return _time.curve(convergence, [steps])[0]


@quantity(
    CURVE, "the curve p(m)", "Probability", effort=Effort.POWERS,
    offered=ANALYSES | CONVERGE, usual=FrontEnd.COMPARE | CONVERGE,
)  # fmt: skip
def curve(questions: Questions) -> dict[int, Enclosure]:
    """p(m), at enough values of m to draw it."""
    horizon = questions.horizon() if questions.horizon else natural_horizon(questions)
    steps = _time.curve_steps(horizon)
    return dict(zip(steps, _time.curve(questions.convergence, steps), strict=True))


def natural_horizon(
    questions: Questions,
    complexity: Quantity = sample_complexity_given_success,
    otherwise: int = USUAL_HORIZON,
) -> int:
    """How far to draw p(m): well past the point at which it reaches the confidence."""
    try:
        needed = questions.answer(complexity)
    except (UndecidedError, LimitError):
        needed = None
    return max(2 * needed if isinstance(needed, int) else otherwise, 10)


@quantity(
    SPECTRUM, "the spectrum", "Spectrum",
    effort=Effort.EIGENVALUES, offered=ANALYSES | CHAIN, needs=(), lumpable=False,
)  # fmt: skip
def spectrum(questions: Questions) -> _spectrum.Spectrum:
    """The eigenvalues and eigenvectors, T^k in closed form, and a bound on its distance from
    the limit.
    """
    kernel, start = questions.convergence.kernel, questions.convergence.start
    shares = {kernel.states[i]: kernel.field.value(share) for i, share in start.items()}
    return _spectrum.spectrum(questions.chain, shares, digits=questions.digits or USUAL_DIGITS)
