"""The anchored learner on Clark's grammars: python -m benchmarks.anchored CLONE...

CLONE is a clone of github.com/alexc17/locallearner or alexc17/syntheticpcfg, or one grammar file.
Each size has one seeded sample. The error is the total
variation distance between a nonterminal's rules and their estimates, averaged over the source's
nonterminals. One that was not found counts as 1.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np

from benchmarks._measuring import timed
from exactchain import InputWarning, Nonterminal, anchoring, learn, load_grammar

FILES = ["data/*.pcfg", "tests/fixtures/grammar5.pcfg", "data/manual/example1.pcfg"]


def drawn(source, size):
    """A sample. The draws that agree so far are shared out among the next rules in one step."""
    random, sample = np.random.default_rng(0), []
    rules = {head: [r for r in source.rules if r.head == head] for head in source.nonterminals}
    weights = {head: np.array([float(r.weight) for r in own]) for head, own in rules.items()}
    pending = [((), (source.start,), size)]
    while pending:
        words, rest, count = pending.pop()
        while rest and isinstance(rest[0], str):
            words, rest = (*words, rest[0]), rest[1:]
        if not rest:
            sample += [words] * count
            continue
        shares = random.multinomial(count, weights[rest[0]])
        options = zip(rules[rest[0]], shares.tolist(), strict=True)
        pending += [(words, rule.body + rest[1:], share) for rule, share in options if share]
    return sample


def error(source, learned):
    """Each nonterminal that was learned stands for the one that most likely derives its anchor."""
    names = {Nonterminal("S"): source.start}
    for name, anchor in list(learned.evidence.anchors.items())[1:]:
        rules = [rule for rule in source.rules if rule.body == (anchor,)]
        if (head := max(rules, key=lambda rule: rule.weight).head) not in names.values():
            names[Nonterminal(name)] = head
    estimates = {
        (names.get(rule.head), tuple(names.get(part, part) for part in rule.body)): rule.weight
        for rule in learned.hypothesis.rules
    }
    shared = sum(min(r.weight, estimates.get((r.head, r.body), 0)) for r in source.rules)
    return float(1 - shared / len(source.nonterminals))


def report(path, sizes):
    source = load_grammar(path)
    found = anchoring(source, max_length=5)
    lacking = [name for name, words in found.anchors.items() if not words]
    print(f"{path.stem}: {len(source.nonterminals)} nonterminals, {len(source.alphabet)} words")
    print(f"  no anchor: {', '.join(lacking) or '-'}; undecided: {dict(found.notes) or '-'}")
    for size in sizes:
        seconds, learned = timed(learn, drawn(source, size), "anchored")
        print(
            f"  {size:>10,} {len(learned.evidence.anchors):>2} nonterminals, "
            f"error {error(source, learned):.4f}, parsed {learned.evidence.parsed / size:.1%}, "
            f"{seconds:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10**3, 10**4, 10**5, 10**6])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)  # The files' weights are rounded.
    for clone in arguments.clones:
        paths = [clone] if clone.is_file() else [p for f in FILES for p in sorted(clone.glob(f))]
        for path in paths:
            report(path, arguments.sizes)
