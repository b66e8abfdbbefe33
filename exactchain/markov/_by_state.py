"""Answers for every state of a chain, which become sympy values only when they are read."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

from exactchain.algebra.values._values import Value

_UNREAD = object()


class ValuesByState(dict[str, Any]):
    """A dict whose values are made when they are first read.

    A mere mapping would not do: pandas takes one for the list of its keys, and so would fill a
    column with the states' names. Every method of dict that hands out a value is overridden.
    """

    _positions: Mapping[str, int]
    _value_at: Callable[[int], Value | None]

    @classmethod
    def unread(cls, positions: Mapping[str, int], value_at: Callable[[int], Value | None]) -> Self:
        """``value_at`` takes a state's position. It only converts, since the solving is done."""
        values = cls(dict.fromkeys(positions, _UNREAD))
        values._positions, values._value_at = positions, value_at
        return values

    def __getitem__(self, state: str) -> Any:
        value = super().__getitem__(state)
        if value is _UNREAD:
            value = self[state] = self._value_at(self._positions[state])
        return value

    def __iter__(self) -> Iterator[str]:
        # A subclass with its own __iter__ is copied through __getitem__ by dict(), ** and update.
        return super().__iter__()

    def __eq__(self, other: object) -> bool:
        return self.copy() == other

    def __ne__(self, other: object) -> bool:
        return self.copy() != other

    def __repr__(self) -> str:
        return repr(self.copy())

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.copy(),)

    def copy(self) -> dict[str, Any]:
        return dict(self)

    def get(self, state: str, default: Any = None, /) -> Any:
        self._read(state)
        return super().get(state, default)

    def setdefault(self, state: str, default: Any = None, /) -> Any:
        self._read(state)
        return super().setdefault(state, default)

    def pop(self, state: str, /, *default: Any) -> Any:
        self._read(state)
        return super().pop(state, *default)

    def popitem(self) -> tuple[str, Any]:
        if self:
            self._read(next(reversed(self)))
        return super().popitem()

    def values(self) -> Any:
        self._read(*self)
        return super().values()

    def items(self) -> Any:
        self._read(*self)
        return super().items()

    def _read(self, *states: str) -> None:
        for state in states:
            if state in self:
                self.__getitem__(state)
