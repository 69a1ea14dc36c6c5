"""A hook through which a long search says how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Callback = Callable[[int, int], None]

_callback: ContextVar[Callback | None] = ContextVar("lofsheet_progress", default=None)


@contextmanager
def reporting(callback: Callback) -> Iterator[None]:
    """Inside this block, searches call `callback(done, total)`, in the caller's thread, as chunks finish.

    Each search counts from the start again, and a search of one chunk does not report.
    """
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


def report(done: int, total: int) -> None:
    """Tell whoever is listening."""
    if callback := _callback.get():
        callback(done, total)
