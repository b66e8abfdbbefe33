"""Clark's prediction: words that are congruent in the strings are alike in ambiguity too."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import sympy

from exactchain._errors import InputError, UndecidedError
from exactchain.claims._findings import Finding, Text, series
from exactchain.claims._keys import Count
from exactchain.claims.kinds._language_claims import LanguageClaim, only_evidence
from exactchain.claims.subjects._language_subjects import GivenLanguage, cited
from exactchain.formats.tables._pair_tables import load_pairs
from exactchain.languages._language import FiniteLanguage, Language
from exactchain.languages._sentences import Sentence, spelled
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.distributional._contexts import sentences_to_search
from exactchain.languages.meanings._meaning_grammar import MeaningGrammar


class EqualReadings(LanguageClaim):
    """Putting a word for a congruent one never changes the number of a sentence's readings."""

    key = "equal_readings"
    equal_readings: bool
    up_to: Count | None = None

    def assertion(self) -> Text:
        verb = "give" if self.equal_readings else "do not always give"
        within = "" if self.up_to is None else f", as far as sentences of {self.up_to} words"
        return f"congruent words {verb} equal numbers of readings{within}"

    def decide(self, finding: Finding) -> None:
        language = self.subject.language
        length = self.subject.max_length if self.up_to is None else self.up_to
        sentences, reached = sentences_to_search(language, length)
        readings = self._readings(sentences)
        doubt = None
        alike = _alike_words(list(readings))
        for one, other in alike:
            if not (swap := next(_unequal_swaps(readings, one, other), None)):
                continue
            counts = " and ".join(f"{cited(each)} has {readings[each]}" for each in swap)
            words = f"{cited((one,))} and {cited((other,))}"
            if self.up_to is not None or reached is None or _are_congruent(language, one, other):
                finding.conclude(
                    not self.equal_readings,
                    f"{words} have the same contexts, but of readings {counts}.",
                )
                if not finding.holds:
                    finding.counterexample = {spelled(each): readings[each] for each in swap}
                return
            doubt = f"of readings {counts}, but {words} are only seen to be congruent"
        if doubt:
            raise UndecidedError(f"{doubt} in the sentences of up to {reached} words")
        if self.up_to is None and reached is not None:
            raise only_evidence("no two words with the same contexts differ in readings", reached)
        pairs = series(f"{cited((one,))} with {cited((other,))}" for one, other in alike)
        finding.conclude(
            self.equal_readings, ("Every swap was tried, of these words: ", pairs, ".")
        )

    def _readings(self, sentences: Iterable[Sentence]) -> dict[Sentence, sympy.Expr]:
        language = self.subject.language
        if isinstance(language, MeaningGrammar):
            return {each: sympy.Integer(len(language.meanings(each))) for each in sentences}
        if isinstance(language, FiniteLanguage):
            listed = Counter(sentence for sentence, _ in set(self._pairs()))
            return {each: sympy.Integer(listed[each]) for each in sentences}
        return {each: language.derivations(each).count for each in sentences}

    def _pairs(self) -> list[tuple[Sentence, str]]:
        """The meanings of a finite language, without which the claim would be empty."""
        subject = self.subject
        if isinstance(subject, GivenLanguage) and isinstance(subject.language_, str | Path):
            return list(subject.context.load("language", subject.language_, load_pairs))
        raise InputError(
            "a list of sentences has no readings; name a grammar, or a table of sentences with"
            " their meanings"
        )


def _alike_words(sentences: list[Sentence]) -> list[tuple[str, str]]:
    """The pairs of words that have the same contexts in these sentences."""
    contexts = defaultdict(set)
    for sentence in sentences:
        for place, word in enumerate(sentence):
            contexts[word].add((sentence[:place], sentence[place + 1 :]))
    classes = defaultdict(list)
    for word in sorted(contexts):
        classes[frozenset(contexts[word])].append(word)
    return [pair for words in classes.values() for pair in combinations(words, 2)]


def _unequal_swaps(
    readings: dict[Sentence, sympy.Expr], one: str, other: str
) -> Iterator[tuple[Sentence, Sentence]]:
    for sentence, count in readings.items():
        for place, word in enumerate(sentence):
            if word == one:
                swapped = (*sentence[:place], other, *sentence[place + 1 :])
                if readings[swapped] != count:
                    yield sentence, swapped


def _are_congruent(language: Language, one: str, other: str) -> bool:
    """Whether the rules prove it: each rule with one of the words has a twin with the other."""
    if not isinstance(language, CFG | MeaningGrammar):
        return False
    rules = {(rule.head, rule.body) for rule in language.rules}
    twin = {one: other, other: one}
    return all(
        (head, (*body[:place], twin[symbol], *body[place + 1 :])) in rules
        for head, body in rules
        for place, symbol in enumerate(body)
        if isinstance(symbol, str) and symbol in twin
    )
