"""What a quantity is, and how one is asked of a chain. The quantities are in ``_quantities``.

Every front end makes a ``Questions`` for its subject, and hands it rows of the table.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from enum import Flag, IntEnum, auto
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import sympy

from exactchain._arguments import as_count
from exactchain._errors import InputError, TimeLimitError, UndecidedError, located, unknown
from exactchain._limits import Limit
from exactchain._progress import tracked
from exactchain._result import Result
from exactchain._time_limit import answering, interruptible
from exactchain.algebra.values._expressions import exact
from exactchain.algebra.values._printing import spell
from exactchain.algebra.values._shortfall import shortfall
from exactchain.algebra.values._values import USUAL_DIGITS, Enclosure, Value, ValueLike
from exactchain.markov._chain import Chain
from exactchain.markov._convergence import Convergence

USUAL_CONFIDENCE = sympy.Rational(19, 20)
EXAMPLES = Limit("examples", 10**18, "examples")


class FrontEnd(Flag):
    """The places where a quantity can be asked for."""

    NONE = 0
    ANALYZE = auto()
    COMPARE = auto()
    ATLAS = auto()
    CLAIM = auto()
    CHAIN = auto()
    CHAIN_CLAIM = auto()
    CONVERGE = auto()

    ANALYSES = ANALYZE | COMPARE
    CLAIMS = CLAIM | CHAIN_CLAIM
    ON_FAMILIES = ANALYSES | ATLAS | CLAIM
    ALL = ON_FAMILIES | CHAIN | CHAIN_CLAIM | CONVERGE


class Effort(IntEnum):
    """What an answer takes. The cheap are asked first, so that a time limit spares them."""

    GRAPH = auto()
    SOLVE = auto()
    SEVERAL_SOLVES = auto()
    POWERS = auto()
    EIGENVALUES = auto()
    SEARCH = auto()


@dataclass(frozen=True)
class Shape:
    """The form of an answer, by which the views know how to show it.

    ``to_value`` reduces an answer to the one number that claims, atlases and comparisons use;
    a shape without it has none. ``value_key`` makes that number's name in CSV from the quantity's
    key. ``has_parts`` says that the answer maps starts or hypotheses to numbers. ``bounds`` gives
    the enclosure of an answer that has one even where no digits are asked for.
    """

    name: str
    to_value: "Callable[[Questions, Any], Any] | None" = field(default=None, compare=False)
    value_key: str = "{}"
    has_parts: bool = False
    bounds: Callable[[Any], Enclosure | None] | None = field(default=None, compare=False)


BY_START = Shape("a value from each start", value_key="mean_{}", has_parts=True)


@dataclass(frozen=True, eq=False)
class Quantity:
    """One row of the table.

    Attributes
    ----------
    key : str
        Its name in ``only=``, in JSON, in claims, and as an attribute of results.
    definition : str
        What it is, in full sentences.
    compute : callable
        Takes the ``Questions``, and for the shape ``BY_START`` also a distribution over states.
    shape : Shape
        The form of the answer.
    wording : str
        A noun phrase for use in a sentence, such as "the expected number of examples".
    heading, value_heading : str
        The heads of its column, and of the column of its one value where that differs. They may
        hold ``{confidence}`` and ``{examples}``.
    better : {"higher", "lower", None}
        Which way a learner does better.
    effort : Effort
        What it takes to compute.
    offered, usual : FrontEnd
        Where it can be asked for, and where it is given without being asked for.
    lumpable : bool
        Whether a lumped chain gives the same answer as the whole one.
    needs : tuple of str
        What a bare chain must come with: a "goal", which the chain then stops at, or "rewards".
    takes : tuple of str
        The settings of ``Questions`` that it depends on.
    asked_by : str or None
        The setting that asks for it by being given, in place of ``only=``.
    compute_value : callable or None
        A way to its one value that does not go through the whole answer.
    solve : callable or None
        For the shape ``BY_START``, does all the solving, so that the value from each start can
        wait until it is read.
    applies : callable or None
        Whether it means anything for these ``Questions``. If not, it is given only when named.
    """

    key: str
    definition: str
    compute: Callable[..., Any]
    shape: Shape
    wording: str
    heading: str
    value_heading: str = ""
    better: Literal["higher", "lower"] | None = None
    effort: Effort = Effort.SOLVE
    offered: FrontEnd = FrontEnd.ALL
    usual: FrontEnd = FrontEnd.NONE
    lumpable: bool = True
    needs: tuple[str, ...] = ("goal",)
    takes: tuple[str, ...] = ()
    asked_by: str | None = None
    compute_value: "Callable[[Questions], Value] | None" = None
    solve: "Callable[[Questions], object] | None" = None
    applies: "Callable[[Any], bool] | None" = None

    @property
    def value_key(self) -> str:
        return self.shape.value_key.format(self.key)

    @property
    def has_value(self) -> bool:
        return self.shape == BY_START or self.shape.to_value is not None


@dataclass(kw_only=True, eq=False)
class Questions(ABC):
    """A subject, the settings under which it is asked, and the answers so far.

    ``answer`` and ``value`` raise ``UndecidedError`` where there is no proved answer. ``ask``
    keeps the reason under ``notes`` instead. ``horizon`` says how far to draw p(m).
    """

    confidence: sympy.Rational = USUAL_CONFIDENCE
    examples: int | None = None
    digits: int | None = None
    horizon: Callable[[], int] | None = None
    answers: dict[str, Any] = field(default_factory=dict, init=False)
    overall: dict[str, Value | None] = field(default_factory=dict, init=False)
    notes: dict[str, str] = field(default_factory=dict, init=False)

    keeps_overall: ClassVar[bool] = False
    """Whether ``ask`` also finds the one value of each answer that has parts."""

    def __post_init__(self) -> None:
        if self.examples is not None:
            self.examples = as_count(self.examples, "examples")
            EXAMPLES.check(self.examples, "`examples=`")
        if self.digits is not None:
            self.digits = as_count(self.digits, "digits", least=1)

    @abstractmethod
    def build(self) -> Convergence:
        """The subject's chain. One that has no finite chain raises ``UndecidedError``."""

    def suited_to(self, quantity: Quantity) -> Self:
        """The questions on the form of the chain that ``quantity`` is defined on."""
        return self

    @cached_property
    def convergence(self) -> Convergence:
        return self.build()

    @property
    def chain(self) -> Chain:
        return self.convergence.process.chain

    def answer(self, quantity: Quantity) -> Any:
        """The whole answer, in the quantity's shape."""
        if quantity.key not in self.answers:
            own = self.suited_to(quantity)
            if quantity.shape == BY_START:
                starts = own.convergence.each_start.items()
                found = {name: quantity.compute(own, start) for name, start in starts}
            else:
                found = quantity.compute(own)
            self.answers[quantity.key] = found
        return self.answers[quantity.key]

    def value(self, quantity: Quantity) -> Any:
        """The one value. That of ``BY_START`` is for the start distribution, and may be None."""
        own = self.suited_to(quantity)
        if quantity.shape == BY_START:
            return quantity.compute(own, own.convergence.start)
        if quantity.compute_value and not (
            quantity.key in self.answers and own.convergence.hypothesis_decides_success
        ):
            return quantity.compute_value(own)
        assert quantity.shape.to_value, f"{quantity.key} has no one value"
        return quantity.shape.to_value(own, self.answer(quantity))

    def ask(self, quantity: Quantity) -> None:
        """Put the answer under ``answers``, or the reason why there is none under ``notes``."""
        key = quantity.key
        with answering(self.notes, key):
            found = self.answer(quantity)
            if self.keeps_overall and quantity.shape.has_parts and quantity.has_value:
                self.overall[key] = self.value(quantity)
            if quantity.shape == BY_START and self.keeps_overall and None in found.values():
                self.notes[key] = "not defined from a start that never succeeds"
            own = quantity.shape.bounds(found) if quantity.shape.bounds else found
            if note := self.shortfall(quantity, [own, self.overall.get(key)]):
                self.notes[key] = note

    def shortfall(self, quantity: Quantity, values: object) -> str | None:
        """A note, if any of these values of ``quantity`` has fewer digits than it should."""
        if self.digits is None and quantity.shape.bounds is None:
            return None
        return shortfall(values, self.digits or USUAL_DIGITS)

    def by_hypothesis(self, values: Mapping[Any, Value]) -> dict[str, Value]:
        """``values`` by name, with lumps divided evenly and with 0 for the names left out."""
        process = self.convergence.process
        return dict.fromkeys(process.starts, sympy.S.Zero) | process.unlumped(values)


