"""Grammars with meanings."""

from collections.abc import Mapping

from exactchain.formats.grammars._meaning_text import write_meaning_grammar
from exactchain.languages.meanings._meaning_grammar import MeaningGrammar, MeaningRule
from exactchain.render._blocks import Inline, Notation, Report, Table, Words
from exactchain.render._dispatch import json_of, own_format, report_of
from exactchain.render._phrases import counted, joined

own_format(MeaningGrammar, "scfg", ".scfg", ".txt")(write_meaning_grammar)


def _boxed(number: int) -> str:
    """A box with LaTeX's usual margin would touch the next row's."""
    return rf"{{\setlength{{\fboxsep}}{{1.5pt}}\fbox{{\scriptsize {number}}}}}"


def _row(rule: MeaningRule) -> list[Inline]:
    body = (Words([part]) if isinstance(part, str) else part.name for part in rule.body)
    meaning = tuple(
        piece if isinstance(piece, str) else Notation(f"${piece + 1}", _boxed(piece + 1))
        for piece in rule.meaning
    )
    return [rule.head.name, Notation("->", r"\to"), joined(body, " "), meaning]


@report_of.register
def _(grammar: MeaningGrammar) -> Report:
    caption = (
        f"A grammar of {counted(len(grammar.rules), 'rule')}, with start symbol {grammar.start}."
        " A meaning refers to the nonterminals of its rule by number."
    )
    header = ["Head", "", "Body", "Meaning"]
    return Report(None, [Table(header, list(map(_row, grammar.rules)), caption, "rcll")])


@json_of.register
def _(grammar: MeaningGrammar) -> Mapping[str, object]:
    rules = [
        {
            "head": rule.head.name,
            "body": [
                {"word": part} if isinstance(part, str) else {"nonterminal": part.name}
                for part in rule.body
            ],
            "meaning": [
                {"text": piece} if isinstance(piece, str) else {"variable": piece}
                for piece in rule.meaning
            ],
        }
        for rule in grammar.rules
    ]
    return {"start": grammar.start.name, "rules": rules}
