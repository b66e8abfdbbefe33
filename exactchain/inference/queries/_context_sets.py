"""Contexts that may copy, and the tuples that they accept. All strings here are coded.

A context of dimension d is a pattern with d variables. A category is a set of contexts of one
dimension, and stands for the tuples that make a sentence in every one of them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement, count, permutations, product

from exactchain.inference.queries._teacher import Teacher
from exactchain.languages.pmcfg._patterns import COMMA, Code, filled, matches, variables_in

Category = tuple[str, ...]

SENTENCE: Category = ("\0",)


def dimension_of(category: Category) -> int:
    return len(set(variables_in(category[0])))


def length_of(strings: str) -> int:
    return len(strings) - strings.count(COMMA)


def shortest_first(strings: Iterable[str]) -> list[str]:
    return sorted(strings, key=lambda text: (len(text), text))


class Data:
    """The sentences that the learner holds, and its teacher for all other strings."""

    def __init__(self, teacher: Teacher, code: Code) -> None:
        self.sentences: list[str] = []
        self._held: set[str] = set()
        # This is called millions of times, and a cached answer costs no call in Python.
        self.accepts = cache(
            lambda text: text in self._held or teacher.accepts(code.sentence(text))
        )
        self._seen: dict[Category, tuple[int, list[str]]] = {}

    def add(self, sentences: Iterable[str]) -> bool:
        """Hold ``sentences`` too, and say whether any is new."""
        new = shortest_first(set(sentences) - self._held)
        self._held.update(new)
        self.sentences += new
        return bool(new)

    def fits(self, category: Category, strings: str) -> bool:
        return all(self.accepts(filled(context, [strings])) for context in category)

    def seen(self, category: Category) -> list[str]:
        """The tuples of ``category`` that a sentence shows in its first context, shortest first."""
        read, tuples = self._seen.get(category, (0, []))
        if read < len(self.sentences):
            found = {
                COMMA.join(values)
                for sentence in self.sentences[read:]
                for values in matches(category[0], sentence)
            }
            tuples = shortest_first(tuples + [new for new in found if self.fits(category[1:], new)])
            self._seen[category] = len(self.sentences), tuples
        return tuples

    def asked(self, category: Category) -> list[str]:
        """The tuples of ``category`` that occur anywhere in a sentence: the paper's C^(K)."""
        parts = {
            COMMA.join(order)
            for sentence in self.sentences
            for pieces in _pieces(sentence, dimension_of(category))
            for order in permutations(pieces)
        }
        return [strings for strings in shortest_first(parts) if self.fits(category, strings)]


def _pieces(sentence: str, number: int) -> Iterator[list[str]]:
    """Each choice of ``number`` stretches of ``sentence`` that do not overlap."""
    for cuts in combinations_with_replacement(range(len(sentence) + 1), 2 * number):
        yield [sentence[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def abridgements(sentence: str, gaps: int, longest: int) -> set[str]:
    """The strings of at most ``longest`` words left by cutting out at most ``gaps`` stretches."""
    # Each is a start of the result, with the place in the sentence where it ends.
    starts = {(sentence[:end], end) for end in range(min(longest, len(sentence)) + 1)}
    for _ in range(gaps - 1):
        starts = {
            (kept + sentence[start:end], end)
            for kept, place in starts
            for start in range(place, len(sentence) + 1)
            for end in range(start, min(start + longest - len(kept), len(sentence)) + 1)
        }
    return {
        kept + sentence[start:]
        for kept, place in starts
        for start in range(max(place, len(sentence) + len(kept) - longest), len(sentence) + 1)
    }


def contexts_in(sentence: str, dimension: int, copies: int, size: int) -> set[str]:
    """The contexts of at most ``size`` symbols in which ``sentence`` has non-empty strings.

    >>> sorted(c.replace("\\0", "_") for c in contexts_in("abab", 1, 2, 2))
    ['_', '__', '_b', 'a_']
    """
    found = set()
    pending: list[tuple[str, str, tuple[str, ...]]] = [("", sentence, ())]
    while pending:
        context, rest, values = pending.pop()
        if not rest:
            found.add(context)
        elif room := size - len(context):
            if len(values) < dimension:
                fresh = context + chr(len(values))
                ends = range(1, len(rest) + 1)
                pending += [(fresh, rest[end:], (*values, rest[:end])) for end in ends]
            elif len(rest) > room * max(map(len, values)):
                continue
            pending.append((context + rest[0], rest[1:], values))
            for variable, value in enumerate(values):
                if rest.startswith(value) and context.count(chr(variable)) < copies:
                    pending.append((context + chr(variable), rest[len(value) :], values))
    return {context for context in found if "\0" in context}


class Candidates:
    """The categories that the sentences suggest, by how many sentences show them."""

    def __init__(self, dimension: int, copies: int, contexts: int, size: int) -> None:
        self._bounds, self._contexts = (dimension, copies, size), contexts
        self._support: Counter[str] = Counter()
        self._read = 0

    def commonest(self, data: Data, number: int) -> list[Category]:
        """At most ``number`` of each shape, simple shapes first. No two have been seen alike."""
        for sentence in data.sentences[self._read :]:
            self._support.update(contexts_in(sentence, *self._bounds))
        self._read = len(data.sentences)
        shapes: dict[tuple[int, int], list[Category]] = defaultdict(list)
        ranked = sorted(self._support.items(), key=lambda item: (-item[1], len(item[0]), item[0]))
        for context, support in ranked:
            variables = Counter(variables_in(context))
            alike = shapes[len(variables), max(variables.values())]
            if len(alike) < number and support > 1:
                alike.append((context,))
        categories = [category for shape in sorted(shapes) for category in shapes[shape]]
        for contexts in range(2, self._contexts + 1):
            categories += [
                each
                for shape in sorted(shapes)
                for each in _joint(data, shapes[shape], contexts, number)
            ]
        distinct = {tuple(data.seen(SENTENCE)): SENTENCE}
        for category in categories:
            distinct.setdefault(tuple(data.seen(category)), category)
        return [category for tuples, category in distinct.items() if len(tuples) > 1][1:]


def _joint(data: Data, singles: list[Category], contexts: int, number: int) -> list[Category]:
    """The ``number`` sets of ``contexts`` of the ``singles`` that share the most tuples."""
    seen = {single: frozenset(data.seen(single)) for single in singles}
    shared = seen
    for _ in range(contexts - 1):
        narrower: dict[frozenset[str], Category] = {}
        for (category, mine), (single, theirs) in product(shared.items(), seen.items()):
            if 1 < len(both := mine & theirs) < min(len(mine), len(theirs)):
                narrower.setdefault(both, category + single)
        shared = {narrower[both]: both for both in sorted(narrower, key=len, reverse=True)[:number]}
    return list(shared)


def every_category(words: str, dimension: int, copies: int, contexts: int) -> Iterator[Category]:
    """All categories within the bounds, those of smaller contexts first."""
    variables = "".join(map(chr, range(dimension)))
    earlier: dict[int, list[str]] = defaultdict(list)
    for size in count(1) if words else range(1, dimension * copies + 1):
        for context in map("".join, product(words + variables, repeat=size)):
            used = Counter(variables_in(context))
            if used and set(used) == set(variables[: len(used)]) and max(used.values()) <= copies:
                for more in range(contexts):
                    yield from (
                        (*others, context) for others in combinations(earlier[len(used)], more)
                    )
                earlier[len(used)].append(context)
