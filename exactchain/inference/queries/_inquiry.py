"""What the learners that ask share: the run within a budget, and the record that it leaves."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import ClassVar, Literal

from exactchain._progress import tracked
from exactchain._result import Result
from exactchain.inference._grammar_learner import Given, GrammarLearner, Source, Step
from exactchain.inference.queries._teacher import BudgetError, Teacher
from exactchain.languages._language import Language
from exactchain.languages._sentences import Sentence
from exactchain.languages.distributional._contexts import Context

Sides = tuple[Sentence, Sentence]
Outcome = Literal["running", "equivalent", "agrees", "differs", "budget"]
Event = tuple[str, Sentence | None]


@dataclass(frozen=True)
class ObservationTable(Result):
    """Whether each of some strings makes a sentence in each of some contexts.

    Attributes
    ----------
    basis : tuple of sentences
        The strings on which the hypothesis is built.
    frontier : tuple of sentences
        Their continuations.
    contexts : tuple of Context
        The columns.
    cells : tuple of tuple of bool or None
        A row for each string of the basis, and then of the frontier. What was never asked is
        ``None``.

    Examples
    --------
    >>> from exactchain import Teacher, learn
    >>> teacher = Teacher(["a", "a b"])
    >>> learn(learner="lstar", teacher=teacher).evidence.table.basis[:2]
    ((), ('a',))
    """

    basis: tuple[Sentence, ...]
    frontier: tuple[Sentence, ...]
    contexts: tuple[Context, ...]
    cells: tuple[tuple[bool | None, ...], ...]

    @staticmethod
    def _known_to(
        teacher: Teacher,
        basis: Iterable[Sentence],
        strings: Iterable[Sentence],
        contexts: Sequence[Sides],
    ) -> "ObservationTable":
        upper = _in_shortlex_order(basis)
        lower = _in_shortlex_order(set(strings).difference(upper))
        known, rows = teacher._answers.get, upper + lower
        columns = [[known(left + string + right) for string in rows] for left, right in contexts]
        cells = tuple(zip(*columns, strict=True)) or ((),) * len(rows)
        return ObservationTable(upper, lower, tuple(starmap(Context, contexts)), cells)


def _in_shortlex_order(strings: Iterable[Sentence]) -> tuple[Sentence, ...]:
    return tuple(sorted(sorted(strings), key=len))


@dataclass(frozen=True)
class Queries(Result):
    """What a teacher was asked and how the run stands, which is a `QueryLearner`'s evidence.

    Attributes
    ----------
    membership, equivalence : int
        The number of queries of each kind.
    longest_string : int
        The length of the longest string that was asked about or given as a counterexample.
    outcome : {"equivalent", "agrees", "differs", "budget", "running"}
        The hypothesis is proved equivalent; or it agrees with the teacher, or differs, on the
        strings that were compared; or the budget is spent; or the run is not over.
    checked_length : int or None
        The length up to which strings were compared, where that is all that was done.
    table : result
        The learner's working, such as an `ObservationTable`.

    Examples
    --------
    >>> from exactchain import Teacher, learn
    >>> teacher = Teacher(["a", "a b"])
    >>> learn(learner="lstar", teacher=teacher).evidence.outcome
    'equivalent'
    """

    membership: int
    equivalence: int
    longest_string: int
    outcome: Outcome
    checked_length: int | None
    table: Result


class Inquiry(ABC):
    """One run of a `QueryLearner`: its changing state, and the work that changes it.

    Attributes
    ----------
    hypothesis : Language
        The hypothesis so far. It must be usable at every query, since the budget may end there.
    mistake : tuple of str, or None
        A string that the last hypothesis gets wrong, if the learner ends without mending it.

    Examples
    --------
    `QueryLearner` has an example of a subclass. This is the start of a run of L*:

    >>> from exactchain import Given, LStar, Teacher
    >>> next(LStar().inquiry(Given(oracle=Teacher(["a"]))).events())
    ('start', None)
    """

    hypothesis: Language
    mistake: Sentence | None = None

    @abstractmethod
    def events(self) -> Iterator[Event]:
        """Do the work, and pause to name each event. The work ends with an equivalence query.

        Yields
        ------
        tuple of (str, sentence or None)
            What happened, and the sentence that it concerns.
        """

    @abstractmethod
    def table(self) -> Result:
        """The learner's working as it stands.

        Returns
        -------
        result
        """


@dataclass(frozen=True)
class QueryLearner(GrammarLearner):
    """The base class of the learners that question a teacher.

    A subclass defines `inquiry`. This class counts the queries, stops when the teacher's budget
    is spent, and says how far the last hypothesis can be trusted.

    Examples
    --------
    This learner only memorises its counterexamples.

    >>> from exactchain import FiniteLanguage, Inquiry, QueryLearner, learn
    >>> class Memorising(Inquiry):
    ...     def __init__(self, teacher):
    ...         self.teacher, self.hypothesis = teacher, FiniteLanguage([])
    ...     def events(self):
    ...         while (missed := self.teacher.counterexample(self.hypothesis)) is not None:
    ...             self.hypothesis = FiniteLanguage([*self.hypothesis.members, missed])
    ...             yield "counterexample", missed
    ...     def table(self):
    ...         return self.hypothesis
    >>> class Rote(QueryLearner):
    ...     def inquiry(self, given):
    ...         return Memorising(given.teacher)
    >>> learn(learner=Rote(), teacher=["a", "b"]).evidence.equivalence
    3
    """

    needs: ClassVar[tuple[Source, ...]] = ("teacher",)

    @abstractmethod
    def inquiry(self, given: Given) -> Inquiry:
        """Begin a run.

        Parameters
        ----------
        given : Given
            What the learner may draw on, a teacher among it.

        Returns
        -------
        Inquiry
        """

    def steps(self, given: Given) -> Iterator[Step]:
        inquiry = self.inquiry(given)
        for outcome, event in _run(inquiry, given.teacher):
            yield _step(inquiry, given.teacher, outcome, event)

    def conclude(self, given: Given) -> Step:
        inquiry = self.inquiry(given)
        *_, (outcome, event) = _run(inquiry, given.teacher)
        return _step(inquiry, given.teacher, outcome, event)


def _run(inquiry: Inquiry, teacher: Teacher) -> Iterator[tuple[Outcome, Event]]:
    try:
        for event in tracked(inquiry.events(), "Asking the teacher"):
            yield "running", event
    except BudgetError:
        yield "budget", ("budget spent", None)
        return
    if inquiry.mistake is not None:
        yield "differs", ("counterexample", inquiry.mistake)
    else:
        is_exact = teacher._is_exact_for(inquiry.hypothesis)
        yield "equivalent" if is_exact else "agrees", ("no counterexample", None)


def _step(inquiry: Inquiry, teacher: Teacher, outcome: Outcome, event: Event) -> Step:
    length = teacher.max_length if outcome in ("agrees", "differs") else None
    counts = teacher.membership_queries, teacher.equivalence_queries, teacher.longest_string
    queries = Queries(*counts, outcome, length, inquiry.table())
    return Step(inquiry.hypothesis, queries, tuple(_notes(inquiry, teacher, outcome)), *event)


def _notes(inquiry: Inquiry, teacher: Teacher, outcome: Outcome) -> Iterator[str]:
    if outcome == "equivalent":
        yield "The hypothesis has exactly the teacher's language."
    elif outcome == "agrees":
        yield (
            "The hypothesis agrees with the teacher on all strings of up to"
            f" {teacher.max_length} words. That is evidence, not proof: longer strings were not"
            " compared."
        )
    elif outcome == "differs":
        yield (
            "The examples ran out, and the hypothesis still differs from the teacher's"
            f" language on '{' '.join(inquiry.mistake or 'ε')}'. Give more or longer examples."
        )
    elif outcome == "budget":
        yield (
            f"The budget of {teacher.budget:,} queries is spent."
            " This is the hypothesis so far, which the teacher has not confirmed."
        )
