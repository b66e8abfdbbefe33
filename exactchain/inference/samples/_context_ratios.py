"""The least ratio of P(l u r) to P(l a r) over the contexts of a word a, estimated from a sample.

Clark and Fijalkow take the least over the frequent sentences that contain a. Those are few, so
*windows* of a few words are used too. A window pools many whole contexts, so its ratio is never
below their least. The least of many noisy ratios is too low, and often 0, so the ratio that is
taken is the one with the least upper confidence bound.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import inf, sqrt
from typing import NamedTuple

from exactchain._progress import tracked
from exactchain.languages._sentences import Sentence

_WINDOW = 3
"""The most symbols in a window, with the word itself and the edges of the sentence."""
_EDGE = ""
"""Stands before and after each sentence. No word is empty."""


class Ratio(NamedTuple):
    """A ratio of two counts, with an upper confidence bound on its true value."""

    estimate: Fraction
    bound: float


class ContextCounts:
    """How often each word occurs in each window, and in each sentence above a threshold."""

    def __init__(self, sample: Sequence[Sentence], threshold: int) -> None:
        self.size, self.sentences = len(sample), Counter(sample)
        self._stretches = _stretches(self.sentences)
        self._contexts: dict[str, list[tuple[int, Sentence, Sentence]]] = defaultdict(list)
        for stretch, count in self._stretches.items():
            is_whole = stretch[0] == stretch[-1] == _EDGE
            if len(stretch) <= _WINDOW or (is_whole and count > threshold):
                for place, word in enumerate(stretch):
                    if word != _EDGE:
                        self._contexts[word].append((count, stretch[:place], stretch[place + 1 :]))
        for contexts in self._contexts.values():
            contexts.sort(reverse=True)
        commonest = sorted(self._contexts, key=lambda word: (-self._stretches[word,], word))
        self.words = {word: self._stretches[word,] for word in commonest}
        """The count of each word, the commonest first."""
        self.least_ratio = cache(self._least_ratio)

    def share(self, anchor: str, word: str) -> Ratio:
        """The share of the occurrences of ``word`` that the nonterminal of ``anchor`` derives."""
        ratio = self.least_ratio(anchor, (word,))
        scale = Fraction(self.words[anchor], self.words[word])
        return Ratio(ratio.estimate * scale, ratio.bound * scale)

    def _least_ratio(self, word: str, string: Sentence) -> Ratio:
        contexts, seen = self._contexts[word], []
        # The chance that any of the bounds fails is shared among them, and tends to 0.
        risk = 1 / (len(contexts) * sqrt(self.size))
        for count, left, right in contexts:
            own = self._stretches[left + string + right]
            seen.append((_upper_bound(own, count, risk), own, count))
            if not own:
                break  # The later contexts are rarer, so none has a lesser bound.
        bound, own, count = min(seen)
        return Ratio(Fraction(own, count), bound)


@lru_cache(maxsize=100_000)
def _upper_bound(own: int, count: int, risk: float) -> float:
    """Clopper and Pearson's bound on the odds of an event, from its successes and failures."""
    from scipy.special import betainccinv

    chance = float(betainccinv(own + 1, count, risk))
    return chance / (1 - chance) if chance < 1 else inf


def _stretches(sentences: Counter[Sentence]) -> Counter[Sentence]:
    """The counts of the whole sentences, and of the windows around one word or two."""
    counts: Counter[Sentence] = Counter()
    for sentence, count in tracked(sentences.items(), "Counting contexts", len(sentences)):
        edged = (_EDGE, *sentence, _EDGE)
        counts[edged] += count
        for length in range(1, min(_WINDOW + 2, len(edged))):
            for start in range(len(edged) - length + 1):
                counts[edged[start : start + length]] += count
    return counts
