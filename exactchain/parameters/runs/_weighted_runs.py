"""Runs of the learners with real weights, as tables for the loops of ``_loops``."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from exactchain._errors import InputError
from exactchain.languages._sentences import Sentence
from exactchain.parameters._system import Heard, Resolved
from exactchain.parameters.families._family import SETTINGS, Family
from exactchain.parameters.learners._e_triggers import ABOVE, BELOW, evidence_in
from exactchain.parameters.learners._hypotheses import spell_partial
from exactchain.parameters.learners._learner import Learner
from exactchain.parameters.learners._no_defaults import NoDefaults
from exactchain.parameters.learners._real_weights import bits_of, leaning
from exactchain.parameters.learners._variational import Variational
from exactchain.parameters.runs import _loops
from exactchain.parameters.runs._loops import GUIDE_SHIFT, SCALE, Array
from exactchain.parameters.runs._tally import Tally, right_values, stages_of

_ROWS = 8_192
_MOST_ILLEGAL_DRAWS = 10_000_000
_NOTHING = np.zeros(0, np.int64)


class Source(NamedTuple):
    """Where sentences come from: their numbers in order, or else their running totals."""

    script: Array
    guide: Array
    totals: Array


@dataclass(frozen=True)
class WeightedRuns:
    """Each run has its own stream of random numbers. It holds no languages, and is cheap to send.

    ``stages`` has the number of examples at which each source ends, and ``draws`` the random
    numbers that the loop takes for one sentence.
    """

    loop: _loops.Loop
    tables: tuple[Any, ...]
    draws: int
    stages: list[tuple[int, Source]]
    checkpoints: Sequence[int]
    threshold: float
    seed: int
    parameters: dict[str, tuple[str, ...]]
    names: dict[tuple[Any, ...], str]
    successful: Array
    right: list[set[str]]

    def __call__(self, batch: range) -> Tally:
        tally, bits = Tally(), 1 << np.arange(len(self.parameters))
        for number in batch:
            trace, times, taken = self.run(number)
            tally.weight_sums += np.rint(trace * SCALE).astype(np.int64)
            succeeds = self.successful[(trace > 0.5) @ bits] & (trace != 0.5).all(axis=1)
            gains = np.diff(succeeds.astype(int), prepend=0)
            tally.gains.update({int(at): int(gains[at]) for at in np.flatnonzero(gains)})
            final = leaning(self.parameters, trace[-1])
            tally.final[self.names.get(final) or spell_partial(final)] += 1
            tally.taken.update([] if taken is None else [taken])
            setting = leaning(self.parameters, trace[-1], self.threshold)
            tally.count_parameters(times, setting, self.right)
        return tally

    def run(self, number: int) -> tuple[Array, list[int | None], int | None]:
        """The weights at each checkpoint, when each parameter was set, and when all were."""
        loop, count = _loops.fastest(self.loop), len(self.parameters)
        stream = np.random.SFC64(random.Random(f"{self.seed}/{number}").getrandbits(128))
        padded, everything = np.full(_in_fours(count), 0.5), 2**count - 1
        weights = padded[:count]
        trace = np.full((len(self.checkpoints), count), 0.5)
        times: list[int | None] = [None] * count
        unset, randoms, row, heard, checkpoint, idle = everything, _NOTHING, 0, 0, 1, 0
        for end, source in self.stages:
            while heard < end:
                if row == len(randoms):
                    randoms, row = self._randoms(stream, min(_ROWS, 64 + heard + idle)), 0
                until, before = min(end, self.checkpoints[checkpoint]), heard
                row, heard, near = loop(
                    randoms, row, heard, until, *source,
                    padded, everything, unset, self.threshold, *self.tables,
                )  # fmt: skip
                idle = idle + len(randoms) if heard == before else 0
                if idle > _MOST_ILLEGAL_DRAWS:
                    raise InputError(
                        "the weights have come so near an illegal setting that no grammar is drawn"
                    )
                if newly := near & unset:
                    times = [heard if newly >> at & 1 else time for at, time in enumerate(times)]
                    unset -= newly
                if near == everything:
                    trace[checkpoint:] = weights
                    return trace, times, heard
                if heard == self.checkpoints[checkpoint]:
                    trace[checkpoint] = weights
                    checkpoint += 1
        return trace, times, None

    def _randoms(self, stream: "np.random.SFC64", rows: int) -> Array:
        """Whole words to a row, so that the stream is the same however it is cut."""
        return stream.random_raw((rows, _in_fours(self.draws) // 4)).view(np.uint16)


def has_real_weights(learner: Learner) -> bool:
    """A subclass may step otherwise, so only the classes themselves qualify."""
    return type(learner) in (Variational, NoDefaults) and learner.why_no_chain() is not None


def weighted_runs(
    parts: Resolved,
    script: list[Sentence] | None,
    checkpoints: Sequence[int],
    threshold: float,
    seed: int,
) -> WeightedRuns:
    family, learner = parts.family, parts.learner
    learner.starts(family)  # This refuses a family that does not suit it.
    SETTINGS.check(2 ** len(family.parameters))
    sentences, stages = _input(parts, script, checkpoints[-1])
    grammars = np.full(2 ** len(family.parameters), -1, np.int32)
    for number, grammar in enumerate(family.grammars):
        grammars[sum(bit << at for at, bit in enumerate(bits_of(family, grammar)))] = number
    is_successful = np.array([*(g in parts.successful for g in family.grammars), False])

    tables: tuple[Any, ...]
    loop: _loops.Loop
    if isinstance(learner, NoDefaults):
        rates = [float(parts.walker.probability(x)) for x in (learner.rate, learner.conservative)]
        loop, draws = _loops.no_defaults, 2
        tables = *_nudges(family, sentences), np.array(rates)
    else:
        assert isinstance(learner, Variational)
        rate = float(parts.walker.probability(learner.rate))
        loop, draws = _loops.variational, 3 + len(family.parameters)
        tables = grammars, _parses(family, sentences), rate, learner.penalty
    return WeightedRuns(
        loop, tables, draws, stages, checkpoints, threshold, seed, dict(family.parameters),
        family._by_setting, is_successful[grammars], right_values(parts),
    )  # fmt: skip


def _in_fours(count: int) -> int:
    return 4 * math.ceil(count / 4)


def _input(
    parts: Resolved, script: list[Sentence] | None, examples: int
) -> tuple[list[Sentence], list[tuple[int, Source]]]:
    """The sentences that may be heard, and the stages, which know them by position."""
    if script is not None:
        numbers = {sentence: at for at, sentence in enumerate(dict.fromkeys(script))}
        order = np.array([numbers[sentence] for sentence in script], np.int64)
        return list(numbers), [(examples, Source(order, _NOTHING, _NOTHING))]
    stages, end = [], 0
    sentences = sorted({s for _, heard in stages_of(parts, examples) for s in heard})
    for count, heard in stages_of(parts, examples):
        end += count
        stages.append((end, _source(heard, sentences)))
    return sentences, stages


def _source(heard: Heard, sentences: list[Sentence]) -> Source:
    numbers = {chance: float(chance) for chance in set(heard.values())}
    sums = np.cumsum([numbers[heard[s]] if s in heard else 0 for s in sentences])
    totals = np.rint(sums / sums[-1] * SCALE).astype(np.int64)
    guide = np.searchsorted(totals, np.arange(0, int(SCALE), 1 << GUIDE_SHIFT), side="right")
    return Source(_NOTHING, guide, totals)


def _parses(family: Family, sentences: list[Sentence]) -> Array:
    rows = {sentence: row for row, sentence in enumerate(sentences)}
    heard = frozenset(rows)
    parsed = {each: np.array([rows[s] for s in each & heard], int) for each in family._by_language}
    table = np.zeros((len(rows), len(family.grammars) // 8 + 1), np.uint8)
    for number, language in enumerate(family.languages.values()):
        table[parsed[language], number // 8] |= 1 << number % 8
    return table


def _nudges(family: Family, sentences: list[Sentence]) -> tuple[Array, Array]:
    position = {parameter: at for at, parameter in enumerate(family.parameters)}
    firsts = [0]
    rows: list[tuple[int, ...]] = []
    for sentence in sentences:
        for parameter, value, conservative, when in evidence_in(sentence):
            read = sum(1 << position[name] for name, _ in when)
            below = sum(1 << position[name] for name, side in when if side == BELOW)
            above = sum(1 << position[name] for name, side in when if side == ABOVE)
            rows.append((position[parameter], value, conservative, read, below, above))
        firsts.append(len(rows))
    return np.array(firsts), np.array(rows or [(0,) * 6], np.int32)
