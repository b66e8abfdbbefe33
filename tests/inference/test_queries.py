"""Teachers, and the learners that ask."""

from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactchain import (
    Automaton,
    InputError,
    Teacher,
    difference,
    export,
    learn,
    learning_steps,
    load_automaton,
    load_language,
    read_grammar,
    read_pmcfg,
)

LSTARS = ["lstar", "lstar:table=lazy", "lstar:table=full"]
arcs = st.lists(st.tuples(st.integers(0, 4), st.sampled_from("ab"), st.integers(0, 4)), min_size=2)


@given(arcs, st.sets(st.integers(0, 4)), st.sampled_from(LSTARS))
def test_lstar_finds_the_minimal_automaton(arcs, accepting, learner):
    target = Automaton.from_arcs([0], arcs, accepting)
    found = learn(learner=learner, teacher=target)
    assert (found.hypothesis, found.evidence.outcome) == (target._minimized(), "equivalent")
    assert found.evidence.equivalence <= len(found.hypothesis.states) + 1  # With the dead state.


@pytest.mark.parametrize("learner", LSTARS)
def test_every_counterexample_gives_lstar_a_state(learner):
    pieces = ["abca", "bbac", "cacb"]

    def matched(progress):
        """How much of each forbidden subsequence is seen after each word."""
        for word in "abc":
            after = tuple(n + (piece[n] == word) for piece, n in zip(pieces, progress, strict=True))
            if 4 not in after:
                yield progress, word, after

    states = list(product(range(4), repeat=3))
    target = Automaton.from_arcs(states[:1], [arc for s in states for arc in matched(s)], states)
    *steps, last = learning_steps(learner=learner, teacher=target)
    sizes = [len(step.evidence.table.basis) for step in steps]
    assert sizes == sorted(set(sizes))
    assert last.hypothesis == target._minimized()
    is_full = all(None not in row for row in last.evidence.table.cells)
    assert is_full == (learner == "lstar:table=full")


def test_lstar_on_tomita_and_a_random_automaton(shared_data):
    folder = shared_data / "automata"
    for path in [*folder.glob("tomita/*.dot"), folder / "random_100.dot"]:
        found = learn(learner="lstar", teacher=(target := load_automaton(path)))
        assert found.hypothesis == target._minimized()
    assert found.evidence.membership < 1_200  # What AALpy's L* needs.


def test_a_function_is_asked_once_and_checked_only_so_far():
    asked = []
    teacher = Teacher(lambda words: asked.append(words) or len(words) != 7, words="a", max_length=5)
    found = learn(learner="lstar", teacher=teacher)
    assert (found.evidence.outcome, found.evidence.checked_length) == ("agrees", 5)
    assert "not proof" in found.notes[0]
    assert found.hypothesis.accepts(("a",) * 7)
    before = len(asked), teacher.membership_queries
    assert teacher.accepts(())
    assert (len(asked), teacher.membership_queries) == before


@pytest.mark.parametrize("learner", ["lstar", "congruential", "pmcfg"])
@pytest.mark.parametrize("budget", [0, 3, 20])
def test_a_spent_budget_leaves_the_hypothesis_and_the_reason(learner, budget):
    found = learn(learner=learner, teacher=Teacher(load_language("dyck"), budget=budget))
    assert found.evidence.outcome == "budget"
    assert found.evidence.membership + found.evidence.equivalence == budget
    assert f"budget of {budget} queries is spent" in export(found)


@pytest.mark.parametrize("name", ["anbn", "dyck", "palindromes"])
def test_the_congruential_learner(name):
    found = learn(
        learner="congruential", teacher=Teacher(target := load_language(name), max_length=8)
    )
    assert difference(found.hypothesis, target, max_length=20).sentence is None


def test_the_sample_run_of_clarks_section_7():
    steps = list(learning_steps(learner="congruential", teacher=load_language("dyck")))
    assert [step.sentence for step in steps] == [None, ("a", "b"), None, ("a", "a", "b"), None]
    table = steps[-1].evidence.table
    assert list(map(str, table.contexts)) == ["_", "a _", "_ b"]
    rows = zip(table.basis + table.frontier, table.cells, strict=True)
    assert {"".join(s): "".join(str(int(cell)) for cell in row) for s, row in rows} == {
        **dict.fromkeys(["", "ab", "abab"], "100"),
        **dict.fromkeys(["a", "aba", "aab"], "001"),
        **dict.fromkeys(["b", "abb", "bab"], "010"),
        **dict.fromkeys(["aa", "ba", "bb"], "000"),
    }
    assert len(steps[-1].hypothesis.rules) == 9


