"""Grammars, automata, trees and lists of sentences."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from exactchain.formats._json import rules_json
from exactchain.formats._language_files import EMPTY_SENTENCE
from exactchain.formats.automata._att import write_att
from exactchain.formats.grammars._grammar_text import write_grammar
from exactchain.languages._language import FiniteLanguage
from exactchain.languages._parsing import SentenceList
from exactchain.languages._sentences import Sentence, spelled
from exactchain.languages._trees import Tree
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.cfg._rules import Rule, Symbol, by_head
from exactchain.languages.regular._automaton import Automaton
from exactchain.render import _blocks as blocks
from exactchain.render._blocks import (
    Arc,
    Diagram,
    Inline,
    Node,
    Notation,
    Report,
    Rounded,
    Table,
    Words,
)
from exactchain.render._dispatch import diagram_of, json_of, own_format, report_of, table_of
from exactchain.render._phrases import counted, joined

_ARROW = Notation("→", r"\rightarrow")
_BAR = Notation(" | ", r"{}\mid{}")
_ALTERNATIVES_IN_A_ROW = 8
_MOST_PLACES = 12

own_format(CFG, "cfg", ".cfg", ".pcfg", ".txt")(write_grammar)
own_format(Automaton, "att", ".att", ".txt")(write_att)


@report_of.register
def _(grammar: CFG) -> Report:
    expansions = by_head(grammar.rules)
    rows: list[list[Inline]] = []
    for head in filter(expansions.__contains__, grammar.nonterminals):
        rules = expansions[head]
        if grammar.is_probabilistic:
            rows += [[head.name, _ARROW, _body(rule), _weight(rule)] for rule in rules]
        else:
            for start in range(0, len(rules), _ALTERNATIVES_IN_A_ROW):
                bodies = map(_body, rules[start : start + _ALTERNATIVES_IN_A_ROW])
                rows.append([head.name, _ARROW, joined(bodies, _BAR)])
    caption = (
        f"A grammar of {counted(len(grammar.rules), 'rule')}, with start symbol {grammar.start}."
    )
    return Report(None, [Table([], rows, caption, "rcll")])


def _weight(rule: Rule) -> Inline:
    """An estimate is often a long fraction, which is hard to read without its decimal."""
    weight = rule.weight
    if not weight or not weight.is_Rational or weight.q <= 10_000:
        return weight
    exact_places = (places for places in range(_MOST_PLACES + 1) if 10**places % weight.q == 0)
    return Rounded(weight, places=next(exact_places, None))


def _body(rule: Rule) -> Inline:
    symbols = (Words([part]) if isinstance(part, str) else part.name for part in rule.body)
    return joined(symbols, " ") or Words([])


@table_of.register
def _(grammar: CFG) -> Table:
    def symbol(part: Symbol) -> str:
        return repr(part) if isinstance(part, str) else part.name

    rows = [
        [rule.head.name, " ".join(map(symbol, rule.body)), rule.weight] for rule in grammar.rules
    ]
    width = 3 if grammar.is_probabilistic else 2
    return Table(["head", "body", "weight"][:width], [row[:width] for row in rows])


@json_of.register
def _(grammar: CFG) -> Mapping[str, object]:
    return {"start": grammar.start.name, "rules": rules_json(grammar)}


@report_of.register
def _(automaton: Automaton) -> Report:
    rows: list[list[Inline]] = [
        [state, state in automaton.accepting, joined(_onward(automaton, state), "; ")]
        for state in automaton.states
    ]
    caption = f"An automaton of {counted(len(rows), 'state')}, which starts in state 0."
    table = Table(["State", "Final", "Arcs"], rows, caption, "rll")
    return Report(None, [table, diagram_of(automaton)])


def _onward(automaton: Automaton, state: int) -> list[Inline]:
    labels = _labels(automaton, state)
    return [(label, " ", _ARROW, " ", target) for target, label in labels.items()]


def _labels(automaton: Automaton, state: int) -> dict[int, Inline]:
    """The words that lead from a state to each other one."""
    words = defaultdict(list)
    for word, target in automaton.arcs[state]:
        words[target].append(word)
    return {to: joined((Words([word]) for word in each), ", ") for to, each in words.items()}


@diagram_of.register
def _(automaton: Automaton) -> Diagram:
    nodes = [Node(at, at in automaton.accepting, initial=at == 0) for at in automaton.states]
    # Without a space in it, a label such as 1,000 would be read back from DOT as two words.
    padding = " " if any("," in word for word in automaton.alphabet) else ""
    arcs = [
        Arc(state, target, (label, padding))
        for state in automaton.states
        for target, label in _labels(automaton, state).items()
    ]
    return Diagram(nodes, arcs, "The automaton. A double circle is a final state.")


@table_of.register
def _(automaton: Automaton) -> Table:
    rows = [
        [state, word, target, target in automaton.accepting]
        for state, arcs in enumerate(automaton.arcs)
        for word, target in arcs
    ]
    return Table(["from", "word", "to", "final"], rows)


@json_of.register
def _(automaton: Automaton) -> Mapping[str, object]:
    return {
        "states": len(automaton.states),
        "start": 0,
        "accepting": sorted(automaton.accepting),
        "alphabet": sorted(automaton.alphabet),
        "transitions": dict(enumerate(automaton._moves)),
    }


def tree_block(tree: Tree) -> blocks.Tree:
    siblings: list[list[blocks.Tree]] = [[]]
    for part in tree.walk():
        if part is None:
            siblings.pop()
        elif isinstance(part, str):
            siblings[-1].append(blocks.Tree(Words([part])))
        else:
            children = [] if part.children else [blocks.Tree(Words([]))]
            siblings[-1].append(blocks.Tree(part.label or Notation("•", r"\bullet"), children))
            siblings.append(children)
    return siblings[0][0]


@report_of.register
def _(tree: Tree) -> Report:
    return Report(None, [replace(tree_block(tree), subject="a parse tree")])


@json_of.register
def _(tree: Tree) -> Mapping[str, object]:
    return {"tree": str(tree)}


def _listed(sentences: SentenceList | FiniteLanguage) -> Iterable[Sentence]:
    return sentences.sentences if isinstance(sentences, SentenceList) else sentences


@own_format(SentenceList, "text", ".txt")
@own_format(FiniteLanguage, "text", ".txt")
def _as_sample(sentences: SentenceList | FiniteLanguage) -> str:
    return "".join(f"{spelled(words) or EMPTY_SENTENCE}\n" for words in _listed(sentences))


@report_of.register
def _(sentences: SentenceList | FiniteLanguage) -> Report:
    rows = [[Words(words)] for words in _listed(sentences)]
    return Report(None, [Table(["Sentence"], rows, f"A list of {counted(len(rows), 'sentence')}.")])


@table_of.register
def _(sentences: SentenceList | FiniteLanguage) -> Table:
    return Table(["sentence"], [[spelled(words) or EMPTY_SENTENCE] for words in _listed(sentences)])


@json_of.register
def _(sentences: SentenceList | FiniteLanguage) -> Mapping[str, object]:
    return {"sentences": list(map(spelled, _listed(sentences)))}
