"""Which stretches of a sentence can go with which stretches of its meaning."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, combinations
from typing import NamedTuple

from exactchain.inference.meanings._forms import DEPTH, FIRST_WORD, SPACE, START, Form

Pair = tuple[str, str]
"""Words with their meaning, which Clark calls a biword."""


class Part(NamedTuple):
    """A stretch of a pair's words, with a stretch of its meaning."""

    start: int
    end: int
    meaning: str


class Alignment:
    """What a sample shows of its notation, and of the pieces of meaning that words stand for.

    A piece is *anchored* if it occurs just where one of a set of words does, as ``see`` does with
    "see" and "sees". A phrase and its meaning must have the same anchors.
    """

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.is_function = len(dict(pairs)) == len(pairs)
        """Whether each sentence has one meaning."""
        self._connectives = _connectives(meaning for _, meaning in pairs)
        self._has_functors = bool(self._connectives) or any(m[0] not in DEPTH for _, m in pairs)
        """Whether the sample writes ``f(x)``, and not ``(f x)``."""
        self._piece_of: dict[str, str] = {}
        self._copied: set[str] = set()
        """The anchored pieces that a meaning may have more often than its sentence has the word."""
        self._find_anchors(pairs)
        self._anchored = set(self._piece_of.values())
        self.parts = cache(self._parts)
        self.matches = cache(self._matches)
        self._anchors_of_words = cache(lambda words: self._bag(map(self._piece_of.get, words)))
        self._anchors_of_meaning = cache(self._bag)

    def _find_anchors(self, pairs: Sequence[Pair]) -> None:
        words = _occurrences(words for words, _ in pairs)
        pieces = _occurrences(meaning for _, meaning in pairs)
        free = sorted(words, key=lambda word: -len(words[word]))
        candidates = sorted(pieces.keys() - {SPACE, *DEPTH, *self._connectives})
        for piece in sorted(candidates, key=lambda piece: pieces[piece].total()):
            left, chosen = pieces[piece].copy(), []
            for word in free:
                if all(left[pair] >= count for pair, count in words[word].items()):
                    left -= words[word]
                    chosen.append(word)
            is_covered = all(left[pair] < count for pair, count in pieces[piece].items())
            # A piece that is in every meaning goes with any word that is in every sentence.
            if is_covered and (not left or len(pieces[piece]) < len(pairs)):
                self._piece_of.update(dict.fromkeys(chosen, piece))
                free = [word for word in free if word not in chosen]
                if left:
                    self._copied.add(piece)

    def _bag(self, pieces: Iterable[str | None]) -> str:
        found = [piece for piece in pieces if piece in self._anchored]
        single = [piece for piece in found if piece not in self._copied]
        return "".join(sorted([*single, *self._copied.intersection(found)]))

    def repeats(self, words: str) -> int:
        """How many of the words have an anchor that an earlier one has too."""
        anchors = [self._piece_of[word] for word in words if word in self._piece_of]
        return len(anchors) - len(set(anchors))

    def _parts(self, words: str, meaning: str) -> list[Part]:
        """Each stretch of the words with each of the meaning that has its anchors."""
        stretches = defaultdict(list)
        for stretch in dict.fromkeys(
            meaning[start:end]
            for start in range(len(meaning))
            for end in self._ends(meaning, start)
        ):
            stretches[self._anchors_of_meaning(stretch)].append(stretch)
        return [
            Part(start, end, stretch)
            for start, end in combinations(range(len(words) + 1), 2)
            for stretch in stretches[self._anchors_of_words(words[start:end])]
        ]

    def _ends(self, meaning: str, start: int) -> Iterator[int]:
        """Where a phrase's meaning can end: its brackets balance, and no connective dangles."""
        depth = 0
        for end, piece in enumerate(meaning[start:], start + 1):
            depth += DEPTH.get(piece, 0)
            is_loose = piece == SPACE or piece in self._connectives
            if depth < 0 or (is_loose and end == start + 1):
                return
            if depth == 0 and not is_loose:
                yield end

    def is_entry(self, form: Form) -> bool:
        """Whether a rule gives a word its anchor."""
        return self._piece_of.get(form.body) == form.meaning

    def is_tight(self, words: str) -> bool:
        """Whether the first word and the last have anchors."""
        return words[0] in self._piece_of and words[-1] in self._piece_of

    def terms(self, meaning: str) -> set[str]:
        """The anchors, and each bracket with its contents and any functor before it."""
        found = self._anchored.intersection(meaning)
        start, opened = 0, []
        for place, piece in enumerate(meaning):
            if DEPTH.get(piece) == 1:
                opened.append(start if self._has_functors else place)
            elif DEPTH.get(piece) == -1 and opened:
                found.add(meaning[opened.pop() : place + 1].strip(SPACE))
            if piece in DEPTH or piece in self._connectives:
                start = place + 1
        return found

    def splits_a_term(self, template: str, slot: str, filler: str) -> bool:
        """Whether a filler such as ``f(x) ∧ g`` stands in a slot such as that of ``_(x)``."""
        depths = accumulate(DEPTH.get(piece, 0) for piece in filler)
        outer = (piece for piece, depth in zip(filler, depths, strict=True) if depth == 0)
        if self._connectives.isdisjoint(outer):
            return False
        before, _, after = template.replace(SPACE, "").partition(slot)
        opens = not before or before[-1] in self._connectives or DEPTH.get(before[-1]) == 1
        closes = not after or after[0] in self._connectives or DEPTH.get(after[0]) == -1
        return not (opens and closes)

    def _matches(self, body: str, template: str, pair: Pair) -> list[dict[int, Pair]]:
        """The ways for a rule to give ``pair``: a phrase for each place that has a nonterminal."""
        words, meaning = pair
        return [
            phrases
            for fillers in self._fillers(template, meaning, 0, {})
            for phrases in self._phrases(body, 0, words, fillers)
        ]

    def _fillers(
        self, template: str, meaning: str, at: int, fillers: dict[str, str]
    ) -> Iterator[dict[str, str]]:
        for place, piece in enumerate(template):
            if ord(piece) < FIRST_WORD and piece not in fillers:
                for end in self._ends(meaning, at):
                    more = {**fillers, piece: meaning[at:end]}
                    yield from self._fillers(template[place + 1 :], meaning, end, more)
                return
            text = fillers.get(piece, piece)
            if not meaning.startswith(text, at):
                return
            at += len(text)
        if at == len(meaning):
            yield fillers

    def _phrases(
        self, body: str, place: int, words: str, fillers: dict[str, str]
    ) -> Iterator[dict[int, Pair]]:
        if place == len(body):
            if not words:
                yield {}
        elif body[place] < START:
            if words.startswith(body[place]):
                yield from self._phrases(body, place + 1, words[1:], fillers)
        else:
            meaning = fillers[chr(place)]
            anchors = self._anchors_of_meaning(meaning)
            for end in range(1, len(words) + 1):
                if self._anchors_of_words(words[:end]) == anchors:
                    for rest in self._phrases(body, place + 1, words[end:], fillers):
                        yield {place: (words[:end], meaning), **rest}


def _occurrences(texts: Iterable[str]) -> dict[str, Counter[int]]:
    """How often each character is in each text."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for number, text in enumerate(texts):
        for character in text:
            counts[character][number] += 1
    return counts


def _connectives(meanings: Iterable[str]) -> set[str]:
    """The pieces, such as ∧ and the comma, that only ever stand between two formulas."""
    at_an_edge, not_a_functor = set[str](), set[str]()
    for meaning in meanings:
        text = meaning.replace(SPACE, "")
        at_an_edge.update(text[0], text[-1])
        for before, piece, after in zip(text, text[1:], text[2:], strict=False):
            if DEPTH.get(before) == 1 or DEPTH.get(after) == -1:
                at_an_edge.add(piece)
            if DEPTH.get(after) != 1:
                not_a_functor.add(piece)
    return not_a_functor - at_an_edge - set(DEPTH)
