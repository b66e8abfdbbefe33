"""Held-out sentences, defaults that follow the sample, and the warning of a collapse."""

import json
import math
import pickle
import warnings
from itertools import product

import pytest
import sympy

from exactchain import (
    InputError,
    InputWarning,
    export,
    learn,
    learning_steps,
    load_language,
    load_sample,
    read_grammar,
)


def test_the_share_accepted_counts_repeats():
    found = learn(["c", "a c b"], test=["a a c b b", "a c", "a c", "z"]).test
    assert (found.accepted, found.sentences, found.share) == (1, 4, sympy.Rational(1, 4))
    assert found.perplexity is found.probabilities is None
    assert pickle.loads(pickle.dumps(found)) == found


def test_perplexity_is_per_word_with_the_end_counted():
    sample = ["a"] * 300 + ["b c"] * 100
    found = learn(sample, "pdfa", test=["a", "b c"]).test
    assert found.probabilities == (sympy.Rational(3, 4), sympy.Rational(1, 4))
    assert sympy.root(sympy.Rational(16, 3), 5) in found.perplexity
    assert found.perplexity.upper - found.perplexity.lower < 1e-9

    learned = learn(sample, "pdfa", test=["a", "b c", "c"])
    assert learned.test.perplexity == sympy.oo
    assert learned.test.perplexity_of_accepted == found.perplexity
    assert json.loads(export(learned, "json"))["test"]["share"] == "2/3"
    assert "2 of 3" in export(learned)
    assert learn(sample, "pdfa", test=["c"]).test.perplexity_of_accepted is None


def test_an_empty_test_is_refused():
    with pytest.raises(InputError, match="no sentence"):
        learn(["a"], test=[])


def test_a_larger_sample_tells_closer_states_apart():
    target = read_grammar("S -> 'a' T [1/2] | [1/2] \n T -> 'a' S [11/20] | [9/20]")

    def states(size, learner):
        return len(learn(target.sample(size, seed=1), learner).hypothesis.nonterminals)

    assert (states(100, "pdfa"), states(20_000, "pdfa")) == (1, 2)
    assert states(20_000, "pdfa:mu=1/5") == 1


def test_states_that_differ_only_far_on_are_told_apart():
    found = learn(["a " * 8 + "b"] * 1000, "pdfa").hypothesis
    assert found.probability("a " * 8 + "b") == 1


def test_smoothing_follows_the_rare_transitions():
    common = ["a b"] * 200
    assert "b a" not in learn(common, "pdfa").hypothesis
    smoothed = learn([*common, "b"], "pdfa")
    assert 0 < smoothed.hypothesis.probability("b a") < 1 / 200
    assert "smoothing=0" in smoothed.notes[0]
    assert "b a" not in learn([*common, "b"], "pdfa:smoothing=0").hypothesis


def test_the_papers_test_leaves_rare_arcs_to_the_ground_state():
    found = learn(["a b"] * 200 + ["b"], "pdfa:mu=1/2")
    assert (
        "1 of 201 sentences end in the ground state, by an arc that fewer than 64" in found.notes[0]
    )
    assert math.isclose(found.hypothesis.probability("a b"), 200 / 201)


def test_a_collapse_names_the_sentences_of_its_largest_merger():
    nouns, verbs = ([f"{kind}{number}" for number in range(12)] for kind in "nv")
    sample = [*(f"the {noun}" for noun in nouns), *(f"{verb} now" for verb in verbs), "the n0 n1"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert "the v3 n2" not in learn(sample).hypothesis
    with pytest.warns(InputWarning, match="from 'so n4 then' and 'so v7 then'.*k=1,l=1"):
        assert "the v3 n2" in learn([*sample, "so n4 then", "so v7 then"]).hypothesis


def test_a_trace_warns_of_a_collapse_once_and_at_its_end():
    sample = ["a0 a1", *(f"a{number}" for number in range(25))]
    steps = learning_steps(sample)
    with warnings.catch_warnings(action="error"):
        assert "a3 a2 a1" in [next(steps) for _ in sample[1:]][-1].hypothesis
    with pytest.warns(InputWarning, match="collapsed") as caught:
        assert len(learn(sample, trace=True).trace) == len(sample)
    assert len(caught) == 1


def test_real_sentences_collapse_unless_more_context_is_asked_for(shared_data):
    sample = load_sample(shared_data / "corpora" / "Eve_Brown_eud_gold.conllu")[:300]
    with pytest.warns(InputWarning, match="collapsed"):
        learn(sample)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        learn(sample, "substitutable:k=1,l=1")


@pytest.mark.filterwarnings("error")
def test_the_textbook_samples_do_not_collapse(shared_data):
    folder = shared_data / "samples"
    samples = [load_sample(path) for path in [*folder.glob("*.train"), *folder.glob("*.txt")]]
    samples.append(list(load_language("dyck").sentences(8)))
    samples.append([words for length in (1, 2, 3) for words in product("ab", repeat=length)])
    samples.append([f"the noun{number} left" for number in range(100)])
    for sample in samples:
        assert sample[-1] in learn(sample).hypothesis