def test_the_congruential_learner_keeps_growing_on_unequal_runs():
    teachers = (Teacher(load_language("unequal"), max_length=length) for length in (5, 7, 9))
    sizes = [
        len(learn(learner="congruential", teacher=each).hypothesis.nonterminals)
        for each in teachers
    ]
    assert sizes == sorted(set(sizes))


def test_a_learner_takes_a_step_only_when_asked():
    teacher = Teacher(load_language("anbn"))
    steps = learning_steps(learner="congruential", teacher=teacher)
    assert (next(steps).event, teacher.equivalence_queries) == ("start", 0)
    assert (next(steps).sentence, teacher.equivalence_queries) == (("a", "b"), 1)


DEFINITIONS = {
    "copy": (6, lambda n: [w + w for w in product("ab", repeat=n + 1)]),
    "anbncn": (9, lambda n: [("a",) * (n + 1) + ("b",) * (n + 1) + ("c",) * (n + 1)]),
    "powers-of-two": (8, lambda n: [("a",) * 2**n]),
    "swiss-german": (
        9,
        lambda n: [
            ("C", *(kind + case for kind in "NV" for case in cases))
            for cases in product("ad", repeat=n + 1)
        ],
    ),
    "old-georgian": (12, lambda n: [(*"".join("n" + "g" * i for i in range(n + 1)), "v")]),
}


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_pmcfgs_follow_their_definitions_and_are_learned(name):
    (shown, nth), target = DEFINITIONS[name], load_language(name)
    expected = {sentence for n in range(10) for sentence in nth(n) if len(sentence) <= 20}
    assert set(target.sentences(20)) == expected
    assert all(target.accepts(s) and not target.accepts(s + s[:1] * 3) for s in nth(3))
    found = learn(learner="pmcfg", teacher=Teacher(target, max_length=shown))
    assert difference(found.hypothesis, target, max_length=2 * shown).sentence is None
    assert read_pmcfg(export(found.hypothesis, "pmcfg")) == found.hypothesis


def test_agreement_with_relative_clauses_is_learned_with_the_defaults():
    target = read_grammar("""
        S -> NPs VPs | NPp VPp
        NPs -> 'the' 'dog' | 'the' 'dog' 'that' VPs
        NPp -> 'the' 'dogs' | 'the' 'dogs' 'that' VPp
        VPs -> 'barks' | 'sees' NPs | 'sees' NPp
        VPp -> 'bark' | 'see' NPs | 'see' NPp
    """)
    found = learn(learner="pmcfg", teacher=Teacher(target, max_length=9))
    assert difference(found.hypothesis, target, max_length=20).sentence is None


def strings_of_ab(longest):
    return [words for length in range(longest + 1) for words in product("ab", repeat=length)]


def test_one_context_picks_out_each_nonterminal_of_unequal_runs():
    """The facts on which the proof in docs/pmcfg.md rests."""
    unequal = {("a",) * m + ("b",) * n for m, n in permutations(range(1, 13), 2)}
    linear = read_grammar("""
        S -> A 'a' 'a' 'b' | 'a' B 'b' | 'a' S 'b'
        A -> | 'a' A
        B -> 'b' | 'b' B
    """)
    assert set(linear.sentences(12)) == {words for words in unequal if len(words) <= 12}
    strings = strings_of_ab(8)
    assert [w for w in strings if (*w, *"aab") in unequal] == [("a",) * n for n in range(9)]
    assert [w for w in strings if (*"ab", *w) in unequal] == [("b",) * n for n in range(1, 9)]


def test_a_sample_must_agree_with_its_teacher():
    with pytest.raises(InputError, match="the teacher rejects 'a b'"):
        learn(["a a", "a b"], "pmcfg", teacher=load_language("copy"))
