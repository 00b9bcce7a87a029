"""Writing an HTML page to a file without losing what was there."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<!doctype html|<html|\Z)", re.IGNORECASE)


def check_page_path(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse to write over an input, or over any file but an HTML page. `-o *.json` names one by mistake."""
    with _as_bad_output():
        if not output.is_file():
            return
        if any(each.exists() and output.samefile(each) for each in inputs):
            raise OSError(0, "it is also an input; choose another name")
        with output.open("rb") as existing:
            if not _HTML_START.match(existing.read(1024)):
                raise OSError(0, "it exists and is not an HTML page; choose another name, or delete it")


def write_page(output: Path, page: str) -> None:
    """Replace the file in one step, so that a failed write leaves the old one whole."""
    with _as_bad_output():
        if output.exists() and not output.is_file():
            output.write_text(page, encoding="utf-8")  # A pipe or device, such as /dev/stdout.
            return
        target = output.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
        try:
            draft.write_text(page, encoding="utf-8")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _as_bad_output() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise typer.BadParameter(f"cannot write the file: {error.strerror}", param_hint="--output") from None
