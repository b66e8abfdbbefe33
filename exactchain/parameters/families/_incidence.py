"""Which grammars parse which sentences, as a sparse matrix."""

import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactchain.languages._sentences import Sentence, shortlex

Integers = NDArray[np.int64]
Matrix = Any
"""A ``csr_array`` of scipy, which a small family never loads."""


class Incidence:
    """Sentences that the same grammars parse are of one *kind*, which is all that a learner
    observes. ``parsers`` has a row for each kind and a column for each grammar, and ``sizes`` the
    number of sentences of each kind.
    """

    def __init__(self, languages: Sequence[frozenset[Sentence]]) -> None:
        from scipy.sparse import csr_array

        distinct = {language: row for row, language in enumerate(dict.fromkeys(languages))}
        sentences = sorted(frozenset().union(*distinct), key=shortlex)
        column = {sentence: position for position, sentence in enumerate(sentences)}
        members = np.fromiter(map(column.__getitem__, itertools.chain(*distinct)), np.int64)
        ends = np.cumsum([0, *map(len, distinct)])
        by_language = csr_array((np.ones_like(members), members, ends))
        by_sentence = by_language[[distinct[language] for language in languages]].T.tocsr()
        kinds, self.parsers = distinct_rows(by_sentence)
        self.kinds: dict[Sentence, int] = dict(zip(sentences, kinds.tolist(), strict=True))
        self.sizes: Integers = np.bincount(kinds)

    @cached_property
    def parsed(self) -> Matrix:
        """The transpose of ``parsers``: a row for each grammar."""
        return self.parsers.T.tocsr()


def distinct_rows(matrix: Matrix) -> tuple[Integers, Matrix]:
    """The distinct rows of a matrix of ones and zeros, after the number of each row among them."""
    matrix.sort_indices()
    columns, ends = matrix.indices.tobytes(), (matrix.indptr * matrix.indices.itemsize).tolist()
    seen: dict[bytes, int] = {}
    numbers = [seen.setdefault(columns[a:b], len(seen)) for a, b in itertools.pairwise(ends)]
    return np.array(numbers), matrix[np.unique(numbers, return_index=True)[1]]
