import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.meanings import by_length, distinct, examples_and_tests
from exactchain import Claim, InputError, InputWarning, check, export, learn, load_language, parse
from exactchain.formats.grammars._meaning_text import read_meaning_grammar
from exactchain.formats.tables._pair_tables import load_pairs

ROOT = Path(__file__).parents[2]
MEANINGS = st.lists(st.sampled_from("ABx&()"), min_size=1, max_size=6).map(" ".join)


def test_prefix_to_postfix_is_learned_saved_and_parsed():
    learned = learn(load_pairs(ROOT / "examples" / "postfix.tsv"), "meanings")
    grammar = read_meaning_grammar(export(learned, "scfg"), "saved")
    assert grammar == learned.hypothesis
    found = parse(grammar, ["× 2 + 3 4", "+ + 1 × 2 2 × 4 + 3 1", "+ 1"])
    meanings = [each["meanings"] for each in json.loads(export(found, "json"))["sentences"]]
    assert meanings == [["2 3 4 + ×"], ["1 2 2 × + 4 3 1 + × +"], []]
    assert "2 3 4 + ×" in export(found)
    assert r"\fbox{\scriptsize 1}" in export(learned, "latex")


@pytest.mark.parametrize(
    ("fragment", "sampler"),
    [("bracketed", "top-down"), ("connectives", "no-short"), ("commands", "zipf")],
)
def test_a_fragment_is_right_on_sentences_twice_as_long(fragment, sampler):
    examples, tests = examples_and_tests(fragment, sampler, seed=0, tests=50)
    learned = learn([(each.sentence, each.meaning) for each in examples], "meanings")
    assert "exactly the meanings" in learned.notes[0]
    for each in tests:
        assert learned.hypothesis.meanings(each.sentence) == (each.meaning,)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.text("abc", min_size=1, max_size=4), MEANINGS), min_size=1, max_size=6)
)
def test_any_pairs_are_derived_and_the_note_says_whether_exactly(texts):
    pairs = [(" ".join(sentence), meaning) for sentence, meaning in texts]
    learned = learn(pairs, "meanings")
    found = {(each, meaning) for each, _ in pairs for meaning in learned.hypothesis.meanings(each)}
    assert found >= set(pairs)
    assert (found == set(pairs)) == ("exactly the meanings" in learned.notes[0])


def test_a_word_with_two_meanings_does_not_let_relative_clauses_pile_up():
    examples, _ = examples_and_tests("bracketed", "top-down", seed=0, pairs=120, tests=1)
    pairs = [(each.sentence, each.meaning) for each in examples if len(each.sentence) < 9]
    pairs += [("a bank barks", f"exists x.({each}(x) & bark(x))") for each in ("shore", "lender")]
    grammar = learn(pairs, "meanings").hypothesis
    assert len(grammar.meanings("a dog that sees a cat that barks sleeps")) == 1
    assert len(grammar.meanings("every bank sleeps")) == 2


def test_prefix_to_postfix_needs_no_short_examples():
    drawn = distinct(by_length(load_language("postfix"), [11, 13], Random(0)), 80)
    pairs = [(each.sentence, each.meaning) for each in drawn]
    assert learn(pairs[:60], "meanings", test=pairs[60:], time_limit=60).test.understood == 20


def test_held_out_pairs_must_get_exactly_their_meanings():
    held_out = [("× 2 + 3 4", "2 3 4 + ×"), ("+ 1 1", "1 1 ×"), ("+ 9 1", "9 1 +")]
    held_out += [("+ 2 2", "2 2 +"), ("+ 2 2", "4")]
    learned = learn(load_pairs(ROOT / "examples" / "postfix.tsv"), "meanings", test=held_out)
    found = json.loads(export(learned, "json"))["test"]
    assert (found["sentences"], found["accepted"], found["understood"]) == (5, 4, 1)
    assert str(learned.test.share_understood) == "1/5"
    assert found["misunderstood"] == {"+ 1 1": ["1 1 +"], "+ 9 1": [], "+ 2 2": ["2 2 +"]}
    with pytest.raises(InputError, match="a sentence and its meaning"):
        learn([("1", "1")], "meanings", test=["+ 1 2"])


def test_a_file_name_is_no_list_of_pairs():
    with pytest.raises(InputError, match="load_pairs"):
        learn("pairs.tsv", "meanings")
    with pytest.raises(InputError, match="load_pairs"):
        learn([("1", "1")], "meanings", test=Path("pairs.tsv"))


@pytest.mark.parametrize(("line", "right", "wrong"), [(4, "see(", "se("), (8, "dog(y)", "dog(x)")])
def test_the_note_names_a_mistyped_pair(line, right, wrong):
    pairs = load_pairs(ROOT / "examples" / "english.tsv")
    sentence, meaning = pairs[line]
    pairs[line] = sentence, meaning.replace(right, wrong)
    assert f"Check the meaning of '{' '.join(sentence)}'" in learn(pairs, "meanings").notes[0]


def test_a_stray_bracket_is_warned_of(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("a\tf(a)\nb\tf(b\nc\tf(c)\n")
    with pytest.warns(InputWarning, match=":2: the brackets"):
        assert len(load_pairs(path)) == 3


def test_a_sentence_that_opens_with_a_quotation(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text('"Hi," he said\tsay(h)\n')
    with pytest.raises(InputError, match="quote the whole cell"):
        load_pairs(path)
    path.write_text('"""Hi,"" he said"\tsay(h)\n')
    assert load_pairs(path) == [(('"Hi,"', "he", "said"), "say(h)")]


def test_the_saved_format():
    assert load_language(ROOT / "tests/saved/grammar.scfg").meanings("+ 1 2") == ("1 2 +",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("John sees Mary see(j, m)\n", ":1: there is no tab"),
        ("a\tA\nb\tB\nc\t\n", ":3: a sentence or its meaning is missing"),
        ("1\ta\tA\n2\tb\tB\n", ":1: 3 cells"),
    ],
)
def test_a_row_that_is_no_pair(tmp_path, text, cause):
    (path := tmp_path / "pairs.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_pairs(path)


@pytest.mark.parametrize(
    ("rule", "whole", "short"),
    [("", "undecided", "holds"), ("N -> 'bank' => shore", "refuted", "refuted")],
)
def test_congruent_words_and_readings(rule, whole, short):
    text = f"S -> 'big' S => big($1)\nS -> N => $1\nN -> 'bank' => bank\nN -> 'dog' => dog\n{rule}"
    grammar = read_meaning_grammar(text, "nouns")
    assert check(Claim(language=grammar, equal_readings=True)).verdicts["claim-1"].verdict == whole
    bounded = check(Claim(language=grammar, equal_readings=True, up_to=4))
    assert bounded.verdicts["claim-1"].verdict == short


@pytest.mark.parametrize(
    ("more", "verdict"), [("", "holds"), ("big bank\tbig(shore)\n", "refuted")]
)
def test_readings_in_a_table_and_in_what_is_learned_from_it(tmp_path, more, verdict):
    rows = "sentence\tmeaning\nbig bank\tbig(bank)\nbig dog\tbig(dog)\n"
    (path := tmp_path / "pairs.tsv").write_text(rows + more)
    for subject in {"language": path}, {"sample": path, "learner": "meanings"}:
        found = check(Claim(**subject, equal_readings=True, up_to=2))
        assert found.verdicts["claim-1"].verdict == verdict


def test_a_list_of_sentences_has_no_readings():
    with pytest.raises(InputError, match="no readings"):
        check(Claim(language=["big bank", "big dog"], equal_readings=True))
