"""From derivations to a grammar that derives as much as it can without giving wrong meanings.

Each place in a rule starts with just the rules that the derivations use there. It is then opened
to the other rules of its nonterminal, unless that gives some sentence a wrong meaning. So a noun
that has a relative clause comes to stand wherever a noun does, but not before a second clause.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from itertools import chain, count, groupby, islice
from operator import attrgetter
from random import Random

from exactchain.inference.meanings._alignment import Alignment, Pair
from exactchain.inference.meanings._covering import Derivation
from exactchain.inference.meanings._forms import (
    FIRST_NONTERMINAL,
    START,
    Form,
    by_first_symbol,
    random_sentences,
    simplified,
)
from exactchain.languages.meanings._phrase_chart import phrases

Index = Mapping[Hashable, Iterable[Form]]
Choice = frozenset[Form]
"""One rule, or all the anchored words of one nonterminal, which are allowed in a place together."""
Place = tuple[Form, int]
"""A rule, and the position of a nonterminal in its body."""
Link = tuple[Place, Choice]

_ROOT: Place = (Form("", START, "\0"), 0)
_PROBES = 3000
_FAULTS_KEPT = 4
_OVERREAD_TRIED = 10
_ROOM_FOR_EACH_SPAN = 500


class Widening:
    """The grammars that have all of some derivations, from the narrowest to the widest."""

    def __init__(self, derivations: Mapping[Pair, Derivation], alignment: Alignment) -> None:
        self._known: dict[str, set[str]] = {}
        for sentence, meaning in derivations:
            self._known.setdefault(sentence, set()).add(meaning)
        self._derivations = derivations
        uses = list(_uses(derivations.values()))
        self._choices = choices = {form: frozenset([form]) for _, form in uses}
        for _, group in groupby(sorted(filter(alignment.is_entry, choices)), attrgetter("head")):
            entries = frozenset(group)
            choices.update(dict.fromkeys(entries, entries))
        self._seen = Counter((place, choices[form]) for place, form in uses)
        self._narrowest = by_first_symbol(_grammar(self._seen))
        self.overread = {
            sentence
            for sentence, meanings in self._known.items()
            if _meanings_of(self._narrowest, sentence) != meanings
        }
        """The sentences to which even the narrowest grammar gives a meaning that they lack."""

    def likeliest_mistake(self) -> Pair | None:
        """The pair without whose own links most overread sentences would be right, if any."""
        shortest = sorted(self.overread, key=lambda each: (len(each), each))[:_OVERREAD_TRIED]
        mended = Counter[Pair]()
        for pair, derivation in self._derivations.items():
            links = Counter((place, self._choices[form]) for place, form in _uses([derivation]))
            if own := {link for link, times in links.items() if self._seen[link] == times}:
                index = by_first_symbol(_grammar(link for link in self._seen if link not in own))
                mended[pair] = sum(_meanings_of(index, s) == self._known[s] for s in shortest)
        return next((pair for pair, count in mended.most_common(1) if count), None)

    def widest(self) -> list[Form]:
        """Widen as far as a few tests allow, and add tests until no fault is found."""
        tests: list[str] = []
        unseen, random, plain = self._unseen(), Random(0), self._plain_words()
        while True:
            forms = _grammar(self._widened(list(self._seen), unseen, tests))
            probed = [form for form in forms if all(s >= START or s in plain for s in form.body)]
            probes = random_sentences(probed, _PROBES, random) if plain else ()
            sentences = sorted(dict.fromkeys(chain(self._known, probes)), key=len)
            index = by_first_symbol(forms)
            faults = list(islice((s for s in sentences if self._is_wrong(index, s)), _FAULTS_KEPT))
            if not faults:
                return simplified(forms)
            tests += faults

    def _plain_words(self) -> set[str]:
        """Words of which a sentence should have one meaning, as the sample's do; perhaps none."""
        words = {word for each in self._known if len(self._known[each]) == 1 for word in each}
        if any(len(self._known[each]) > 1 and words.issuperset(each) for each in self._known):
            return set()
        return words

    def _unseen(self) -> list[Link]:
        """The links that no derivation has. First come those that chance best explains.

        Those by which a nonterminal nests in itself come last. They are the usual source of
        ambiguity, and if taken early they would get other links refuted.
        """
        places, choices, heads = Counter[Place](), Counter[Choice](), Counter[str]()
        for (place, choice), times in self._seen.items():
            places[place] += times
            choices[choice] += times
            heads[min(choice).head] += times
        expected = {
            ((form, at), choice): places[form, at] * choices[choice] / heads[form.body[at]]
            for form, at in places
            for choice in choices
            if min(choice).head == form.body[at] and ((form, at), choice) not in self._seen
        }

        def doubt(link: Link) -> tuple[bool, float]:
            (parent, at), _ = link
            return parent.body[at] == parent.head, expected[link]

        return sorted(expected, key=doubt)

    def _widened(self, links: list[Link], unseen: list[Link], tests: list[str]) -> list[Link]:
        """``links``, and each of ``unseen`` in turn that the tests allow, found by halving."""
        index = by_first_symbol(_grammar(links + unseen))
        if not any(self._is_wrong(index, sentence) for sentence in tests):
            return links + unseen
        if not (half := len(unseen) // 2):
            return links
        return self._widened(self._widened(links, unseen[:half], tests), unseen[half:], tests)

    def _is_wrong(self, index: Index, sentence: str) -> bool:
        """Whether a sentence gets too many meanings, and more than it has at the narrowest."""
        found = _meanings_of(index, sentence)
        if found is not None and sentence not in self._known and len(found) <= 1:
            return False
        if found is not None and found == self._known.get(sentence):
            return False
        return found != _meanings_of(self._narrowest, sentence)


def _uses(derivations: Collection[Derivation]) -> Iterator[tuple[Place, Form]]:
    yield from ((_ROOT, each.form) for each in derivations)
    for node in chain.from_iterable(each.nodes() for each in derivations):
        for at, child in node.children.items():
            yield (node.form, at), child.form


def _grammar(links: Iterable[Link]) -> list[Form]:
    """The grammar with one nonterminal for all the places that allow the same choices."""
    allowed: dict[Place, frozenset[Choice]] = defaultdict(frozenset)
    for place, choice in links:
        allowed[place] |= {choice}
    kinds = dict.fromkeys([allowed[_ROOT], *allowed.values()])
    names = dict(zip(kinds, map(chr, count(FIRST_NONTERMINAL)), strict=False))
    forms = []
    for kind, name in names.items():
        narrower = max((other for other in names if other < kind), key=len, default=frozenset())
        if narrower:
            forms.append(Form(name, names[narrower], "\0"))
        for form in sorted(chain.from_iterable(kind - narrower)):
            body = (s if s < START else names[allowed[form, at]] for at, s in enumerate(form.body))
            forms.append(Form(name, "".join(body), form.meaning))
    return forms


def _meanings_of(index: Index, sentence: str) -> set[str] | None:
    """What a sentence means, or ``None`` if its phrases are too many to be worth listing."""
    found, room = set(), _ROOM_FOR_EACH_SPAN * (len(sentence) + 3) ** 2
    for start, end, category, meaning in phrases(index, sentence):
        if (room := room - len(meaning)) < 0:
            return None
        if end - start == len(sentence) and category == START:
            found.add(meaning)
    return found
