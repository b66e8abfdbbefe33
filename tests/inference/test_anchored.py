import json
import pickle
from collections import Counter
from math import prod

import pytest
from sympy import Rational

from exactchain import (
    CFG,
    InputError,
    InputWarning,
    Rule,
    export,
    learn,
    load_language,
    read_grammar,
)
from exactchain.inference.samples import _anchored
from exactchain.inference.samples._anchoring import anchoring
from exactchain.inference.samples._context_ratios import ContextCounts

SAMPLE = ["s", "a b", "x b"] * 20 + ["a x", "x x"] * 10
RECURSIVE = read_grammar("""
    0.1 S -> s
    0.9 S -> A B
    0.2 A -> B C
    0.5 A -> a
    0.3 A -> x
    0.2 B -> C A
    0.6 B -> b
    0.2 B -> x
    1 C -> c
""")


def weights(rules):
    return {
        " ".join(str(s)[2:].upper() or str(s) for s in (rule.head, *rule.body)): rule.weight
        for rule in rules
    }


def uses(tree):
    """Each rule of a tree, with where it starts and ends."""

    def walk(node, start):
        body = [child if isinstance(child, str) else child.label for child in node.children]
        yield (node.label, *body), start, start + len(node.sentence)
        for child in node.children:
            if not isinstance(child, str):
                yield from walk(child, start)
                start += len(child.sentence)

    return set(walk(tree, 0))


def key(rule):
    return tuple(map(str, (rule.head, *rule.body)))


def test_the_worked_case():
    learned = learn(SAMPLE, "anchored")
    assert learned.evidence.anchors == {"S": "s", "N_a": "a", "N_b": "b"}
    assert {rule: str(weight) for rule, weight in weights(learned.hypothesis.rules).items()} == {
        "S s": "1/4", "S A B": "3/4", "A a": "1/2", "A x": "1/2", "B b": "2/3", "B x": "1/3",
    }  # fmt: skip
    # Equation 3: E(S → A B) / (E(A) E(B)), and E(B → x).
    bottom_up = weights(learned.evidence.bottom_up)
    assert (bottom_up["S A B"], bottom_up["B x"]) == (Rational(4, 3), Rational(1, 4))
    assert "estimates" in learned.notes[0]
    assert pickle.loads(pickle.dumps(learned)) == learned


def test_a_weight_comes_from_the_least_ratio():
    """In the two contexts of a, the ratios of x to a are 20/20 and 15/10."""
    learned = learn((SAMPLE + ["x x"] * 5) * 100, "anchored")
    assert weights(learned.evidence.bottom_up)["A x"] == Rational(30, 85)


def test_the_start_symbol_needs_no_anchor():
    learned = learn([s for s in SAMPLE if s != "s"], "anchored")
    assert learned.evidence.anchors["S"] is None
    assert learned.hypothesis.probability("x x") == Rational(1, 6)


def test_a_recursive_ambiguous_grammar_is_recovered_in_fractions_and_in_floats(monkeypatch):
    sample = RECURSIVE.sample(10_000)
    exact = learn(sample, "anchored")
    target = {" ".join(key(rule)): rule.weight for rule in RECURSIVE.rules}
    found = weights(exact.hypothesis.rules)
    assert found.keys() == target.keys()
    assert all(abs(found[rule] - target[rule]) < 0.03 for rule in target)
    assert read_grammar(export(exact, "cfg")) == exact.hypothesis

    monkeypatch.setattr(_anchored, "_EXACT_PRODUCTS", 0)
    rounded = learn(sample, "anchored")
    assert (exact.evidence.is_rounded, rounded.evidence.is_rounded) == (False, True)
    assert "rounded" in rounded.notes[0]
    assert all(abs(w - found[r]) < 1e-8 for r, w in weights(rounded.hypothesis.rules).items())


def test_rules_are_counted_as_by_listing_every_tree():
    sample = RECURSIVE.sample(2_000, max_length=5)
    learned = learn(sample, "anchored")
    weight = {key(rule): rule.weight for rule in learned.evidence.bottom_up}
    plain = CFG(RECURSIVE.start, [Rule(r.head, r.body) for r in learned.evidence.bottom_up])
    expected, totals = Counter(), Counter()
    for sentence, count in Counter(sample).items():
        parses = [[rule for rule, *_ in uses(t)] for t in plain.derivations(sentence, 99).trees]
        scores = [prod(weight[rule] for rule in parse) for parse in parses]
        for parse, score in zip(parses, scores, strict=True):
            for rule in parse:
                expected[rule] += count * score / sum(scores)
                totals[rule[0]] += count * score / sum(scores)
    found = {key(rule): rule.weight for rule in learned.hypothesis.rules}
    assert found == {rule: count / totals[rule[0]] for rule, count in expected.items()}


def test_a_sample_that_is_too_small_says_so():
    assert "No grammar" in learn(["a b", "c d"], "anchored", trace=True).notes[0]
    assert "2 of the 82" in learn([*SAMPLE, "", "q " * 101], "anchored").notes[1]


def test_a_whole_sentence_is_a_context_only_above_the_threshold():
    """Every window of a has x too. Only the whole sentences show that x is never after p q r."""
    sample = [tuple("pqra"), tuple("sqra"), tuple("sqrx")] * 50
    assert ContextCounts(sample, 49).least_ratio("a", ("x",)).estimate == 0
    assert ContextCounts(sample, 50).least_ratio("a", ("x",)).estimate == Rational(1, 2)


def test_a_rare_context_does_not_rule_a_word_out():
    sample = [("a", "b"), ("x", "b")] * 100
    rare = ContextCounts([*sample, *[("a", "c")] * 2], 0).least_ratio("a", ("x",))
    assert rare.estimate == Rational(100, 102)
    assert ContextCounts([*sample, *[("a", "c")] * 20], 0).least_ratio("a", ("x",)).estimate == 0


def test_anchors_are_found_though_no_sentence_is_frequent():
    """Each nonterminal has six anchors, and a commoner word that all three share."""
    rules = ["0.5 S -> A B", "0.3 S -> B C", "0.2 S -> C A", "0.2 A -> B A", "0.2 B -> C C"]
    rules += ["0.2 C -> A B", *(f"0.08 {head} -> x" for head in "ABC")]
    rules += [f"0.12 {head} -> {head.lower()}{n}" for head in "ABC" for n in range(6)]
    sample = read_grammar("\n".join(rules)).sample(6_000, max_length=8)
    assert max(Counter(sample).values()) ** 2 < len(sample)
    anchors = learn(sample, "anchored").evidence.anchors
    assert [word[0] for word in anchors.values() if word] == ["a", "b", "c"]


def test_witnesses_hold_when_every_tree_is_listed():
    found = anchoring(RECURSIVE, max_length=5)
    assert (found.anchored, found.locally_unambiguous, found.strictly_upward_monotonic) == (
        True,
    ) * 3
    assert found.anchors == {"S": ("s",), "A": ("a",), "B": ("b",), "C": ("c",)}
    for rule, sentence in found.unambiguous_uses.items():
        shared = set.intersection(*map(uses, RECURSIVE.derivations(sentence, 99).trees))
        assert key(rule) in {used for used, *_ in shared}
    plain = [Rule(rule.head, rule.body) for rule in RECURSIVE.rules]
    assert len(found.new_sentences) + len(plain) == 4 * (3**2 + 5)
    for rule, sentence in found.new_sentences.items():
        assert sentence not in RECURSIVE
        assert sentence in CFG(RECURSIVE.start, [*plain, rule])


def test_a_condition_without_a_witness_is_undecided():
    twins = read_grammar("S -> 's' | A A | B B \n A -> 'a' \n B -> 'a'")
    found = anchoring(twins)
    assert found.anchored is False
    assert found.locally_unambiguous is found.strictly_upward_monotonic is None
    assert [key(rule) for rule, s in found.unambiguous_uses.items() if s] == [("S", "s")]
    assert "4 of the 5 rules" in json.loads(export(found, "json"))["notes"]["locally_unambiguous"]


def test_a_grammar_in_another_form_is_not_searched():
    found = anchoring(load_language("anbn"))
    assert found.abnormal_rule is not None
    assert "Chomsky" in found.notes["locally_unambiguous"]
    with pytest.raises(InputError, match="anchoring"):
        learn(RECURSIVE, "anchored")


@pytest.mark.parametrize(
    ("rules", "is_excused"),
    [
        ("%start S \n A -> 'a' \n S -> A A", True),
        ("S -> A A | 's' \n A -> 'a'", False),
        ("S -> A B \n A -> 'a' \n B -> 'a' | 'b'", False),
        ("S -> S A | A A \n A -> 'a'", False),
    ],
)
def test_a_report_says_if_only_the_start_symbol_lacks_an_anchor(rules, is_excused):
    assert ("Only the start symbol" in export(anchoring(read_grammar(rules)), "text")) == is_excused


def test_a_report_says_why_a_binary_rule_is_not_in_normal_form():
    report = export(anchoring(read_grammar("S -> S S | 'a'")), "text")
    assert "the start symbol is on the right of S → S S" in report


def test_the_command_takes_a_sample_or_a_grammar(cli, write):
    sample = write("sample.txt", "\n".join(SAMPLE))
    learned = cli("learn", sample, "--learner", "anchored", "--format", "json").json
    assert learned["evidence"]["anchors"]["N_a"] == "a"
    grammar = write("grammar.txt", "1/4 S -> s\n3/4 S -> A A\n1 A -> a\n")
    assert cli("learn", grammar, "--learner", "anchored", "--format", "json").json["anchored"]
    assert "only --max-length" in cli("learn", grammar, "--learner", "anchored", "--trace").error
    assert "context-free" in cli("learn", "copy", "--learner", "anchored").error


def test_rules_that_open_with_their_weight(tmp_path):
    (path := tmp_path / "grammar.txt").write_text(
        "#Header\n2.500000e-01 NT1 -> it's \n3/4\tNT1 --> b\n\n1,0 S -> NT1 NT1\n"
    )
    assert load_language(path).probability("it's b") == Rational(3, 16)
    with pytest.raises(InputError, match="grammar:2"):
        read_grammar("1 S -> A\nA -> a")
    with pytest.raises(InputError, match="add up to 1/2"):
        read_grammar("0.5 S -> a")
    with pytest.warns(InputWarning, match="no markup"):
        read_grammar("1 S -> 'a'")