def ask_all(subjects: Sequence[Questions], quantities: Sequence[Quantity]) -> None:
    """Ask every subject for every quantity, the cheapest first.

    A chain that is too large to build raises ``LimitError``, since that leaves nothing to keep.
    """
    for subject in subjects:
        with suppress(TimeLimitError, UndecidedError), interruptible():
            _ = subject.convergence
    by_effort = sorted(quantities, key=lambda quantity: quantity.effort)
    for quantity in tracked(by_effort, "Answering questions", len(by_effort)):
        for subject in subjects:
            subject.ask(quantity)
    keys = [quantity.key for quantity in quantities]
    for subject in subjects:
        subject.notes = {key: subject.notes[key] for key in keys if key in subject.notes}
        subject.overall = {key: subject.overall[key] for key in keys if key in subject.overall}


@dataclass(frozen=True, kw_only=True)
class Answered(Result):
    """A result with an attribute for each quantity, whether or not its class declares one."""

    _undeclared: Mapping[str, Any] = field(default_factory=dict, repr=False)
    _digits: int | None = field(default=None, repr=False)

    def __getattr__(self, key: str) -> Any:
        if key in (undeclared := vars(self).get("_undeclared", ())):
            return undeclared[key]
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {key!r}")

    @classmethod
    def _fields_from(
        cls, questions: Questions, asked: Iterable[Quantity], offered: Iterable[str]
    ) -> dict[str, Any]:
        """The arguments that hold the answers. What was not asked for is None."""
        found = dict.fromkeys(offered) | {q.key: questions.answers.get(q.key) for q in asked}
        declared = {each.name: found.pop(each.name) for each in fields(cls) if each.name in found}
        return declared | {
            "_undeclared": found,
            "_digits": questions.digits,
            "notes": questions.notes,
        }


