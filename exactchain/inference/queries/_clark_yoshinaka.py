"""Clark and Yoshinaka's learner of PMCFGs (2014), from sentences and membership queries.

Their grammar has a nonterminal for each small set of contexts, and every clause that the teacher
does not refute, which is far too much to build. This learner searches for a small part of that
grammar that derives the sentences, and keeps it until it misses one or a clause is refuted.
docs/pmcfg.md shows why that identifies the same class in the limit.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, fields, replace
from itertools import combinations, islice
from typing import ClassVar

from exactchain._errors import InputError, quoted
from exactchain._limits import Limit
from exactchain._result import Result
from exactchain.inference._grammar_learner import Given, Source
from exactchain.inference.queries._clause_search import (
    ClauseSearch,
    Conjecture,
    Member,
    cost_of,
    deriver,
)
from exactchain.inference.queries._context_sets import (
    SENTENCE,
    Candidates,
    Category,
    Data,
    abridgements,
    dimension_of,
    every_category,
)
from exactchain.inference.queries._inquiry import Event, Inquiry, QueryLearner
from exactchain.languages._sentences import Sentence, spelled
from exactchain.languages.pmcfg._patterns import COMMA, Code, Pattern
from exactchain.languages.pmcfg._pmcfg import PMCFG, Clause

EXAMPLE_LENGTH = Limit(
    "pmcfg_example_words", 64, "words in an example for the pmcfg learner", "give shorter ones"
)

_LARGEST_SETTING = {"dimension": 3, "rank": 3, "copies": 3, "contexts": 3, "size": 12}
_CANDIDATES = 400
_FIRST_TRIALS = 30
_TRIAL_START = 6
_TRIAL_MISSES = 30
_TRIAL_REFUTATIONS = 254
_PUMPED = 8
_ABRIDGED_LENGTH = 9
_TUPLES_SHOWN = 4


@dataclass(frozen=True)
class ContextSets(Result):
    """The nonterminals of the `ClarkYoshinaka` learner, each defined by a set of contexts.

    Attributes
    ----------
    contexts : dict of str to tuple of patterns
        The contexts of each nonterminal. In one, the numbers 0, 1, ... stand for the components
        of a tuple.
    tuples : dict of str to tuple
        The first few tuples of strings that were seen in those contexts.

    Examples
    --------
    >>> from exactchain import Teacher, learn
    >>> teacher = Teacher(lambda words: len(words) % 2 == 0, words="a", max_length=8)
    >>> learn(learner="pmcfg", teacher=teacher).evidence.table.contexts["S"]
    ((0,),)
    """

    contexts: dict[str, tuple[Pattern, ...]]
    tuples: dict[str, tuple[tuple[Sentence, ...], ...]]


@dataclass(frozen=True)
class ClarkYoshinaka(QueryLearner):
    """Learn a parallel multiple context-free grammar from sentences and membership queries.

    Without a sample, it reads the teacher's own sentences. The first four settings are the
    paper's p, q, r and s. Each is at most 3.

    Parameters
    ----------
    dimension : int, default 2
        The most components of a nonterminal.
    rank : int, default 2
        The most nonterminals in the body of a clause.
    copies : int, default 2
        The most copies of a variable in a clause.
    contexts : int, default 1
        The most contexts that define a nonterminal.
    size : int, default 8
        Contexts and clauses of up to this many symbols are tried first. It is at most 12.

    Raises
    ------
    InputError
        If a setting is out of its range.

    References
    ----------
    Alexander Clark and Ryo Yoshinaka (2014), "Distributional learning of parallel multiple context-
    free grammars".

    Examples
    --------
    >>> from exactchain import ClarkYoshinaka, Teacher, learn
    >>> teacher = Teacher(lambda words: len(words) % 2 == 0, words="a", max_length=8)
    >>> ("a",) * 20 in learn(learner=ClarkYoshinaka(dimension=1), teacher=teacher).hypothesis
    True
    """

    takes: ClassVar[tuple[Source, ...]] = ("sample",)

    dimension: int = 2
    rank: int = 2
    copies: int = 2
    contexts: int = 1
    size: int = 8

    def __post_init__(self) -> None:
        super().__post_init__()
        for field in fields(self):
            if not 1 <= getattr(self, field.name) <= (largest := _LARGEST_SETTING[field.name]):
                raise InputError(f"{field.name} must be from 1 to {largest}")

    def inquiry(self, given: Given) -> Inquiry:
        return _Search(self, given)


class _Search(Inquiry):
    def __init__(self, settings: ClarkYoshinaka, given: Given) -> None:
        self._teacher = given.teacher
        self._examples = given.sample or tuple(given.teacher.examples())
        self._unconfirmed = given.sample
        EXAMPLE_LENGTH.check(max(map(len, self._examples), default=0))
        self._code = Code(self._teacher.alphabet.union(*self._examples))
        self._begin(settings)

    def _begin(self, settings: ClarkYoshinaka) -> None:
        self._settings = settings
        self._data = Data(self._teacher, self._code)
        self._search = ClauseSearch(self._data, settings.rank, settings.copies)
        bounds = settings.dimension, settings.copies, settings.contexts
        self._candidates = Candidates(*bounds, settings.size)
        self._reserve = every_category(self._code.text(sorted(self._teacher.alphabet)), *bounds)
        self._drafted: list[Category] = [next(self._reserve)]
        self._adopt([])

    def events(self) -> Iterator[Event]:
        for sentence in self._unconfirmed:
            if not self._teacher.accepts(sentence):
                raise InputError(f"the teacher rejects {quoted(spelled(sentence))} of the sample")
        yield "start", None
        full = self._settings
        for settings in dict.fromkeys([replace(full, dimension=1), full]):
            self._begin(settings)
            if (yield from self._read(is_trial=settings != full)):
                self.mistake = self._teacher.counterexample(self.hypothesis)
                if self.mistake is None:
                    return

    def _read(self, *, is_trial: bool) -> Generator[Event, None, bool]:
        """Read the examples, and say whether the end was reached.

        A trial is given up if it errs late, or has come to need more clauses than examples.
        """
        read = 0
        while batch := [
            self._code.text(example) for example in self._examples[read : 2 * read + 2]
        ]:
            read += len(batch)
            self._data.add(batch)
            self._search.retest(_FIRST_TRIALS + read)
            derives = deriver(self._clauses)
            missed = [sentence for sentence in batch if not derives(SENTENCE, sentence)]
            is_late = read > _TRIAL_MISSES or read == len(self._examples)
            if is_trial and is_late and (missed or self._misses_longer(batch[-_PUMPED:])):
                return False
            if is_trial and missed and len(self._clauses) > read - len(batch) > _TRIAL_START:
                return False
            if missed:
                self._abridge(missed)
                self._search.retest(_FIRST_TRIALS + read)
                self._revise()
                yield "missed sentence", self._code.sentence(missed[0])
            elif not all(map(self._search.is_valid, self._clauses)):
                if is_trial and read > _TRIAL_REFUTATIONS:
                    return False
                self._revise()
                yield "refuted clause", None
        return not (is_trial and self._misses_longer(self._data.sentences[-_PUMPED:]))

    def _misses_longer(self, sentences: list[str]) -> bool:
        """Whether a sentence is missed among these with one of their stretches said twice."""
        derives = deriver(self._clauses)
        longer = {
            sentence[:end] + sentence[start:]
            for sentence in sentences
            for start, end in combinations(range(len(sentence) + 1), 2)
        }
        return any(self._data.accepts(s) and not derives(SENTENCE, s) for s in sorted(longer))

    def table(self) -> ContextSets:
        contexts, tuples = {}, {}
        for category, name in self._names.items():
            contexts[name] = self._code.patterns(COMMA.join(category))
            tuples[name] = tuple(
                tuple(map(self._code.sentence, strings.split(COMMA)))
                for strings in self._shown[category]
            )
        return ContextSets(contexts, tuples)

    def _abridge(self, sentences: list[str]) -> None:
        """Ask for the short sentences inside long ones, since clauses are found from short ones."""
        for sentence in sentences:
            shorter = abridgements(sentence, self._settings.dimension, _ABRIDGED_LENGTH)
            if not self._data.add(filter(self._data.accepts, sorted(shorter))):
                break

    def _revise(self) -> None:
        clauses = self._cheapest()
        # Listing sentence after sentence must end, so large clauses make the search exhaustive
        # over ever more categories and ever larger clauses.
        size = self._settings.size + len(self._drafted) - 1
        if any(clause.size > size for clause in clauses):
            members = [
                (each, strings) for each in self._drafted for strings in self._data.asked(each)
            ]
            if found := self._search.cover(members, size, memorise=False):
                clauses = self._search.pruned(found)
            else:
                self._drafted += islice(self._reserve, 1)
        self._adopt(clauses)

    def _cheapest(self) -> list[Conjecture]:
        """The clauses found by adding, for as long as one does, the category that saves most."""
        commonest = self._candidates.commonest(self._data, _CANDIDATES)
        # Those in use come first, and so win ties.
        candidates = [
            each for each in dict.fromkeys([*self._names, *commonest]) if each != SENTENCE
        ]
        chosen, size = [SENTENCE], self._settings.size
        best = self._search.cover(self._members(chosen), size, memorise=True) or []
        while True:
            rivals = [self._members([*chosen, category]) for category in candidates]
            winner = self._search.cheapest_cover(rivals, size, cost_of(best))
            if winner is None:
                return self._search.pruned(best)
            place, best = winner
            chosen.append(candidates.pop(place))

    def _members(self, categories: list[Category]) -> Iterator[Member]:
        return ((each, strings) for each in categories for strings in self._data.seen(each))

    def _adopt(self, clauses: list[Conjecture]) -> None:
        categories = list(dict.fromkeys([SENTENCE, *(clause.head for clause in clauses)]))
        self._shown = {each: self._data.seen(each)[:_TUPLES_SHOWN] for each in categories}
        self._names = {each: f"N{place}" if place else "S" for place, each in enumerate(categories)}
        self._clauses = sorted(clauses, key=lambda clause: categories.index(clause.head))
        self.hypothesis = PMCFG("S", map(self._spelled, self._clauses))

    def _spelled(self, clause: Conjecture) -> Clause:
        body = tuple((self._names[category], dimension_of(category)) for category in clause.body)
        return Clause(self._names[clause.head], self._code.patterns(clause.patterns), body)
