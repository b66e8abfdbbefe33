"""Parallel multiple context-free grammars, in the Horn clauses of Clark and Yoshinaka (2014).

A nonterminal derives tuples of strings. The clause ``N(x1 x2 n, x2 g) :- N(x1, x2)`` says that if
N derives (u, v), it also derives (u v n, v g). A variable may be copied, but not dropped.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import sympy

from exactchain._errors import InputError, LimitError, quoted
from exactchain.languages._language import Derivations, Language, checked_length
from exactchain.languages._sentences import Sentence, SentenceLike, words_of
from exactchain.languages.pmcfg._patterns import COMMA, MOST_VARIABLES, Code, Pattern
from exactchain.languages.pmcfg._pmcfg_forest import (
    CodedClause,
    Expansions,
    Forest,
    Item,
    arguments,
    expansions,
)
from exactchain.languages.pmcfg._recogniser import Recogniser


@dataclass(frozen=True)
class Clause:
    """A rule of a `PMCFG`, written as a Horn clause.

    If each nonterminal of ``body`` derives the values of its variables, then ``head`` derives
    ``patterns`` with those values filled in.

    Attributes
    ----------
    head : str
        The nonterminal on the left.
    patterns : tuple of tuple of str or int
        One pattern for each component of the head. A string is a word, and a number is a variable.
    body : tuple of (str, int)
        Each nonterminal on the right, with its dimension. The variables 0, 1, ... run through the
        components of the body from left to right.

    Raises
    ------
    InputError
        If the two sides do not have the same variables, or have more than 32.

    Examples
    --------
    >>> copy = Clause("S", ((0, 0),), (("W", 1),))  # S(x x) :- W(x)
    >>> copy.arguments
    (('W', range(0, 1)),)
    """

    head: str
    patterns: tuple[Pattern, ...]
    body: tuple[tuple[str, int], ...] = ()

    def __post_init__(self) -> None:
        declared = sum(dimension for _, dimension in self.body)
        if declared > MOST_VARIABLES:
            raise LimitError(f"past the limit of {MOST_VARIABLES} variables in a clause")
        if not self.patterns or any(dimension < 1 for _, dimension in self.body):
            raise InputError("a nonterminal needs at least one component")
        used = {symbol for part in self.patterns for symbol in part if isinstance(symbol, int)}
        if used != set(range(declared)):
            raise InputError("the two sides of a clause must have the same variables")

    @cached_property
    def arguments(self) -> tuple[tuple[str, range], ...]:
        """Each nonterminal of the body, with its variables."""
        return arguments(self.body)

    def check_dimensions(self, dimensions: dict[str, int]) -> None:
        """Record the dimensions of the clause's nonterminals, and check them against those known.

        Parameters
        ----------
        dimensions : dict
            The dimension of each nonterminal seen so far, to which the new ones are added.

        Raises
        ------
        InputError
            If a nonterminal has another dimension there.

        Examples
        --------
        >>> Clause("A", (("a",), ("b",))).check_dimensions(known := {})
        >>> known
        {'A': 2}
        """
        for name, dimension in [(self.head, len(self.patterns)), *self.body]:
            if dimensions.setdefault(name, dimension) != dimension:
                raise InputError(
                    f"{quoted(name)} has dimension {dimension} here, and {dimensions[name]} before"
                )


@dataclass(frozen=True, init=False)
class PMCFG(Language):
    """A parallel multiple context-free grammar.

    A nonterminal derives tuples of strings, and a clause may copy them. In a parse tree, each node
    is labelled with a nonterminal and the tuple that it derives. `read_pmcfg` makes a grammar from
    text.

    Parameters
    ----------
    start : str
        The start symbol, which must have dimension 1.
    clauses : iterable of Clause
        The rules. One that is given twice counts once.

    Raises
    ------
    InputError
        If a nonterminal has two dimensions, or the start symbol has one above 1.

    References
    ----------
    Alexander Clark and Ryo Yoshinaka (2014), "Distributional learning of parallel multiple
    context-free grammars".

    Examples
    --------
    >>> powers = PMCFG("S", [Clause("S", (("a",),)), Clause("S", ((0, 0),), (("S", 1),))])
    >>> [len(sentence) for sentence in powers.sentences(20)]
    [1, 2, 4, 8, 16]
    """

    start: str
    clauses: tuple[Clause, ...]

    def __init__(self, start: str, clauses: Iterable[Clause]) -> None:
        object.__setattr__(self, "start", start)
        object.__setattr__(self, "clauses", tuple(dict.fromkeys(clauses)))
        dimensions: dict[str, int] = {}
        for clause in self.clauses:
            clause.check_dimensions(dimensions)
        if dimensions.get(start, 1) != 1:
            raise InputError(f"the start symbol {quoted(start)} must have dimension 1")

    @cached_property
    def alphabet(self) -> frozenset[str]:
        """The words that occur in the clauses."""
        symbols = (symbol for clause in self.clauses for part in clause.patterns for symbol in part)
        return frozenset(symbol for symbol in symbols if isinstance(symbol, str))

    def accepts(self, sentence: SentenceLike) -> bool:
        root = self._root(words_of(sentence))
        return root is not None and Recogniser(self._expansions).derives(root)

    def derivations(self, sentence: SentenceLike, max_trees: int = 0) -> Derivations:
        forest, root = Forest(self._expansions), self._root(words_of(sentence))
        if root is None or not forest.derives(root):
            return Derivations(sympy.Integer(0))
        return Derivations(forest.count(root), trees=forest.trees(root, max_trees, self._code))

    def sentences(self, max_length: int) -> Iterator[Sentence]:
        # With all words alike, the forest of a string shows which lengths of tuples are of use.
        word = chr(ord(COMMA) + 1)
        alike = {ord(self._code.text((other,))): word for other in self.alphabet}
        forest = Forest(expansions(self._coded, alike))
        strings: dict[Item, set[str]] = defaultdict(set)
        for length in range(checked_length(max_length) + 1):
            if forest.derives(root := (self.start, word * length)):
                forest.generate(root, strings)
                yield from map(self._code.sentence, sorted(strings[root]))

    @cached_property
    def _code(self) -> Code:
        return Code(self.alphabet)

    @cached_property
    def _coded(self) -> list[CodedClause]:
        return [
            CodedClause(clause.head, self._code.text(*clause.patterns), clause.arguments)
            for clause in self.clauses
        ]

    @cached_property
    def _expansions(self) -> Expansions:
        return expansions(self._coded, {})

    def _root(self, sentence: Sentence) -> Item | None:
        """The item to derive, unless the sentence has a word that the grammar lacks."""
        if not self.alphabet.issuperset(sentence):
            return None
        return self.start, self._code.text(sentence)
