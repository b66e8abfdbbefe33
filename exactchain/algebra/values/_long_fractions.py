"""Many long fractions over one denominator, put in lowest terms only as they are read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import sympy
from flint import fmpq, fmpz

from exactchain._progress import tracked
from exactchain.algebra.values._field import Field, Row, Scalar

_BATCH = 64


class LongFractions(Sequence[Scalar]):
    """A vector of rationals: ``numerators / denominator`` at some places, else as in ``others``.

    FLINT makes no rational without a greatest common divisor, which for thousands of answers
    takes as long as finding them. Indexing pays that price, once for each entry. ``mean`` does not.
    """

    def __init__(
        self, numerators: Mapping[int, fmpz], denominator: fmpz, others: Sequence[Scalar]
    ) -> None:
        self._numerators = dict(numerators)
        """Those that have not been made into entries."""
        self._denominator = denominator
        self._entries = list(others)
        self._common_factors: dict[int, fmpz] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, i: Any) -> Scalar:
        if isinstance(i, slice):
            return [self[j] for j in range(len(self))[i]]
        if (i := range(len(self))[i]) in self._numerators:
            self._entries[i] = fmpq(self._numerators[i], self._denominator)
            del self._numerators[i]
        return self._entries[i]

    def __iter__(self) -> Iterator[Scalar]:
        return map(self.__getitem__, tracked(range(len(self)), "Reducing", len(self)))

    def placed(self, places: Sequence[int], others: Sequence[Scalar]) -> "LongFractions":
        """The longer vector ``others``, with these entries at ``places``."""
        entries = list(others)
        for place, entry in zip(places, self._entries, strict=True):
            entries[place] = entry
        numerators = {places[i]: x for i, x in self._numerators.items()}
        return LongFractions(numerators, self._denominator, entries)

    def mean(self, weights: Row) -> sympy.Rational:
        """The sum of ``weights[i]`` times entry i, in lowest terms."""
        field = Field()
        waiting = {i: weight for i, weight in weights.items() if i in self._numerators}
        if len(weights) == 1 and list(waiting.values()) == [1]:
            return self._in_lowest_terms(*waiting)
        made = {i: weight for i, weight in weights.items() if i not in waiting}
        above = field.sum(weight * self._numerators[i] for i, weight in waiting.items())
        return field.value(above / self._denominator + field.dot(made, self._entries))

    def _in_lowest_terms(self, i: int) -> sympy.Rational:
        above, below = self._numerators[i], self._denominator
        common = above.gcd(self._common_factor(i // _BATCH))
        return sympy.Rational.from_coprime_ints(int(above // common), int(below // common))

    def _common_factor(self, batch: int) -> fmpz:
        """What the denominator shares with the product of some numerators. It is mostly short."""
        if batch not in self._common_factors:
            product = fmpz(1)
            for i in range(batch * _BATCH, (batch + 1) * _BATCH):
                product = product * self._numerators.get(i, 1) % self._denominator
            self._common_factors[batch] = product.gcd(self._denominator)
        return self._common_factors[batch]
