"""Output that outlasts any encoding, a full disk and a closed pipe."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from typer.core import TyperGroup

EXIT_UNWRITTEN = 2
EXIT_CLOSED_PIPE = 141  # As a shell reports a program that SIGPIPE ended.
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_SPELT_IN_ASCII = {"−": "-", "–": "-", "—": "-", "·": "|", "×": "x", "…": "...", "µ": "u", "’": "'", "→": "->"}
_SPELT_IN_ASCII |= {"≤": "<=", "≥": ">=", "≠": "!=", "÷": "/"}
_ERROR_HANDLER = "cann-explorer"


class GuardedVerbs(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        codecs.register_error(_ERROR_HANDLER, _respelt)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors=_ERROR_HANDLER)
        with _written_whole():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _written_whole():
            return super().invoke(ctx)


def _respelt(error: UnicodeError) -> tuple[str, int]:
    """Spell our own signs in ASCII, and any other character that the encoding lacks as an escape."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_SPELT_IN_ASCII.get(each) or ascii(each)[1:-1] for each in missing), error.end


@contextmanager
def _written_whole() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        sys.exit(EXIT_CLOSED_PIPE)
    except OSError as error:
        if error.errno not in _WRITE_ERRORS:
            raise
        with suppress(OSError):
            print(f"The output could not be written: {error.strerror}", file=sys.stderr, flush=True)
        _drop_output()
        sys.exit(EXIT_UNWRITTEN)


def _drop_output() -> None:
    """Python flushes both streams as it ends, and would fail again."""
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
