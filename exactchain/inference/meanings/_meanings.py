"""Learning the meanings of sentences from pairs of a sentence and a meaning (Clark 2011)."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, ClassVar

from exactchain._errors import InputError, quoted
from exactchain._progress import tracked
from exactchain.inference._grammar_learner import Given, SampleLearner, Source, Step
from exactchain.inference.meanings._alignment import Alignment, Pair
from exactchain.inference.meanings._covering import Covering
from exactchain.inference.meanings._forms import FIRST_WORD, SHAPING, START, Form
from exactchain.inference.meanings._widening import Widening
from exactchain.languages._sentences import Sentence, as_sentence, spelled
from exactchain.languages.cfg._rules import Nonterminal
from exactchain.languages.meanings._meaning_grammar import MeaningGrammar, MeaningRule, as_meaning

_PIECE = re.compile(r"[^\W_λι]+(?:_\w+)?|.")
_ATTEMPTS = 8


@dataclass(frozen=True)
class Meanings(SampleLearner):
    """Learn a grammar that maps sentences to meanings, from pairs of the two.

    As in Clark's learner, a nonterminal is made of the phrases that share a context in both the
    sentence and the meaning, and a rule is refuted if it gives a sentence of the sample a meaning
    that the sample does not. His keeps all other rules. This one searches for a small grammar,
    which derives every pair of the sample but is not proved to converge. A note says whether it
    gives the sample's sentences any further meanings.

    References
    ----------
    Alexander Clark (2011), "Inference of Inversion Transduction Grammars".

    Examples
    --------
    >>> from exactchain import learn
    >>> pairs = [("1", "1"), ("2", "2"), ("3", "3"), ("+ 1 2", "1 2 +"), ("+ 3 1", "3 1 +")]
    >>> learn(pairs, Meanings()).hypothesis.meanings("+ 3 + 2 1")
    ('3 2 1 + +',)
    """

    needs: ClassVar[tuple[Source, ...]] = ("pairs",)

    def conclude(self, given: Given) -> Step:
        code = _Code()
        coded = {
            (code.text(sentence), code.text(_PIECE.findall(meaning))): sentence
            for sentence, meaning in sorted(zip(given.sample, given.meanings, strict=True))
        }
        widening = _best_widening(list(coded))
        note = f"{_fit(widening, coded)} What the grammar says of other sentences is a guess."
        return Step(code.grammar(widening.widest()), notes=(note,))


def _fit(widening: Widening, sentences: dict[Pair, Sentence]) -> str:
    overread = [sentence for pair, sentence in sentences.items() if pair[0] in widening.overread]
    if not overread:
        return (
            "The grammar gives each sentence of the sample exactly the meanings that it has there."
        )
    shortest = min(overread, key=len)
    advice = ""
    if suspect := widening.likeliest_mistake():
        advice = (
            f" Check the meaning of {quoted(spelled(sentences[suspect]))} first: of all the"
            " pairs, that one does the most to cause this."
        )
    return (
        "The grammar gives each sentence of the sample the meanings that it has there, but gives"
        f" further ones to {len(set(overread)):,} of them, such as"
        f" {quoted(spelled(shortest))}. Either the sample lacks those or has a"
        f" mistake, or the search went astray.{advice}"
    )


def as_pair(example: Any) -> tuple[Sentence, str]:
    match example:
        case [sentence, str(meaning)] if as_sentence(sentence) and meaning.strip():
            return as_sentence(sentence), as_meaning(meaning)
    raise InputError(
        f"expected a sentence and its meaning, neither empty, not {quoted(repr(example))}"
    )


class _Code:
    """One character for each word, and for each piece of a meaning."""

    def __init__(self) -> None:
        self._characters: dict[str, str] = {}
        self.text(SHAPING)

    def text(self, words: Iterable[str]) -> str:
        known = self._characters
        return "".join(known.setdefault(word, chr(FIRST_WORD + len(known))) for word in words)

    def grammar(self, forms: list[Form]) -> MeaningGrammar:
        words = {character: word for word, character in self._characters.items()}
        forms = sorted(forms, key=lambda form: (len(form.body), form))
        heads = [START]
        for head in heads:
            below = "".join(form.body for form in forms if form.head == head)
            heads += [each for each in dict.fromkeys(below) if each > START and each not in heads]
        names = {head: Nonterminal(f"N{at}" if at else "S") for at, head in enumerate(heads)}

        def spelled_rule(form: Form) -> MeaningRule:
            slots = [chr(place) for place, symbol in enumerate(form.body) if symbol in names]
            meaning: list[str | int] = []
            for is_text, run in groupby(form.meaning, words.__contains__):
                pieces = list(run)
                if is_text:
                    meaning.append("".join(map(words.__getitem__, pieces)))
                else:
                    meaning += map(slots.index, pieces)
            body = tuple(names.get(symbol) or words[symbol] for symbol in form.body)
            return MeaningRule(names[form.head], body, tuple(meaning))

        ordered = (form for head in heads for form in forms if form.head == head)
        return MeaningGrammar(names[START], map(spelled_rule, ordered))


def _best_widening(pairs: list[Pair]) -> Widening:
    """That of the shortest cover which overreads no sentence, or else of one that overreads few."""
    alignment = Alignment(pairs)
    seeds = tracked(range(_ATTEMPTS), "Finding rules", _ATTEMPTS)
    covers = [Covering(alignment, seed).cover(pairs) for seed in seeds]
    faulty = []
    for cover in sorted(covers, key=lambda cover: cover.bits):
        widening = Widening(cover.derivations, alignment)
        if not widening.overread:
            return widening
        faulty.append(widening)
    return min(faulty, key=lambda widening: len(widening.overread))
