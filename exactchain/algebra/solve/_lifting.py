"""Large rational systems by float solves with exact residuals (after Wan 2006).

With its rows scaled to integers the system is M x = c. This is long division in base 2^k: a float
solve guesses the next digit of every unknown, and the remainder is kept exactly. With enough
digits, continued fractions give the exact answers; with fewer, the remainder bounds the error.
Either way a last check in exact arithmetic stands between the floats and the result.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, islice, repeat
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq, fmpz, fmpz_poly
from numpy.typing import NDArray
from scipy.sparse import csr_array

from exactchain._progress import tracked
from exactchain.algebra.solve._denominators import MARGIN, Lattice, denominator_near
from exactchain.algebra.solve._floats import FloatSolver, float_solvers
from exactchain.algebra.values._field import ANSWER_DIGITS, Field, Row, cleared_rows
from exactchain.algebra.values._long_fractions import LongFractions

_NARROW_BITS = 54
"""Rows that sum to less keep every remainder within 64 bits."""
_WIDEST_DIGIT = 48
_NARROWEST_DIGIT = 4
_SLACK = 6
"""Bits of the last digit that may be wrong."""
_LONG_BITS = 4_000
"""From here on, a lattice and a shared reduction to lowest terms save more than they cost."""
_ATTEMPT_STATES = 200
"""With so many states, an attempt to finish costs as much as all the digits before it."""
_LEAST_GAP = 0.1
"""The share by which the digits grow, at least, between two attempts."""


class Lifting:
    """A solver of ``x = b + A x`` by iterative refinement and rational reconstruction."""

    def __init__(self, rows: Sequence[Row]) -> None:
        matrix, scales = cleared_rows(Field(), rows)
        self._columns = [list(line) for line in matrix]
        self._entries = [list(map(int, line.values())) for line in matrix]
        self._scales = scales
        self._diagonal = [int(line[i]) for i, line in enumerate(matrix)]
        self._determinant_bits = math.ceil(sum(map(math.log2, self._diagonal)))
        self._denominator = fmpz(1)
        """The denominator of the answers so far, which the next answers are likely to share."""
        self._dividers: dict[bool, _Divider] = {}

    def solve(self, constants: Sequence[fmpq], bits: int | None = None) -> Sequence[fmpq] | None:
        """The exact solution, or one within a relative 2^-bits. None where floats cannot cope."""
        numerators, denominator = Field().over_one_denominator(constants)
        right = [int(x * scale) for x, scale in zip(numerators, self._scales, strict=True)]
        length = max(x.bit_length() for x in right) + self._determinant_bits
        if bits is None:
            ANSWER_DIGITS.check(int(len(right) * length * math.log10(2)))
        for divider in self._each_divider(bits is not None):
            enough = length + self._determinant_bits + (bits or 0) + 8 * MARGIN
            lattice = Lattice(min(len(right), 3 + len(right) // 1_000, 8))
            for approximations, places in divider.expansions(right, enough, bits is None):
                if bits is None:
                    found = self._reconstructed(right, approximations, places, lattice)
                else:
                    found = self._certified(right, approximations, places, divider.growth, bits)
                if found:
                    self._dividers[bits is not None] = divider
                    return _fractions(found[0], found[1] * denominator)
        return None

    def _each_divider(self, solves_are_few: bool) -> Iterator["_Divider"]:
        if solves_are_few in self._dividers:
            yield self._dividers[solves_are_few]
        pairs = zip(self._entries, self._diagonal, strict=True)
        try:
            unit = self._sparse([x / pivot for line, pivot in pairs for x in line], float)
        except OverflowError:
            return
        for solver in float_solvers(unit, solves_are_few):
            with np.errstate(all="ignore"):
                trial = np.random.default_rng(0).uniform(-1, 1, len(self._diagonal))
                error = np.abs(solver(unit @ trial) - trial).max()
                growth = solver(np.ones_like(trial))
            if (
                error < 2.0 ** -(_NARROWEST_DIGIT + 2)
                and 0.5 < growth.min() <= growth.max() < 2**50
            ):
                width = (int(-math.log2(max(error, 2.0**-60))) - 2) // 4 * 4
                yield _Divider(self, solver, min(width, _WIDEST_DIGIT), growth)

    def _sparse(self, entries: Sequence[float], kind: type) -> "csr_array[Any, Any]":
        columns = np.fromiter(chain.from_iterable(self._columns), np.int32)
        ends = np.cumsum([0, *map(len, self._columns)], dtype=np.int32)
        return csr_array((np.array(entries, kind), columns, ends), shape=(len(self._columns),) * 2)

    def _product(self, vector: Sequence[Any]) -> Iterator[Any]:
        for columns, entries in zip(self._columns, self._entries, strict=True):
            yield sum(map(mul, entries, map(vector.__getitem__, columns)))

    def _reconstructed(
        self, right: Sequence[int], approximations: Iterator[fmpz], places: int, lattice: Lattice
    ) -> tuple[list[fmpz], fmpz] | None:
        """The exact solution as numerators and one denominator, if the digits suffice."""
        denominator = self._denominator
        if denominator.bit_length() < _LONG_BITS < places:
            sample = list(islice(approximations, lattice.count))
            if not (guess := lattice.denominator_near(sample, places)):
                return None
            denominator, approximations = guess, chain(sample, approximations)
        fractions = []
        for x in approximations:
            error_bits = denominator.bit_length() + _SLACK + 1
            # Most unknowns add little to the denominator, and half of their digits show that.
            for used in sorted({min(error_bits + 4 * MARGIN, places), places}):
                scaled = (x >> (places - used)) * denominator
                if factor := denominator_near(scaled, used, error_bits):
                    break
            else:
                return None
            denominator *= factor
            fractions.append((((scaled * factor >> (used - 1)) + 1) >> 1, denominator))
        numerators = [above * (denominator // below) for above, below in fractions]
        if any(x != c * denominator for x, c in zip(self._product(numerators), right, strict=True)):
            return None
        self._denominator = denominator
        return numerators, denominator

    def _certified(
        self,
        right: Sequence[int],
        approximations: Iterator[fmpz],
        places: int,
        growth: NDArray[np.float64],
        bits: int,
    ) -> tuple[list[fmpz], fmpz] | None:
        """The approximation as numerators and one denominator, if it is proved to ``bits`` bits.

        The inverse of M has no negative entry, so if M v ≥ |remainder| then v ≥ |error|.
        """
        numerators = []
        for x in approximations:
            if x.bit_length() <= bits + _SLACK:
                return None
            numerators.append(int(x))
        bound = [int(x * 2**20) for x in growth]
        image = list(self._product(bound))
        if min(image) <= 0:
            return None
        rests = (
            abs((c << places) - x) for c, x in zip(right, self._product(numerators), strict=True)
        )
        stretch = max(map(fmpq, rests, image)) * 2 ** (bits + 1)
        if any(v * stretch > x for v, x in zip(bound, numerators, strict=True)):
            return None
        return list(map(fmpz, numerators)), fmpz(1) << places


class _Divider:
    """Long division by M, ``width`` bits at a step.

    ``growth`` is the solution for M's own diagonal. The rows are doubled until the diagonal
    outweighs it, so that bringing down a digit of c adds less than a digit to the quotient.
    """

    def __init__(
        self, system: Lifting, solver: FloatSolver, width: int, growth: NDArray[np.float64]
    ) -> None:
        self.growth = growth
        self._system, self._solver, self._width = system, solver, width
        least = int(growth.max()).bit_length() + 1
        self._shifts = [max(least - pivot.bit_length(), 0) for pivot in system._diagonal]
        lines = list(zip(system._entries, system._diagonal, self._shifts, strict=True))
        narrow = all(sum(map(abs, line)) << shift < 2**_NARROW_BITS for line, _, shift in lines)
        self._diagonal = np.array([x << s for _, x, s in lines], np.int64 if narrow else object)
        self._matrix = None
        if narrow:
            self._matrix = system._sparse([x << s for line, _, s in lines for x in line], np.int64)

    def expansions(
        self, right: Sequence[int], enough: int, is_exact: bool
    ) -> Iterator[tuple[Iterator[fmpz], int]]:
        """Ever closer ``x · 2^places``, each with its ``places``, until the floats lose track."""
        width = self._width
        leading = _digits([c << shift for c, shift in zip(right, self._shifts, strict=True)], width)
        steps = len(leading) + enough // width
        remainder = np.zeros_like(self._diagonal)
        brought_down = chain(leading, repeat(remainder))
        quotient: list[NDArray[np.int64]] = []
        attempt = len(leading) + 2 * MARGIN // width + 1
        for step in tracked(range(1, steps + 1), "Finding digits", steps if is_exact else None):
            digit = next(brought_down).astype(remainder.dtype, copy=False)
            with np.errstate(all="ignore"):
                target = remainder / self._diagonal * 2.0**width + digit / self._diagonal
                guess = np.rint(self._solver(target.astype(float, copy=False)))
            if not np.abs(guess).max() < 2.0 ** (width + _SLACK - 1):
                return
            quotient.append(guess.astype(np.int64))
            remainder = (remainder << width) + digit - self._times(quotient[-1])
            if step in (attempt, steps):
                places = (step - len(leading)) * width
                # A lattice goes on from where it stopped, so long attempts can be frequent.
                gap = 0 if places > _LONG_BITS else min(_ATTEMPT_STATES / len(right), 1)
                attempt += math.ceil(attempt * max(gap, _LEAST_GAP))
                yield _assembled(quotient, width), places

    def _times(self, vector: NDArray[np.int64]) -> NDArray[Any]:
        if self._matrix is not None:
            # This may wrap around, which does no harm: the remainder itself is small.
            return np.asarray(self._matrix @ vector)
        products = zip(self._system._product(vector.tolist()), self._shifts, strict=True)
        return np.array([x << shift for x, shift in products], object)


def _fractions(numerators: list[fmpz], denominator: fmpz) -> Sequence[fmpq]:
    if denominator.bit_length() < _LONG_BITS:
        return [fmpq(x, denominator) for x in numerators]
    return LongFractions(dict(enumerate(numerators)), denominator, [None] * len(numerators))


def _digits(numbers: Sequence[int], width: int) -> NDArray[np.int64]:
    """A column of signed digits for each number, the most significant first."""
    length = max(number.bit_length() for number in numbers) // width + 1
    weights = 1 << np.arange(width, dtype=np.int64)
    digits = np.empty((length, len(numbers)), np.int64)
    for column, number in enumerate(numbers):
        octets = np.frombuffer(abs(number).to_bytes(length * width // 8 + 1, "little"), np.uint8)
        bits = np.unpackbits(octets, count=length * width, bitorder="little")
        digits[::-1, column] = bits.reshape(length, width) @ (-weights if number < 0 else weights)
    return digits


def _assembled(quotient: Sequence[NDArray[np.int64]], width: int) -> Iterator[fmpz]:
    """The number in each column. Most attempts end at the first, so that one is gathered alone."""
    yield fmpz_poly([int(digit[0]) for digit in reversed(quotient)])(fmpz(1) << width)
    # Digits overlap, but those a few places apart do not, and can be laid side by side as bytes.
    apart = 2 * math.ceil(32 / width)
    lift = 1 << (width + _SLACK)
    lifted = fmpz_poly([lift] * len(quotient))(fmpz(1) << width)
    for start in range(1, len(quotient[0]), 256):
        digits = np.array([digit[start : start + 256] for digit in reversed(quotient)]).T + lift
        layers = []
        for offset in range(apart):
            layer = np.ascontiguousarray(digits[:, offset::apart], "<u8")
            octets = np.zeros((*layer.shape, apart * width // 8), np.uint8)
            octets[..., :8] = layer.view(np.uint8).reshape(*layer.shape, 8)
            layers.append(octets)
        for column in zip(*layers, strict=True):
            parts = (
                int.from_bytes(x.tobytes(), "little") << k * width for k, x in enumerate(column)
            )
            yield sum(parts) - lifted
