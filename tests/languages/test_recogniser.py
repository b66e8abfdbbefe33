"""The recogniser of PMCFGs, against the parser that finds every derivation."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from exactchain import read_pmcfg
from exactchain.languages.pmcfg._pmcfg_forest import Forest
from exactchain.languages.pmcfg._recogniser import Recogniser

CLAUSES = [
    "S(x) :- A(x)",
    "A(x) :- S(x)",
    "S(x x) :- A(x)",
    "S(x y) :- S(x), A(y)",
    "A(a x b) :- A(x)",
    "A(x y) :- P(x, y)",
    "P(y, x) :- P(x, y)",
    "P(x a, y z) :- P(x, y), S(z)",
    'A("")',
]


@given(st.sets(st.sampled_from(CLAUSES)), st.randoms())
def test_one_recogniser_answers_many_questions_in_any_order(clauses, random):
    grammar = read_pmcfg("\n".join(["S(a b a)", "A(b b)", 'P(b, "")', *sorted(clauses)]))
    strings = [words for length in range(5) for words in product("ab", repeat=length)]
    items = [(name, grammar._code.text(words)) for name in "SA" for words in strings]
    random.shuffle(items)
    recogniser, forest = Recogniser(grammar._expansions), Forest(grammar._expansions)
    assert list(map(recogniser.derives, items)) == list(map(forest.derives, items))
