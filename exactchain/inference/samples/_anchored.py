"""Clark and Fijalkow's estimator of anchored probabilistic grammars (2020), from strings alone.

An *anchor* is a word that only one nonterminal derives, so it has just that nonterminal's
contexts. With E for the mean number of occurrences in a sentence, and a, b and c anchors of A, B
and C, the *bottom-up* weight of A → B C is E(a) / (E(b) E(c)) times the least ratio of
P(l b c r) to P(l a r). Algorithm A estimates that from the contexts of a in the sample. Algorithm B
then counts the rules in the sample's parses, which gives probabilities.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import isqrt

import numpy as np
import sympy

from exactchain._limits import Limit
from exactchain._progress import tracked
from exactchain._result import Result
from exactchain.algebra.values._field import Field
from exactchain.inference._grammar_learner import Given, SampleLearner, Step
from exactchain.inference.samples._context_ratios import ContextCounts
from exactchain.languages._sentences import Sentence
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.cfg._inside_outside import Weights, charts
from exactchain.languages.cfg._rules import Nonterminal, Rule, Symbol, useful_rules

NONTERMINALS = Limit("anchored_nonterminals", 100, "nonterminals for the anchored learner")

_START = Nonterminal("S")
_MOSTLY = Fraction(1, 2)
"""In the limit, the other anchors explain all of a mixture and none of an anchor."""
_EXACT_PRODUCTS = 1_000_000
"""Parses are counted in fractions if that takes about this many products or fewer."""
_ROUNDED_DIGITS = 9
_LONGEST_SENTENCE = 100
"""The weight of a longer one could be too small for a float."""


@dataclass(frozen=True)
class Anchors(Result):
    """The working of the `Anchored` learner.

    Attributes
    ----------
    anchors : dict of str to str or None
        The anchor of each nonterminal. The start symbol may have none.
    bottom_up : tuple of Rule
        The rules with their bottom-up weights, which are exact functions of the sample.
    parsed : int
        The number of the sample's sentences from whose parses the probabilities were counted.
    is_rounded : bool
        Whether they were counted in floating point, and not in fractions.

    Examples
    --------
    >>> from exactchain import learn
    >>> learn(["s", "a b"] * 10, "anchored").evidence.anchors
    {'S': 's', 'N_a': 'a', 'N_b': 'b'}
    """

    anchors: dict[str, str | None]
    bottom_up: tuple[Rule, ...]
    parsed: int
    is_rounded: bool


@dataclass(frozen=True)
class Anchored(SampleLearner):
    """Estimate a probabilistic context-free grammar, trees and all, from a sample of its strings.

    As the sample grows, the result converges in probability to the grammar that it was drawn
    from, if that meets the conditions that `anchoring` tests. Repeats in the sample count.

    Parameters
    ----------
    threshold : int, optional
        A whole sentence serves as a context of its words if it occurs more often than this. By
        default it is the square root of the sample's size, as in the paper. Windows of up to
        three words serve however rare they are.

    References
    ----------
    Alexander Clark and Nathanaël Fijalkow (2020), "Consistent unsupervised estimators for anchored
    PCFGs", Algorithms A and B.

    Examples
    --------
    >>> from exactchain import learn
    >>> sample = ["s", "a b", "x b"] * 20 + ["a x", "x x"] * 10
    >>> learn(sample, Anchored()).hypothesis.probability("x x")
    1/8
    """

    threshold: int | None = None

    def conclude(self, given: Given) -> Step:
        threshold = isqrt(len(given.sample)) if self.threshold is None else self.threshold
        counts = ContextCounts(given.sample, threshold)
        anchors = {Nonterminal(f"N_{word}"): word for word in _anchors(counts)}
        bottom_up = useful_rules(_START, list(_bottom_up(counts, anchors)))
        uses, parsed, is_rounded = _expected_uses(bottom_up, counts.sentences)
        names = {_START.name: _start_anchor(counts)} | {a.name: w for a, w in anchors.items()}
        evidence = Anchors(names, tuple(bottom_up), parsed, is_rounded)
        grammar = CFG(_START, _probabilities(uses, is_rounded))
        return Step(grammar, evidence, tuple(_notes(evidence, counts.size)))


def _anchors(counts: ContextCounts) -> list[str]:
    """One word for each nonterminal: the commonest whose contexts are no mixture of others'.

    A word is chosen if those chosen so far explain little of it, and the sample is large enough to
    show that it is none of them. Mixtures that were chosen before their parts are then dropped.
    A word that is a whole sentence is derived by the start symbol, so it anchors no other.
    """

    def explained(word: str) -> Fraction:
        shares = (counts.share(other, word).estimate for other in chosen if other != word)
        return sum(shares, Fraction(0))

    chosen: list[str] = []
    for word in counts.words:
        if (word,) in counts.sentences or explained(word) >= _MOSTLY:
            continue
        if all(counts.share(other, word).bound < 1 for other in chosen):
            chosen.append(word)
            NONTERMINALS.check(len(chosen) + 1)
    while chosen and explained(mixture := max(reversed(chosen), key=explained)) >= _MOSTLY:
        chosen.remove(mixture)
    return sorted(chosen)


def _start_anchor(counts: ContextCounts) -> str | None:
    return next((w for w, count in counts.words.items() if counts.sentences[w,] == count), None)


def _bottom_up(counts: ContextCounts, anchors: Mapping[Nonterminal, str]) -> Iterable[Rule]:
    means = {name: Fraction(counts.words[word], counts.size) for name, word in anchors.items()}
    bodies: dict[tuple[Symbol, ...], tuple[Sentence, Fraction]] = {
        (first, second): ((anchors[first], anchors[second]), means[first] * means[second])
        for first, second in product(anchors, repeat=2)
    }
    bodies |= {(word,): ((word,), Fraction(1)) for word in sorted(counts.words)}
    for head, (body, (string, scale)) in product([_START, *anchors], bodies.items()):
        if head == _START:
            # It occurs once in each sentence, in the empty context. Any anchor of it would give
            # the same weights, so it needs none.
            weight = Fraction(counts.sentences[string], counts.size)
        else:
            weight = means[head] * counts.least_ratio(anchors[head], string).estimate
        if weight:
            yield Rule(head, body, sympy.Rational(weight / scale))


def _expected_uses(
    rules: list[Rule], sentences: Counter[Sentence]
) -> tuple[dict[Rule, Fraction], int, bool]:
    """How often each rule is used, the number of sentences parsed, and whether floats were used."""
    number = {head: at for at, head in enumerate(dict.fromkeys(rule.head for rule in rules))}
    words = {word for rule in rules for word in rule.body if isinstance(word, str)}
    usable = [s for s in sentences if 0 < len(s) <= _LONGEST_SENTENCE and words.issuperset(s)]
    size = len(number)
    is_rounded = size**3 * sum(len(sentence) ** 2 for sentence in usable) > _EXACT_PRODUCTS
    kind = float if is_rounded else object

    def tables() -> tuple[dict[str, Weights], Weights]:
        return {word: np.zeros(size, kind) for word in words}, np.zeros((size,) * 3, kind)

    def cell(rule: Rule, lexical: dict[str, Weights], binary: Weights) -> tuple[Weights, int]:
        if isinstance(word := rule.body[0], str):
            return lexical[word], number[rule.head]
        first, second = rule.nonterminals
        return binary[number[rule.head], number[first]], number[second]

    lexical, binary = tables()
    for rule in rules:
        row, column = cell(rule, lexical, binary)
        assert rule.weight is not None
        row[column] = float(rule.weight) if is_rounded else Field().scalar(rule.weight)
    # A word's own scale cancels among the parses of a sentence, and this one keeps floats in range.
    lexical = {word: weights / weights.max() for word, weights in lexical.items()}

    word_uses, binary_uses = tables()
    parsed = 0
    for chart in tracked(charts(usable, lexical, binary), "Counting rules"):
        pairs = list(zip(map(sentences.__getitem__, chart.sentences), chart.totals, strict=True))
        parsed += sum(count for count, total in pairs if total)
        shares = np.array([[count / total if total else 0] for count, total in pairs], kind)
        for start, end in chart.phrases:
            above = shares * chart.outside[:, start, end]
            binary_uses += binary * np.tensordot(above, chart.bodies(start, end), (0, 0))
        for place in range(chart.length):
            for sentence, uses in zip(
                chart.sentences, shares * chart.through_word(place), strict=True
            ):
                word_uses[sentence[place]] += uses

    found = {}
    for rule in rules:
        row, column = cell(rule, word_uses, binary_uses)
        if count := row[column]:
            found[rule] = Fraction(count) if is_rounded else Fraction(int(count.p), int(count.q))
    return found, parsed, is_rounded


def _probabilities(uses: dict[Rule, Fraction], is_rounded: bool) -> Iterable[Rule]:
    for head in dict.fromkeys(rule.head for rule in uses):
        own = {rule: count for rule, count in uses.items() if rule.head == head}
        total = sum(own.values())
        shares = {rule: count / total for rule, count in own.items()}
        if is_rounded:
            least = Fraction(1, 10**_ROUNDED_DIGITS)
            shares = {rule: max(round(p, _ROUNDED_DIGITS), least) for rule, p in shares.items()}
            shares[max(shares, key=shares.__getitem__)] += 1 - sum(shares.values())
        for rule, share in shares.items():
            yield Rule(head, rule.body, sympy.Rational(share))


def _notes(found: Anchors, size: int) -> Iterable[str]:
    if not found.parsed:
        yield (
            "No grammar was found. The sample may be too small to tell its words apart by their"
            " contexts, or its source may not meet the learner's conditions."
        )
        return
    arithmetic = "computed exactly"
    if found.is_rounded:
        arithmetic = f"computed in floating point and rounded to {_ROUNDED_DIGITS} places"
    yield f"The rules and their probabilities are estimates from the sample, {arithmetic}."
    if found.parsed < size:
        yield (
            f"They leave out {size - found.parsed:,} of the {size:,} sentences, which have no parse"
            f" or over {_LONGEST_SENTENCE} words. The sample may be too small, or its source may"
            " not meet the learner's conditions."
        )
