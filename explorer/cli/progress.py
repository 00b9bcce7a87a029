"""A bar on stderr for work that takes long, if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from explorer.core.words import shortened
from explorer.formats.files.opened import Entry, Opened
from explorer.formats.progress import step, watching

if TYPE_CHECKING:
    from rich.progress import Progress


@contextmanager
def shown_progress() -> Iterator[Callable[[], None]]:
    """Give a function that takes the bar away until there is news, so that something else can be printed."""
    with ExitStack() as drawn:

        def show(subject: str, share: float) -> None:
            if not (bar := _bar()).live.is_started:
                drawn.enter_context(bar)
            name = "".join(filter(str.isprintable, subject.rpartition("/")[2]))
            bar.update(bar.task_ids[0], description=shortened(name, 60), completed=share, refresh=True)

        with watching(show if sys.stderr and sys.stderr.isatty() else lambda subject, share: None):
            yield drawn.close


def each_entry(opened: Opened) -> Iterator[tuple[int, Entry]]:
    """Yield what `read_all` does, with no bar in the way of the caller's output on a terminal."""
    with shown_progress() as hide:
        for position, entry in opened.read_all():
            if sys.stdout and sys.stdout.isatty():
                hide()
                yield position, entry
            else:
                with step(f"case {position + 1:,} of {len(opened.entries):,}", position, len(opened.entries)):
                    yield position, entry


@cache
def _bar() -> "Progress":
    from rich.console import Console  # It takes a tenth of a short run.
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar
