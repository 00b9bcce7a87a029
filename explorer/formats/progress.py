"""How far a long read has come. A watcher may raise, which stops the read."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from time import monotonic

QUIET_SECONDS, REFRESH_SECONDS = 0.5, 0.2
# Gets the name of the file that is being read, and the share of the work that is done.
Watcher = Callable[[str, float], None]
_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda name, share: None)


def watching(watcher: Watcher) -> AbstractContextManager[None]:
    """Tell the watcher, a few times a second, of this thread's reads. It hears nothing of quick ones."""
    due: float | None = None

    def now_and_then(name: str, share: float) -> None:
        nonlocal due
        due = due or monotonic() + QUIET_SECONDS
        if monotonic() >= due:
            watcher(name, share)
            due = monotonic() + REFRESH_SECONDS

    return _reporting_to(now_and_then)


def step(name: str, done: int = 0, count: int = 1) -> AbstractContextManager[None]:
    """Count what is read inside as the next of `count` files."""
    outer = _watcher.get()
    outer(name, done / count)
    return _reporting_to(lambda inner, share: outer(inner or name, (done + share) / count))


def advance(share: float) -> None:
    """Say how much of the present file has been read."""
    _watcher.get()("", share)


@contextmanager
def _reporting_to(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
