"""Clark and Eyraud's (2007) learner for substitutable languages, and Yoshinaka's k,l form.

Substrings that share a context are put in one class. The grammar has a nonterminal [u] for each
class, with the rules [uv] → [u] [v] and [a] → a. That is a rule for every way to cut every
substring, so only the cuts that add something to the language are made.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from exactchain._errors import InputWarning
from exactchain.inference._grammar_learner import Given, SampleLearner, Step
from exactchain.inference._reduction import reduced
from exactchain.inference._rule_sets import START, Body, RuleSet, as_grammar, without_lone_start
from exactchain.inference.samples._collapse import warn_of_collapse
from exactchain.languages.distributional._substrings import EMPTY, Substrings


@dataclass(frozen=True)
class Substitutable(SampleLearner):
    """Learn a context-free grammar by taking substrings that share a context to be congruent.

    Parameters
    ----------
    k, l : int, default 0
        Two substrings must also share their first ``k`` and their last ``l`` words.

    Warns
    -----
    InputWarning
        If the classes collapse, so that many words can stand in any order. Real text does that.
        A trace warns once, of the whole sample.

    References
    ----------
    Alexander Clark and Rémi Eyraud (2007), "Polynomial identification in the limit of substitutable
    context-free languages".

    Ryo Yoshinaka (2008), "Identification in the limit of k,l-substitutable context-free languages".

    Examples
    --------
    >>> from exactchain import Substitutable, learn
    >>> "b d" in learn(["a c", "a d", "b c"], Substitutable()).hypothesis
    True
    """

    k: int = 0
    l: int = 0  # noqa: E741

    def conclude(self, given: Given) -> Step:
        index = Substrings(given.sample, self.k, self.l)
        warn_of_collapse(index)
        return Step(as_grammar(without_lone_start(reduced(class_rules(index)))))

    def steps(self, given: Given) -> Iterator[Step]:
        steps = super().steps(given)
        for _ in given.sample[1:]:  # Only the last step warns of a collapse.
            with warnings.catch_warnings(action="ignore", category=InputWarning):
                step = next(steps)
            yield step
        yield from steps


def class_rules(index: Substrings) -> RuleSet:
    """A grammar of the learner's language, with the nonterminals of shorter strings first."""
    class_of = index.class_of
    sizes = Counter(class_of)
    shared = [sizes[block] > 1 for block in class_of]
    sentences = [rows[0][-1] for rows in index.spans]
    cuts = _needed_cuts(index, shared, sentences)

    # What stands for a substring in a body: its class or, if it is alone there, its own parts.
    stand_in: dict[int, Body] = {EMPTY: ()}
    rules: dict[int, dict[Body, None]] = {}
    alike: dict[tuple[Body, ...], int] = {}
    for substring in sorted(cuts, key=lambda each: index.first[each].end - index.first[each].start):
        bodies = [stand_in[left] + stand_in[right] for left, right in cuts[substring]]
        bodies = bodies or [index.words(substring)]
        if shared[substring]:
            head = class_of[substring]
        elif len(bodies) > 1:
            head = alike.setdefault(tuple(bodies), substring)
        else:
            stand_in[substring] = bodies[0]
            continue
        stand_in[substring] = (head,)
        rules.setdefault(head, {}).update(dict.fromkeys(bodies))
    rules[START] = dict.fromkeys(stand_in[sentence] for sentence in sentences)
    return {head: list(bodies) for head, bodies in rules.items()}


def _needed_cuts(
    index: Substrings, shared: list[bool], sentences: list[int]
) -> dict[int, list[tuple[int, int]]]:
    """The useful cuts of every substring that some derivation reaches."""
    members: dict[int, list[int]] = {}
    for substring in filter(shared.__getitem__, index.substrings):
        members.setdefault(index.class_of[substring], []).append(substring)
    cuts: dict[int, list[tuple[int, int]]] = {}
    pending = [sentence for sentence in sentences if sentence != EMPTY]
    while pending:
        substring = pending.pop()
        if substring not in cuts:
            sentence, start, end = index.first[substring]
            rows = index.spans[sentence]
            cuts[substring] = [
                (rows[start][cut], rows[cut][end]) for cut in _useful(rows, start, end, shared)
            ]
            pending.extend(members.pop(index.class_of[substring], ()))
            for parts in cuts[substring]:
                pending.extend(parts)
    return cuts


def _useful(rows: list[list[int]], start: int, end: int, shared: list[bool]) -> Iterator[int]:
    """Where to cut a substring: after its first word, or after a prefix that shares its class.

    A cut adds nothing to a later one, unless a shared substring lies across that one.
    """
    later, crossed = end, True
    for cut in range(end - 1, start, -1):
        crossed = crossed or any(map(shared.__getitem__, rows[cut][later + 1 : end + 1]))
        if crossed and (cut == start + 1 or shared[rows[start][cut]]):
            yield cut
            later, crossed = cut, False
