"""Files that describe a language: samples, grammars, automata and trees."""

import re
import warnings
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from exactchain._errors import InputError, InputWarning, located, warn_at
from exactchain.formats._builtins import locate
from exactchain.formats._digraphs import opens_digraph
from exactchain.formats._files import PathLike, is_zip, read_text, rereadable
from exactchain.formats._foreign_formats import refuse_foreign_format
from exactchain.formats._pautomac import pautomac_sentences
from exactchain.formats.automata._att import looks_like_att, read_att
from exactchain.formats.automata._dot_automata import read_dot
from exactchain.formats.corpora._transcribed import transcribed_sentences
from exactchain.formats.grammars._grammar_text import is_grammar_line, read_grammar
from exactchain.formats.grammars._meaning_text import read_meaning_grammar
from exactchain.formats.grammars._pmcfg_text import read_pmcfg
from exactchain.formats.grammars._tree_text import read_trees
from exactchain.formats.tables._tables import TABLE_SUFFIXES, Record, read_records
from exactchain.languages._language import FiniteLanguage, Language
from exactchain.languages._sentences import Sentence, as_sentence
from exactchain.languages._trees import Tree
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.regular._automaton import Automaton

Reader = Callable[[str, str], Language]
Described = TypeVar("Described", bound=Language)

EMPTY_SENTENCE = "ε"

_READERS: dict[str, Reader] = {
    ".cfg": read_grammar,
    ".pcfg": read_grammar,
    ".pmcfg": read_pmcfg,
    ".scfg": read_meaning_grammar,
    ".att": read_att,
    ".dot": read_dot,
    ".gv": read_dot,
}
_SENTENCE_COLUMN = ("sentence", "sentences", "utterance")
_FREQUENCY_COLUMNS = ("weight", "count", "frequency", "freq", "probability")


def load_language(source: PathLike, *, encoding: str = "utf-8") -> Language:
    """Read the grammar, automaton or sample that a file holds.

    The suffixes ``.cfg``, ``.pcfg``, ``.pmcfg``, ``.scfg``, ``.att``, ``.dot`` and ``.gv`` say
    which it is. Under any other suffix the content does, and plain text is a sample.

    Parameters
    ----------
    source : path
        A file, ``-`` for standard input, or the name of a built-in grammar.
    encoding : str, default "utf-8"
        The encoding of the file's text.

    Returns
    -------
    Language
        A `CFG`, a `PMCFG`, an `Automaton`, or for a sample a `FiniteLanguage`.

    Raises
    ------
    InputError
        If the file cannot be read, has a mistake, or is in a format of another program's.

    Examples
    --------
    >>> "a a b b" in load_language("anbn")
    True
    """
    path, encoding = locate(source, "file or built-in grammar", _READERS, encoding)
    if _is_table(path, encoding):
        records = read_records(path, [_SENTENCE_COLUMN], encoding=encoding)
        return FiniteLanguage(_column_of_sentences(records, str(path)))
    text = read_text(path, encoding)
    if reader := _READERS.get(path.suffix.lower()) or _reader_for(text):
        return _read(reader, text, str(source))
    return FiniteLanguage(_sample(text, str(source)))


def load_grammar(source: PathLike, *, encoding: str = "utf-8") -> CFG:
    """Read a context-free grammar from a file, in the form that `read_grammar` describes.

    Parameters
    ----------
    source : path
        A file, ``-`` for standard input, or the name of a built-in grammar.
    encoding : str, default "utf-8"
        The encoding of the file's text.

    Returns
    -------
    CFG

    Raises
    ------
    InputError
        If the file cannot be read, or a line of it is not a rule.

    Examples
    --------
    >>> load_grammar("attachment").is_probabilistic
    True
    """
    path, encoding = locate(source, "file or built-in grammar", [".cfg", ".pcfg"], encoding)
    if path.suffix.lower() in (".pmcfg", ".scfg"):
        raise InputError("this kind of grammar is read by load_language", str(source))
    return _read(read_grammar, read_text(path, encoding), str(source))


def load_automaton(source: PathLike, *, encoding: str = "utf-8") -> Automaton:
    """Read a finite automaton from AT&T text or DOT, and make it deterministic.

    Parameters
    ----------
    source : path
        A file, or ``-`` for standard input.
    encoding : str, default "utf-8"
        The encoding of the file's text.

    Returns
    -------
    Automaton

    Raises
    ------
    InputError
        If the file cannot be read, has a mistake, or holds a transducer.

    Examples
    --------
    >>> automaton = load_automaton("examples/no-aa.att")
    >>> "a b a" in automaton, "b a a" in automaton
    (True, False)
    """
    path, encoding = locate(source, "file or built-in automaton", [".att", ".dot"], encoding)
    text = read_text(path, encoding)
    is_dot = _READERS.get(path.suffix.lower()) is read_dot or opens_digraph(text)
    return _read(read_dot if is_dot else read_att, text, str(source))


def load_trees(source: PathLike, *, labelled: bool = False, encoding: str = "utf-8") -> list[Tree]:
    """Read bracketed trees, such as ``((the cat) left)``, from a file.

    Parameters
    ----------
    source : path
        A file, or ``-`` for standard input. A tree may run over several lines.
    labelled : bool, default False
        Whether each bracket opens with a label, as in ``(S (NP she) left)``. If so, the Penn
        Treebank's traces and its unlabelled outer bracket are removed.
    encoding : str, default "utf-8"
        The encoding of the file's text.

    Returns
    -------
    list of Tree

    Raises
    ------
    InputError
        If the file cannot be read, or its brackets do not match.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = (path := Path(folder, "trees.mrg")).write_text("( (S (NP she) (VP left)) )")
    ...     print(*load_trees(path, labelled=True))
    (S (NP she) (VP left))
    """
    return read_trees(read_text(source, encoding), str(source), labelled=labelled)


