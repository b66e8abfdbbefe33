"""The learner's rules, and the ways to rewrite them. All strings here are coded.

Each word, piece of a meaning and nonterminal is one character. In a meaning, the character with
number i is a *slot*: it stands for the meaning of the nonterminal at position i of the body.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

FIRST_WORD = 0x4000
FIRST_NONTERMINAL = 0x100000
START = chr(FIRST_NONTERMINAL)
SHAPING = " ([{⟨)]}⟩"
"""The pieces of a meaning that the learner knows. They have the first codes."""
SPACE = chr(FIRST_WORD)
DEPTH = {chr(FIRST_WORD + place): 1 if place <= 4 else -1 for place in range(1, len(SHAPING))}
"""What each bracket adds to the depth of nesting."""

_MOST_EXPANSIONS = 8


class Form(NamedTuple):
    """A rule."""

    head: str
    body: str
    meaning: str

    @property
    def size(self) -> int:
        return 1 + len(self.body) + len(self.meaning) - self.meaning.count(SPACE)

    @property
    def is_lexical(self) -> bool:
        return max(self.body) < START

    def _compose(self, parts: Sequence[str]) -> str:
        return self.meaning.translate(parts)


def size_of(forms: Iterable[Form]) -> int:
    return sum(form.size for form in forms)


def by_first_symbol(forms: Iterable[Form]) -> defaultdict[Hashable, list[Form]]:
    index: defaultdict[Hashable, list[Form]] = defaultdict(list)
    for form in forms:
        index[form.body[0]].append(form)
    return index


def merged(forms: list[Form]) -> list[Form]:
    """The grammar in which any two nonterminals that have a rule in common are one."""
    heads: dict[tuple[str, str], str] = {}
    for form in forms:
        older, newer = sorted([form.head, heads.setdefault(form[1:], form.head)])
        if older != newer:
            return merged(_renamed(forms, newer, older))
    return list(dict.fromkeys(forms))


def simplified(forms: list[Form]) -> list[Form]:
    """The same grammar, less each nonterminal without which it is no larger."""
    for name in sorted({form.head for form in forms} - {START}):
        own = [form for form in forms if form.head == name]
        users = [form for form in forms if name in form.body]
        is_alias = len(users) == 1 and users[0][1:] == (name, "\0")
        if is_alias or len(own) == 1:
            others = [form for form in forms if form.head != name]
            for form in others:
                if name in form.body:
                    others += [_expanded(form, form.body.index(name), inner) for inner in own]
            others = [form for form in others if name not in form.body]
            if size_of(others) <= size_of(forms) or len(own[0].body) == 1:
                return simplified(others)
    return forms


def _renamed(forms: Iterable[Form], old: str, new: str) -> list[Form]:
    return [Form(f.head.replace(old, new), f.body.replace(old, new), f.meaning) for f in forms]


def _expanded(form: Form, place: int, inner: Form) -> Form:
    """``form`` with the body of ``inner`` for the nonterminal at ``place``."""
    growth = len(inner.body) - 1
    slots = [chr(at + growth if at > place else at) for at in range(len(form.body))]
    slots[place] = inner.meaning.translate(range(place, place + len(inner.body)))
    body = form.body[:place] + inner.body + form.body[place + 1 :]
    return Form(form.head, body, form.meaning.translate(slots))


def random_sentences(forms: Sequence[Form], number: int, random: Random) -> Iterator[str]:
    """Sentences that are as short as can be, but for a few rules inside one phrase."""
    branching = defaultdict(list)
    for form in forms:
        if not form.is_lexical:
            branching[form.head].append(form.body)
    shortest = _shortest_phrases(forms)
    contexts = {START: ("", "")}
    for head in (heads := [START]):
        for body in branching.get(head, ()):
            before, after = contexts[head]
            for place, symbol in enumerate(body):
                if symbol in branching and symbol not in contexts:
                    contexts[symbol] = before + body[:place], body[place + 1 :] + after
                    heads.append(symbol)
    for head in random.choices(heads, k=number):
        symbols = [head]
        for _ in range(random.randint(2, _MOST_EXPANSIONS)):
            if places := [at for at, symbol in enumerate(symbols) if symbol in branching]:
                place = random.choice(places)
                symbols[place : place + 1] = random.choice(branching[symbols[place]])
        yield "".join(symbols).join(contexts[head]).translate(shortest)


def _shortest_phrases(forms: Sequence[Form]) -> dict[int, str]:
    """A shortest phrase of each nonterminal, as a table for ``str.translate``."""
    shortest: dict[int, str] = {}
    while ending := [
        (ord(form.head), form.body.translate(shortest))
        for form in forms
        if ord(form.head) not in shortest and max(form.body.translate(shortest)) < START
    ]:
        shortest.update([min(ending, key=lambda pair: len(pair[1]))])
    return shortest
