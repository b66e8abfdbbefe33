"""How a hypothesis does on sentences that the learner did not see."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import sympy

from exactchain._progress import tracked
from exactchain._result import Result
from exactchain.algebra.reals._products import power_of_product
from exactchain.algebra.values._values import Enclosure, Value
from exactchain.languages._language import Language
from exactchain.languages._sentences import Sentence
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.meanings._meaning_grammar import MeaningGrammar

_DIGITS = 12


@dataclass(frozen=True)
class HeldOut(Result):
    """How a hypothesis does on held-out sentences. See the argument ``test`` of `learn`.

    Attributes
    ----------
    sentences, accepted : int
        The number of held-out sentences, and of those that the hypothesis accepts. Repeats count.
    share : sympy.Rational
        The share that is accepted.
    perplexity : Enclosure or sympy.oo or None
        The perplexity per word, P^(-1/N), where P is the product of the sentences' probabilities
        and N counts their words and their ends. It is infinite if a sentence is rejected, and
        ``None`` if the hypothesis gives no numbers as probabilities.
    perplexity_of_accepted : Enclosure or None
        The same for the accepted sentences alone, if there are any.
    probabilities : tuple of values, or None
        The probability of each sentence, in order, if the hypothesis gives them.
    understood : int or None
        For held-out pairs, the number whose sentence is given exactly the meanings that the pairs
        list for it.
    share_understood : sympy.Rational or None
        Their share.
    misunderstood : mapping of sentence to tuple of str, or None
        The sentences of the other pairs, each with the meanings that it is given.

    Examples
    --------
    >>> from exactchain import learn
    >>> learn(["c", "a c b"], test=["a a c b b", "a c"]).test.share
    1/2
    >>> found = learn(["a", "b"] * 50, "pdfa", test=["a", "b"]).test
    >>> found.probabilities, round(float(found.perplexity), 5)
    ((1/2, 1/2), 1.41421)
    """

    sentences: int
    accepted: int
    share: sympy.Rational
    perplexity: Value | None = None
    perplexity_of_accepted: Enclosure | None = None
    probabilities: tuple[Value, ...] | None = field(default=None, repr=False)
    understood: int | None = None
    share_understood: sympy.Rational | None = None
    misunderstood: Mapping[Sentence, tuple[str, ...]] | None = field(default=None, repr=False)


def held_out(hypothesis: Language, sentences: Sequence[Sentence]) -> HeldOut:
    """Try a hypothesis on at least one sentence."""
    total = len(sentences)
    each = tracked(sentences, "Testing", total)
    if not isinstance(hypothesis, CFG) or not _has_numeric_weights(hypothesis):
        count = sum(map(hypothesis.accepts, each))
        return HeldOut(total, count, sympy.Rational(count, total))
    probabilities = tuple(map(hypothesis.probability, each))
    accepted = [pair for pair in zip(sentences, probabilities, strict=True) if pair[1] != 0]
    count = len(accepted)
    of_accepted = _perplexity(accepted) if accepted else None
    of_all = of_accepted if count == total else sympy.oo
    return HeldOut(total, count, sympy.Rational(count, total), of_all, of_accepted, probabilities)


def held_out_pairs(grammar: MeaningGrammar, pairs: Sequence[tuple[Sentence, str]]) -> HeldOut:
    """Try a grammar with meanings on at least one pair."""
    listed = defaultdict(set)
    for sentence, meaning in pairs:
        listed[sentence].add(meaning)
    misunderstood = {
        sentence: given
        for sentence in tracked(listed, "Testing meanings", len(listed))
        if set(given := grammar.meanings(sentence)) != listed[sentence]
    }
    count = sum(sentence not in misunderstood for sentence, _ in pairs)
    return replace(
        held_out(grammar, [sentence for sentence, _ in pairs]),
        understood=count,
        share_understood=sympy.Rational(count, len(pairs)),
        misunderstood=misunderstood,
    )


def _has_numeric_weights(grammar: CFG) -> bool:
    return grammar.is_probabilistic and not grammar._field.symbols


def _perplexity(scored: Sequence[tuple[Sentence, Value]]) -> Enclosure:
    events = sum(len(sentence) + 1 for sentence, _ in scored)
    probabilities = (probability for _, probability in scored)
    return power_of_product(probabilities, Fraction(-1, events), _DIGITS)
