"""Given the nonterminals, a small set of clauses that derives their tuples.

A clause is kept only while it is valid: whenever it is applied to tuples that were seen in the
categories of its body, the teacher accepts the result in every context of its head.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations_with_replacement, count, filterfalse, groupby, product

from exactchain._progress import tracked
from exactchain.inference.queries._context_sets import (
    SENTENCE,
    Category,
    Data,
    dimension_of,
    length_of,
)
from exactchain.languages.pmcfg._patterns import COMMA, substitution, variables_in
from exactchain.languages.pmcfg._pmcfg_forest import CodedClause, arguments, expansions
from exactchain.languages.pmcfg._recogniser import Recogniser

Member = tuple[Category, str]
"""A category, and a tuple that belongs to it."""
_Sides = tuple[Category, tuple[Category, ...]]
"""The head and the body of a clause."""


@dataclass(frozen=True)
class Conjecture:
    """A clause whose nonterminals are categories."""

    head: Category
    patterns: str
    body: tuple[Category, ...] = ()

    @cached_property
    def size(self) -> int:
        """Its words, and its copies of variables."""
        return length_of(self.patterns) - len(set(variables_in(self.patterns)))

    @cached_property
    def cost(self) -> int:
        return self.size + dimension_of(self.head) + len(self.body)

    @cached_property
    def coded(self) -> CodedClause:
        body = [(_label(category), dimension_of(category)) for category in self.body]
        return CodedClause(_label(self.head), self.patterns, arguments(body))


def _label(category: Category) -> str:
    return COMMA.join(category)


def cost_of(clauses: Iterable[Conjecture]) -> int:
    return sum(clause.cost for clause in clauses)


def deriver(clauses: Iterable[Conjecture]) -> Callable[[Category, str], bool]:
    """Whether ``clauses`` derive a tuple from a category."""
    recogniser = Recogniser(expansions([clause.coded for clause in clauses], {}))
    return lambda category, strings: recogniser.derives((_label(category), strings))


class ClauseSearch:
    def __init__(self, data: Data, rank: int, copies: int) -> None:
        self._data, self._rank, self._copies = data, rank, copies
        self._refuted: dict[_Sides, set[str]] = defaultdict(set)
        self._patterns = lru_cache(maxsize=200_000)(_patterns)
        self._uses = lru_cache(maxsize=200_000)(self._find_uses)
        self._fits = cache(lambda category: cache(partial(data.fits, category)))
        self.retest(0)

    def retest(self, trials: int) -> None:
        """From here on, test each clause on about so many choices of tuples."""
        self._trials = trials
        self._passed: dict[_Sides, set[str]] = defaultdict(set)
        self._choices = lru_cache(maxsize=20_000)(self._find_choices)

    def is_valid(self, clause: Conjecture) -> bool:
        return any(self._valid(clause.head, [clause.patterns], clause.body))

    def _valid(
        self, head: Category, candidates: Iterable[str], body: tuple[Category, ...]
    ) -> Iterator[Conjecture]:
        """The valid clauses from ``body`` to ``head`` whose patterns are among ``candidates``."""
        refuted, passed = self._refuted[head, body], self._passed[head, body]
        choices, fits = self._choices(body), self._fits(head)
        for patterns in filterfalse(refuted.__contains__, candidates):
            if patterns in passed or all(map(fits, map(patterns.translate, choices))):
                passed.add(patterns)
                yield Conjecture(head, patterns, body)
            else:
                refuted.add(patterns)

    def _find_choices(self, body: tuple[Category, ...]) -> list[tuple[str, ...]]:
        each = round(self._trials ** (1 / max(len(body), 1)))
        choices = product(*(self._data.seen(category)[:each] for category in body))
        return [substitution(choice) for choice in choices]

    def cover(
        self, members: Iterable[Member], size: int, *, memorise: bool
    ) -> list[Conjecture] | None:
        """Valid clauses of at most ``size`` that derive the sentences, if any are found.

        Shortest first, each of ``members`` that is not yet derived gets the smallest clause that
        makes it from earlier ones. With ``memorise``, a tuple of any size may be listed as it is.
        """
        *_, (_, clauses) = self._covering(members, size, memorise=memorise)
        return clauses

    def cheapest_cover(
        self, rivals: Sequence[Iterable[Member]], size: int, cheaper_than: int
    ) -> tuple[int, list[Conjecture]] | None:
        """Which of ``rivals`` has the cheapest memorising `cover`, and that cover.

        The searches advance side by side, so that none goes on past the cost of the winner.
        The first wins a tie.
        """
        searches = [self._covering(members, size, memorise=True) for members in rivals]
        reached = [next(search) for search in searches]
        for cost in tracked(range(cheaper_than), "Trying nonterminals", cheaper_than):
            for place, search in enumerate(searches):
                least, clauses = reached[place]
                while least <= cost:
                    if clauses:
                        return place, clauses
                    least, clauses = reached[place] = next(search, (cheaper_than, None))
        return None

    def _covering(
        self, members: Iterable[Member], size: int, *, memorise: bool
    ) -> Iterator[tuple[int, list[Conjecture] | None]]:
        """The steps of `cover`. Each gives a lower bound on the cost, and the last the clauses."""
        clauses: list[Conjecture] = []
        derived: list[Member] = []
        derives, cost = deriver(clauses), 0
        ordered = sorted(members, key=lambda m: (length_of(m[1]), m[0] == SENTENCE, -len(m[1])))
        for length, group in groupby(ordered, key=lambda member: length_of(member[1])):
            waiting, before = list(group), None
            while before != (before := len(derived)):
                for member in waiting.copy():
                    if not derives(*member):
                        found = None
                        by_size = self._by_size(member, derived)
                        for exact in range(min(size, length) + 1):
                            # A body costs at least 1, and a clause without one lists the tuple.
                            yield cost + min(exact + 1, length) + dimension_of(member[0]), None
                            if found := next(by_size):
                                break
                        if not found and not memorise:
                            continue
                        clauses.append(found or Conjecture(*member))
                        cost = cost_of(clauses)
                        yield cost, None
                        derives = deriver(clauses)
                    waiting.remove(member)
                    derived.append(member)
        yield cost, clauses if self._suffice(clauses) else None

    def pruned(self, clauses: Sequence[Conjecture]) -> list[Conjecture]:
        """``clauses`` without those that no sentence needs."""
        kept = list(clauses)
        for clause in sorted(clauses, key=lambda clause: (bool(clause.body), -clause.cost)):
            others = [other for other in kept if other is not clause]
            kept = others if self._suffice(others) else kept
        return kept

    def _suffice(self, clauses: Sequence[Conjecture]) -> bool:
        derives = deriver(clauses)
        return all(derives(SENTENCE, sentence) for sentence in self._data.sentences)

    def _by_size(self, goal: Member, derived: Sequence[Member]) -> Iterator[Conjecture | None]:
        """For each size from 0 up, the first valid clause that makes ``goal`` from ``derived``."""
        head, strings = goal
        inside = [
            member
            for member in reversed(derived)
            if all(part in strings for part in member[1].split(COMMA))
        ]
        # Beside others, an empty tuple adds nothing that a clause without it would not.
        joinable = [member for member in inside if length_of(member[1])]
        outlines = defaultdict(list)
        for rank in range(1, self._rank + 1):
            for members in combinations_with_replacement(inside if rank == 1 else joinable, rank):
                body, tuples = zip(*members, strict=True)
                values = COMMA.join(tuples)
                for exact, uses in self._uses(strings, values).items():
                    outlines[exact].append((body, values, uses))
        outlines[length_of(strings)].append(((), "", ("",)))  # The tuple, listed as it is.
        for exact in count():
            valid = (
                clause
                for body, values, uses in outlines[exact]
                if (patterns := self._patterns(strings, values, uses))
                for clause in self._valid(head, patterns, body)
            )
            yield next(valid, None)

    def _find_uses(self, strings: str, values: str) -> dict[int, tuple[str, ...]]:
        """The ways to use ``values`` for which ``strings`` has the words, by the size of clause.

        A way is a string that has each variable as often as it is used.
        """
        parts = values.split(COMMA)
        ways = [("", strings.replace(COMMA, ""))]
        for variable, value in enumerate(parts):
            ways = [
                (used + chr(variable) * copies, left)
                for used, words in ways
                for copies in range(1, min(self._copies, strings.count(value)) + 1)
                if (left := _without(words, value * copies)) is not None
            ]
        by_size: dict[int, tuple[str, ...]] = {}
        for used, words in ways:
            size = len(words) + len(used) - len(parts)
            by_size[size] = (*by_size.get(size, ()), used)
        return by_size


def _without(words: str, taken: str) -> str | None:
    """What is left of ``words`` when those of ``taken`` are removed, if all of them are there."""
    left = words
    for word in taken:
        left = left.replace(word, "", 1)
    return left if len(left) + len(taken) == len(words) else None


def _patterns(strings: str, values: str, uses: tuple[str, ...]) -> tuple[str, ...]:
    """The patterns that make ``strings`` from ``values``, with the variables of one of ``uses``."""
    parts = values.split(COMMA)
    found = []
    # ``spare`` counts the characters from ``place`` on that no variable will cover.
    pending = [("", 0, used, len(strings) - len(used.translate(parts))) for used in uses]
    while pending:
        pattern, place, unplaced, spare = pending.pop()
        if not unplaced:
            found.append(pattern + strings[place:])
        for variable in set(unplaced):
            value, others = parts[ord(variable)], unplaced.replace(variable, "", 1)
            start, end = place - 1, place + spare + len(value)
            while (start := strings.find(value, start + 1, end)) >= 0:
                longer = pattern + strings[place:start] + variable
                pending.append((longer, start + len(value), others, spare - (start - place)))
    return tuple(sorted(found))
