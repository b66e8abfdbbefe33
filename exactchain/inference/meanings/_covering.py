"""A small grammar that derives every pair of a sample, whatever else it derives.

Each pair in turn adds the smallest rules that it lacks. Two nonterminals become one when a phrase
of the one is found in the place of the other. Then each rule is forgotten and its pairs are
learned again, since the first rules were made when little was known.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from math import log2
from random import Random
from typing import NamedTuple

from exactchain.inference.meanings._alignment import Alignment, Pair, Part
from exactchain.inference.meanings._forms import (
    DEPTH,
    FIRST_NONTERMINAL,
    START,
    Form,
    merged,
    size_of,
)

_BITS_FOR_A_SYMBOL = 5
_PAIRS_WEIGHED = 60
"""The most that a sample counts for. A bound on length skews the rules' frequencies, and at full
weight a large sample would buy special rules to fit the skew."""
_PAIRS_RELEARNED = 200
_LONGEST_FLAT = 5
"""A longer phrase is cut wherever its anchors allow, if it has no brackets to show its terms."""
_COST_NOISE = 1.5
_LENGTH_NOISE = 3


class Derivation(NamedTuple):
    form: Form
    children: dict[int, "Derivation"]
    """The derivation of each nonterminal of the body, under its place."""

    def nodes(self) -> Iterator["Derivation"]:
        yield self
        for child in self.children.values():
            yield from child.nodes()

    def forms(self) -> list[Form]:
        return [node.form for node in self.nodes()]


class _Parser:
    """Derivations of given words with a given meaning, from the top down."""

    def __init__(self, forms: list[Form], alignment: Alignment) -> None:
        self.forms = forms
        self._alignment = alignment
        self._lexicon = {form for form in forms if form.is_lexical}
        self._branching: dict[str, list[tuple[Form, str]]] = {form.head: [] for form in forms}
        # Small rules come first, so that a large one which they can replace falls out of use.
        for form in sorted(forms, key=lambda form: form.size):
            if not form.is_lexical:
                # Matches are cached, and do not depend on which nonterminals a body has.
                shape = "".join(min(symbol, START) for symbol in form.body)
                self._branching[form.head].append((form, shape))
        self._found: dict[tuple[str, Pair], Derivation | None] = {}

    def matches(self, head: str, pair: Pair) -> Iterator[tuple[Form, dict[int, Pair]]]:
        for form, shape in self._branching.get(head, ()):
            for phrases in self._alignment.matches(shape, form.meaning, pair):
                yield form, phrases

    def derivation(self, head: str, pair: Pair) -> Derivation | None:
        if (head, pair) not in self._found:
            self._found[head, pair] = self._first_derivation(head, pair)
        return self._found[head, pair]

    def any_derivation(self, pair: Pair) -> Derivation | None:
        return next(filter(None, (self.derivation(head, pair) for head in self._branching)), None)

    def _first_derivation(self, head: str, pair: Pair) -> Derivation | None:
        if (entry := Form(head, *pair)) in self._lexicon:
            return Derivation(entry, {})
        for form, phrases in self.matches(head, pair):
            children = {}
            for place, phrase in phrases.items():
                if not (child := self.derivation(form.body[place], phrase)):
                    break
                children[place] = child
            else:
                return Derivation(form, children)
        return None


class Cover(NamedTuple):
    """Rules, with a derivation of each pair."""

    forms: list[Form]
    derivations: dict[Pair, Derivation]
    bits: float
    """The length of a description of the rules, and of the pairs by means of them."""


class Covering:
    """One attempt at a cover. ``seed`` orders pairs of about one length, and decides near ties."""

    def __init__(self, alignment: Alignment, seed: int) -> None:
        self._alignment = alignment
        self._random = Random(seed)
        self._fresh = map(chr, count(FIRST_NONTERMINAL + 1))

    def cover(self, pairs: Sequence[Pair]) -> Cover:
        first = self._extended([], pairs)
        showing = {form: pair for pair, each in first.derivations.items() for form in each.forms()}
        others = self._random.sample(pairs, min(len(pairs), _PAIRS_RELEARNED))
        few = self._extended(first.forms, dict.fromkeys([*showing.values(), *others]))
        return self._extended(self._improved(few).forms, pairs)

    def _extended(self, forms: list[Form], pairs: Iterable[Pair]) -> Cover:
        """``forms`` with the rules that ``pairs`` lack, and without those that no pair uses."""
        pairs = sorted(pairs, key=self._difficulty)
        parser = _Parser(forms, self._alignment)
        for pair in pairs:
            if lacking := self._lacking(parser, START, pair, {}):
                parser = _Parser(merged(parser.forms + lacking), self._alignment)
        derivations = {pair: found for pair in pairs if (found := parser.derivation(START, pair))}
        uses = Counter(form for each in derivations.values() for form in each.forms())
        weight = min(1, _PAIRS_WEIGHED / len(pairs))
        bits = _BITS_FOR_A_SYMBOL * size_of(uses) + weight * _bits_of_choices(uses)
        return Cover([form for form in parser.forms if form in uses], derivations, bits)

    def _improved(self, cover: Cover) -> Cover:
        """Forget each rule in turn, with those that only its pairs use, and keep what is better."""
        tried = set()
        while doubted := [f for f in cover.forms if f not in tried and not f.is_lexical]:
            tried.add(form := self._random.choice(doubted))
            uses = (each.forms() for each in cover.derivations.values())
            kept = set().union(*(forms for forms in uses if form not in forms))
            relearned = self._extended([f for f in cover.forms if f in kept], cover.derivations)
            if relearned.bits < cover.bits - 0.01:  # Less than that is rounding.
                cover = relearned
        return cover

    def _difficulty(self, pair: Pair) -> float:
        """Short pairs, and those that repeat no anchor, show best which part means what."""
        words = pair[0]
        return (
            len(words) + 2 * self._alignment.repeats(words) + _LENGTH_NOISE * self._random.random()
        )

    def _lacking(
        self, parser: _Parser, head: str, pair: Pair, solved: dict[tuple[str, Pair], list[Form]]
    ) -> list[Form]:
        """The smallest new rules with which ``head`` derives ``pair``."""
        if parser.derivation(head, pair):
            return []
        if (head, pair) not in solved:
            ways = [self._invented(parser, head, pair)]
            for form, phrases in parser.matches(head, pair):
                if not any(
                    self._alignment.splits_a_term(form.meaning, chr(place), meaning)
                    for place, (_, meaning) in phrases.items()
                ):
                    ways.append([])
                    for place, phrase in phrases.items():
                        ways[-1] += self._lacking(parser, form.body[place], phrase, solved)
            solved[head, pair] = min(ways, key=partial(self._cost, parser.forms))
        return solved[head, pair]

    def _cost(self, forms: list[Form], added: list[Form]) -> tuple[int, float]:
        """Rules that are sure to add meanings are a last resort. Otherwise size decides."""
        together = merged(forms + added)
        ambiguities = sum(form.head == form.body for form in together)
        if self._alignment.is_function:
            ambiguities += len(together) - len({(form.head, form.body) for form in together})
        return ambiguities, size_of(added) * self._random.uniform(1, _COST_NOISE)

    def _invented(self, parser: _Parser, head: str, pair: Pair) -> list[Form]:
        """A new rule for ``pair``, and those of its new phrases.

        The largest parts that are known phrases, or are terms, give way to nonterminals.
        """
        if known := parser.any_derivation(pair):
            return [known.form._replace(head=head)]
        words, meaning = pair
        terms = self._alignment.terms(meaning)
        cuts_anywhere = len(words) > _LONGEST_FLAT and DEPTH.keys().isdisjoint(meaning)
        symbols, template = dict(enumerate(words)), meaning
        free, below = set(symbols), []
        for part in sorted(self._alignment.parts(words, meaning), key=_largest_first):
            span, phrase = range(part.start, part.end), (words[part.start : part.end], part.meaning)
            if phrase == pair or not free.issuperset(span) or part.meaning not in template:
                continue
            if len(span) == len(words) > 1:
                continue
            if known := parser.any_derivation(phrase):
                name = known.form.head
            elif (cuts_anywhere or part.meaning in terms) and self._alignment.is_tight(phrase[0]):
                below += self._invented(parser, name := next(self._fresh), phrase)
            else:
                continue
            # A phrase that is said once stands for every copy of its meaning.
            copies = -1 if words.count(phrase[0]) == 1 else 1
            template = template.replace(part.meaning, chr(part.start), copies)
            free.difference_update(span)
            symbols.update(dict.fromkeys(span, ""))
            symbols[part.start] = name
        places = [place for place, symbol in symbols.items() if symbol]
        moved = {old: new for new, old in enumerate(places)}
        return [Form(head, "".join(symbols.values()), template.translate(moved)), *below]


def _largest_first(part: Part) -> tuple[int, int]:
    return part.start - part.end, -len(part.meaning)


def _bits_of_choices(uses: Counter[Form]) -> float:
    """Each use of a rule is coded by the rule's share of all uses of its head."""
    heads = Counter[str]()
    for form, times in uses.items():
        heads[form.head] += times
    return sum(times * log2(heads[form.head] / times) for form, times in uses.items())