def chosen_keys(
    only: Iterable[str] | None, usual: Sequence[str], extra: Sequence[str] = ()
) -> tuple[str, ...]:
    """The keys that ``only`` asks for, in their fixed order. It may say ``usual`` or ``all``.

    >>> chosen_keys("Rate, closed-classes", ["closed_classes", "success", "rate"])
    ('closed_classes', 'rate')
    """
    meanings = {key: [key] for key in (*usual, *extra)}
    meanings |= {"usual": [*usual], "all": [*usual, *extra]}
    wanted = set()
    for word in typed_keys(only):
        if word not in meanings:
            raise unknown("result", word, meanings, "`only=`")
        wanted.update(meanings[word])
    return tuple(key for key in meanings["all"] if key in wanted)


def typed_keys(only: Iterable[str] | None) -> list[str]:
    typed = ",".join([only] if isinstance(only, str) else only or ["usual"])
    return typed.lower().replace("-", "_").replace(",", " ").split()


def as_confidence(given: ValueLike) -> sympy.Rational:
    if given == "0.95":  # Reading the default would take a fifth of the time for a tiny chain.
        return USUAL_CONFIDENCE
    with located("`confidence=`"):
        confidence = exact(given)
        if not confidence.is_Rational or not 0 < confidence <= 1:
            raise InputError(f"expected a number above 0 and at most 1, not {spell(confidence)}")
    return confidence
