"""How long work tells a listener where it stands. The library itself prints nothing."""

import math
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from exactchain._errors import InputWarning
from exactchain._time_limit import seconds_left

_SLOW_SECONDS = 60
_SECONDS_SAMPLED = 2

Item = TypeVar("Item")
Listener = Callable[[str, int, int | None], None]
"""Called with what is being done, the steps done, and the steps in all where that is known."""

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(
    items: Iterable[Item], activity: str, total: int | None = None, way_out: str = ""
) -> Iterator[Item]:
    """``items``, with each one reported as a step of ``activity``.

    Give ``way_out`` where the steps cost about the same. The first few then predict the time
    of the rest, and the user is warned if that is long.
    """
    listener, began = _listener.get(), 0.0
    for done, item in enumerate(items):
        if listener:
            listener(activity, done, total)
        if not done:
            began = time.monotonic()  # Making the first item may include preparing for them all.
        if way_out and total and done and (spent := time.monotonic() - began) > _SECONDS_SAMPLED:
            warn_if_slow(spent * total / done, activity, way_out)
            way_out = ""
        yield item


def warn_if_slow(seconds: float, activity: str, way_out: str) -> None:
    """Warn of work that is predicted to take over a minute, unless a time limit is nearer."""
    if min(seconds, seconds_left()) > _SLOW_SECONDS:
        message = f"{activity} may take {_duration(seconds)}; {way_out}, or set `time_limit=`"
        warnings.warn(message[0].lower() + message[1:], InputWarning, stacklevel=2)


def _duration(seconds: float) -> str:
    if seconds < 2 * 3600:
        return f"about {math.ceil(seconds / 60)} minutes"
    return f"about {round(seconds / 3600)} hours" if seconds < 48 * 3600 else "days"
