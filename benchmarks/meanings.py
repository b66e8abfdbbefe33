"""The learner of meanings: python -m benchmarks.meanings [--seeds N...] [FRAGMENT...]

Each fragment is learned from the pairs of each sampler, and tested on sentences that are longer
than every example and up to twice as long. A test sentence is *fair* if the examples show every
rule and word that it uses. Times are CPU seconds.
"""

import argparse
from functools import cache, partial
from itertools import islice
from random import Random
from typing import NamedTuple

from benchmarks._meaning_fragments import FRAGMENTS
from benchmarks._measuring import timed
from exactchain import TimeLimitError, learn
from exactchain.formats.grammars._meaning_text import read_meaning_grammar

PAIRS = 300
TESTS = 200
DRAWS = 20_000
PATIENCE = 60


class Drawn(NamedTuple):
    sentence: tuple
    meaning: str
    rules: frozenset


def built(rule, children):
    """The phrase that a rule makes of a phrase for each of its nonterminals."""
    below = iter(children)
    parts = ((symbol,) if isinstance(symbol, str) else next(below).sentence for symbol in rule.body)
    meaning = "".join(children[at].meaning if isinstance(at, int) else at for at in rule.meaning)
    return Drawn(sum(parts, ()), meaning, frozenset([rule]).union(*(c.rules for c in children)))


def by_length(grammar, lengths, random):
    """A length is drawn evenly, and then each rule among those that can fit it."""

    @cache
    def ways(symbols, length):
        first, *rest = symbols
        if rest:
            cuts = range(1, length)
            return [at for at in cuts if ways((first,), at) and ways(tuple(rest), length - at)]
        if isinstance(first, str):
            return length == 1
        return [rule for rule in grammar.rules if rule.head == first and ways(rule.body, length)]

    def draw(symbols, length):
        if len(symbols) > 1:
            cut = random.choice(ways(symbols, length))
            return draw(symbols[:1], cut) + draw(symbols[1:], length - cut)
        if isinstance(symbols[0], str):
            return []
        rule = random.choice(ways(symbols, length))
        return [built(rule, draw(rule.body, length))]

    possible = [length for length in lengths if ways((grammar.start,), length)]
    while True:
        yield from draw((grammar.start,), random.choice(possible))


def from_the_top(grammar, lengths, random, *, zipf=False):
    """Each rule is drawn whatever the length, and a sentence that is too long is thrown away.

    With ``zipf``, the rules of a nonterminal have the weights 1, 1/2, 1/3... in a random order.
    """
    choices = {}
    for head in dict.fromkeys(rule.head for rule in grammar.rules):
        rules = [rule for rule in grammar.rules if rule.head == head]
        random.shuffle(rules)
        choices[head] = rules, [1 / rank if zipf else 1 for rank in range(1, len(rules) + 1)]

    def draw(head, depth):
        if depth > max(lengths):
            return None
        (rule,), children = random.choices(*choices[head]), []
        for symbol in rule.body:
            if not isinstance(symbol, str):
                if not (child := draw(symbol, depth + 1)):
                    return None
                children.append(child)
        return built(rule, children)

    while True:
        if (drawn := draw(grammar.start, 0)) and len(drawn.sentence) in lengths:
            yield drawn


def without_short(grammar, lengths, random):
    """From the top down, but only the longer half of the lengths."""
    return from_the_top(grammar, lengths[len(lengths) // 2 :], random)


SAMPLERS = {
    "by-length": by_length,
    "top-down": from_the_top,
    "zipf": partial(from_the_top, zipf=True),
    "no-short": without_short,
}


def distinct(stream, number):
    """The first ``number`` different pairs, or as many as are found."""
    found = {}
    for drawn in islice(stream, DRAWS):
        found[drawn.sentence, drawn.meaning] = drawn
        if len(found) == number:
            break
    return list(found.values())


def examples_and_tests(fragment, sampler, seed, pairs=PAIRS, tests=TESTS):
    length, text = FRAGMENTS[fragment]
    target, random = read_meaning_grammar(text, fragment), Random(seed)
    examples = distinct(SAMPLERS[sampler](target, range(1, length + 1), random), pairs)
    return examples, distinct(by_length(target, range(length + 1, 2 * length + 1), random), tests)


def measure(fragment, sampler, seed):
    examples, tests = examples_and_tests(fragment, sampler, seed)
    label = f"{fragment:<17} {sampler:<9} seed {seed}, {len(examples)} pairs"
    pairs = [(each.sentence, each.meaning) for each in examples]
    try:
        seconds, learned = timed(partial(learn, time_limit=PATIENCE), pairs, "meanings")
    except TimeLimitError:
        return f"{label}, no answer in {PATIENCE} s"
    shown = frozenset().union(*(each.rules for each in examples))
    right = {
        each for each in tests if learned.hypothesis.meanings(each.sentence) == (each.meaning,)
    }
    fair = {each for each in tests if each.rules <= shown}
    return (
        f"{label}, {len(learned.hypothesis.rules):2} rules, {seconds:4.1f} s, "
        f"right on {len(right)} of {len(tests)}, and on {len(right & fair)} of {len(fair)} fair"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("fragments", nargs="*", default=list(FRAGMENTS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    arguments = parser.parse_args()
    for fragment in arguments.fragments:
        for sampler in SAMPLERS:
            for seed in arguments.seeds:
                print(measure(fragment, sampler, seed), flush=True)
