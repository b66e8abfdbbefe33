"""Tables of sentences with their meanings."""

from exactchain._errors import InputError, located, quoted, warn_at
from exactchain.formats._files import PathLike, rereadable
from exactchain.formats.tables._tables import read_rows
from exactchain.languages._sentences import Sentence, as_sentence
from exactchain.languages.meanings._meaning_grammar import as_meaning

_COLUMNS = ["sentence", "meaning"]


def load_pairs(source: PathLike, *, encoding: str = "utf-8") -> list[tuple[Sentence, str]]:
    """Read sentences with their meanings, one pair a line, with a tab between the two.

    A CSV file or a workbook will do too. Under a header that names the columns ``sentence`` and
    ``meaning``, they may come in any order and among others.

    Parameters
    ----------
    source : path
        A file, or ``-`` for standard input.
    encoding : str, default "utf-8"
        The encoding of the file's text.

    Returns
    -------
    list of (tuple of str, str)

    Raises
    ------
    InputError
        If the file cannot be read, has no pair, or has a row that is not one.

    Warns
    -----
    InputWarning
        If a few of the meanings have brackets that do not balance.

    Examples
    --------
    >>> load_pairs("examples/postfix.tsv")[-1]
    (('+', '×', '3', '1', '4'), '3 1 × 4 +')
    """
    path = rereadable(source)
    pairs, unbalanced, header = [], [], None
    for row in read_rows(path, encoding=encoding):
        headings = [cell.casefold().removesuffix("s") for cell in row.cells]
        if set(_COLUMNS) <= set(headings):
            header = headings
            continue
        if header:
            named = dict(zip(header, row.cells, strict=False))
            cells = [named[column] for column in _COLUMNS if named.get(column)]
            cells += filter(None, row.cells[len(header) :])
        else:
            cells = list(filter(None, row.cells))
        # Formulas have commas and spaces, so in plain text nothing but a tab is a safe separator.
        unsafe = {" "} if header or path.suffix.lower() in (".csv", ".xlsx") else {" ", ",", ";"}
        with located(row.place):
            if row.source.separator in unsafe:
                raise InputError(
                    "there is no tab; put one tab between a sentence and its meaning, "
                    "or head the columns sentence and meaning"
                )
            if len(cells) < 2:
                typed = quoted(" ".join(row.cells).strip())
                raise InputError(f"a sentence or its meaning is missing in {typed}")
            if len(cells) > 2:
                raise InputError(
                    f"{len(cells)} cells, where a pair has 2; quote a cell that holds the "
                    "separator, and head two of several columns sentence and meaning"
                )
            pairs.append((as_sentence(cells[0]), as_meaning(cells[1])))
        if sum(map(cells[1].count, "([{⟨")) != sum(map(cells[1].count, ")]}⟩")):
            unbalanced.append(row.place)
    if not pairs:
        raise InputError("there is no sentence", str(source))
    if 0 < 2 * len(unbalanced) < len(pairs):  # If most are so, that is their notation.
        others = f", nor do those of {len(unbalanced) - 1:,} more" if unbalanced[1:] else ""
        warn_at(unbalanced[0], f"the brackets of this meaning do not balance{others}")
    return pairs
