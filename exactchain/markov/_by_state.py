"""Answers for every state of a chain, which become sympy values only when they are read."""

from collections.abc import Callable, Iterator, Mapping
from itertools import repeat
from typing import Any, Self

from exactchain.algebra.values._values import Value


class _Unread(tuple[Callable[[int], Value | None], int]):
    """What makes a value, and the position of its state.

    It compares as that value, since ``OrderedDict`` and ``defaultdict`` look straight into a dict
    that they are compared with.
    """

    __slots__ = ()

    def made(self) -> Value | None:
        value_at, position = self
        return value_at(position)

    def __eq__(self, other: object) -> bool:
        return bool(self.made() == other)


class ValuesByState(dict[str, Any]):
    """A dict whose values are made when they are first read.

    A mere mapping would not do: pandas takes one for the list of its keys, and so would fill a
    column with the states' names. Every method of dict that hands out a value is overridden.
    """

    @classmethod
    def unread(cls, positions: Mapping[str, int], value_at: Callable[[int], Value | None]) -> Self:
        """``value_at`` takes a state's position. It only converts, since the solving is done."""
        values = cls(positions)
        unread = map(_Unread, zip(repeat(value_at), positions.values()))
        values.update(zip(positions, unread, strict=True))
        return values

    def __getitem__(self, state: str) -> Any:
        value = super().__getitem__(state)
        if isinstance(value, _Unread):
            value = self[state] = value.made()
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