def load_sample(source: PathLike, *, encoding: str = "utf-8") -> list[Sentence]:
    """Read the sentences of a file in order, repeats included.

    Plain text has one sentence a line, with ``ε`` for the empty one. A table has them in its
    column ``sentence``. A CoNLL-U or CHAT file is read for the words of its utterances. A file of
    the PAutomaC competition is read without its header and its lengths.

    Parameters
    ----------
    source : path
        A file, or ``-`` for standard input.
    encoding : str, default "utf-8"
        The encoding of the file's text.

    Returns
    -------
    list of tuple of str

    Raises
    ------
    InputError
        If the file cannot be read, has no sentence, or holds a grammar or an automaton.

    Examples
    --------
    >>> load_sample("examples/pets.txt")[0]
    ('the', 'cat', 'left')
    """
    path = rereadable(source)
    if _is_table(path, encoding):
        records = list(read_records(path, [_SENTENCE_COLUMN], encoding=encoding))
        sentences = _column_of_sentences(records, str(source))
        if column := next((name for name in _FREQUENCY_COLUMNS if name in records[0]), None):
            message = f"in a sample each row counts once, whatever its {column}"
            warn_at(str(source), message)
        return sentences
    text = read_text(path, encoding)
    if not (reader := _reader_for(text)):
        return _sample(text, str(source))
    kind = "an automaton" if reader in (read_att, read_dot) else "a grammar"
    if reader is read_dot or reader is _READERS.get(path.suffix.lower()):
        raise InputError(f"this is {kind}, where a sample of sentences is needed", str(source))
    # Formulas such as p -> q look like rules, and numbers between tabs look like arcs.
    sentences = _sample(text, str(source))
    message = f"this looks like {kind}, but each of its lines is read as a sentence"
    warn_at(str(source), message)
    return sentences


def sentence_of(text: str) -> Sentence:
    """A sentence as a user types it."""
    return () if text.strip() in {EMPTY_SENTENCE, "ϵ"} else as_sentence(text)


def _is_table(path: Path, encoding: str) -> bool:
    """The suffix says so. Where there is none, as for a pipe, the header does."""
    if path.suffix:
        return path.suffix.lower() in TABLE_SUFFIXES
    if is_zip(path):
        return True
    header = read_text(path, encoding).lstrip().partition("\n")[0].casefold()
    cells = {cell.strip('" ') for cell in re.split(r"[,;\t]", header)}
    return not cells.isdisjoint(_SENTENCE_COLUMN)


def _content_lines(text: str) -> list[str]:
    lines = map(str.strip, text.split("\n"))
    return [line for line in lines if line and not line.startswith(("#", "//"))]


def _are_mostly_rules(lines: list[str]) -> bool:
    """Whether at least half of the lines are rules, not counting those that continue one."""
    pairs = pairwise(["", *lines])
    lines = [line for above, line in pairs if line[0] != "|" and not above.endswith("\\")]
    return 2 * sum(map(is_grammar_line, lines)) >= len(lines) > 0


def _reader_for(text: str) -> Reader | None:
    if not (lines := _content_lines(text)):
        return None
    if lines[0].startswith("%scfg"):
        return read_meaning_grammar
    if lines[0].startswith("%pmcfg") or ") :- " in lines[0]:
        return read_pmcfg
    if opens_digraph(text):
        return read_dot
    if is_grammar_line(lines[0]) and _are_mostly_rules(lines):
        return read_grammar
    return read_att if looks_like_att(lines) else None


def _read(reader: Callable[[str, str], Described], text: str, source: str) -> Described:
    """What ``reader`` makes of the text. If it fails on a foreign format, the error names that."""
    try:
        return reader(text, source)
    except InputError:
        refuse_foreign_format(text, source)
        raise


def _sample(text: str, source: str) -> list[Sentence]:
    if (transcribed := transcribed_sentences(text, source)) is not None:
        return transcribed
    if (counted := pautomac_sentences(text, source)) is not None:
        return counted
    refuse_foreign_format(text, source)
    lines = [(line, f"{source}:{number}") for number, line in enumerate(text.split("\n"), 1)]
    marked = [place for line, place in lines if line.startswith("#")]
    if 0 < len(marked) < sum(bool(line.strip()) for line, _ in lines):
        message = "a sample has no comments, so a line that starts with # is a sentence"
        warnings.warn(f"{marked[0]}: {message}", InputWarning, stacklevel=3)
    content = _content_lines(text)
    if content and is_grammar_line(content[0]) != _are_mostly_rules(content):
        message = "some lines look like rules and some do not, so each is read as a sentence"
        warnings.warn(f"{source}: {message}", InputWarning, stacklevel=3)
    if all(line.count("\t") == 1 for line in content) and any(" " in line for line in content):
        message = (
            "each line has a tab, as if before a meaning or a count, but the whole line is read "
            "as a sentence"
        )
        warnings.warn(f"{source}: {message}", InputWarning, stacklevel=3)
    return _sentences(lines, source)


def _column_of_sentences(records: Iterable[Record], source: str) -> list[Sentence]:
    return _sentences(((row["sentence"], row.place) for row in records), source)


def _sentences(lines: Iterable[tuple[str, str]], source: str) -> list[Sentence]:
    sentences = []
    for line, place in lines:
        if line.strip():
            with located(place):
                sentences.append(sentence_of(line))
    if not sentences:
        raise InputError("there is no sentence", source)
    return sentences
