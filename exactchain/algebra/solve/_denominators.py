"""The denominators of fractions, guessed from their leading binary digits.

One fraction with a denominator of n bits needs 2n digits, and Euclid's algorithm. For k fractions
that share it, (1 + 1/k) n digits of each are enough, and lattice reduction takes Euclid's place.
"""

from collections.abc import Sequence
from typing import Any

from flint import fmpz, fmpz_mat

MARGIN = 32
"""Bits by which a fraction must fit better than chance before it is put to the exact check."""

_LONG_BITS = 6_000
"""Below this, Python's integers are quicker than FLINT's."""
_BITS_IN_A_ROUND = 400
_GUARD_BITS = 64
_LOVASZ_CONSTANT = 0.75


def denominator_near(number: fmpz, places: int, error_bits: int) -> fmpz | None:
    """The denominator of the simple fraction near ``number / 2^places``, by Euclid's algorithm."""
    longest = (places - error_bits - MARGIN) // 2
    integer: Any = int if places < _LONG_BITS else fmpz
    previous, rest = integer(1) << places, integer(number) & ((integer(1) << places) - 1)
    earlier, denominator = integer(0), integer(1)
    while (length := denominator.bit_length()) <= longest:
        if rest.bit_length() <= length + error_bits:
            return fmpz(denominator)
        term, remainder = divmod(previous, rest)
        previous, rest = rest, remainder
        earlier, denominator = denominator, earlier + term * denominator
    return None


class Lattice:
    """The search for the common denominator of ``count`` fractions, as their digits come in.

    With X for the fractions times 2^places, the lattice holds the vectors (q, q X - 2^places n)
    for all integers q and n. The common denominator and the numerators give one that stays short
    however many places there are, while the others grow.
    """

    def __init__(self, count: int) -> None:
        self._start(count)

    def _start(self, count: int) -> None:
        self.count = count
        self._numbers = [fmpz(0)] * count
        self._places = 0
        self._basis = _substitution(self._numbers, 0)

    def denominator_near(self, numbers: Sequence[fmpz], places: int) -> fmpz | None:
        """The common denominator of fractions near ``numbers / 2^places``, if one stands out."""
        while self._places < places:
            width = min(_BITS_IN_A_ROUND, places - self._places)
            dropped = places - self._places - width
            self._extend([x >> dropped for x in numbers[: self.count]], width)
            _, *others = _lengths(self._basis)
            if max(others) - min(others) > 2 * _BITS_IN_A_ROUND:
                # One fraction follows simply from others. It tells nothing, and slows reduction.
                self._start(self.count - 1)
        first, *others = _lengths(self._basis)
        return abs(self._basis[0, 0]) if first + MARGIN < min(others) else None

    def _extend(self, numbers: list[fmpz], width: int) -> None:
        """Take in ``width`` more places. The leading bits of the basis show how to reduce it."""
        digits = [new - (old << width) for new, old in zip(numbers, self._numbers, strict=True)]
        dropped = max(min(_lengths(self._basis)) - _GUARD_BITS, 0)
        basis = self._basis * _substitution(digits, width)
        leading = fmpz_mat([[x >> dropped for x in row] for row in basis.tolist()])
        _, change = leading.lll(True, _LOVASZ_CONSTANT)
        self._basis, self._numbers = change * basis, numbers
        self._places += width


def _substitution(digits: Sequence[fmpz], width: int) -> fmpz_mat:
    """The matrix that takes (q, e) to (q, q digits + 2^width e)."""
    matrix = fmpz_mat(len(digits) + 1, len(digits) + 1)
    matrix[0, 0] = 1
    for j, digit in enumerate(digits, 1):
        matrix[0, j], matrix[j, j] = digit, 1 << width
    return matrix


def _lengths(basis: fmpz_mat) -> list[int]:
    return [max(x.bit_length() for x in row) for row in basis.tolist()]
