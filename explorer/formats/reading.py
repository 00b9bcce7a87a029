"""From bytes or text to cases, whatever the format."""

import gzip
import io
import zlib
from typing import IO

from charset_normalizer import from_bytes

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.core.validation import parse_case
from explorer.core.words import byte_size
from explorer.formats.log_prefix import as_printed
from explorer.formats.table import FORMATS, Format

MAX_FILE_BYTES = 256 * 2**20
FORMATS_FOLLOW = " These formats are read:"
GZIP_MAGIC = b"\x1f\x8b"
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def read_stream(stream: IO[bytes]) -> list[Case | InvalidCase]:
    """Return the cases in a file, gzipped or not. There is always at least one, if only an invalid one."""
    try:
        return read_text(text_of(stream.read(MAX_FILE_BYTES + 1)))
    except CaseError as error:
        return [InvalidCase((error,))]


def read_text(text: str) -> list[Case | InvalidCase]:
    """Return the cases in a text. There is always at least one, if only an invalid one."""
    try:
        return read_as(recognise(text), text)
    except CaseError as error:
        return [InvalidCase((error,))]


def read_as(text_format: Format, text: str) -> list[Case | InvalidCase]:
    """Return the cases in a text of a known format."""
    cases: list[Case | InvalidCase] = []
    try:
        for document in text_format.reader(_with_plain_newlines(text)):
            cases.append(document if isinstance(document, InvalidCase) else parse_case(document))
        if not cases:
            raise CaseError("", f"read as {text_format.title!r}, the text holds no case")
    except CaseError as error:
        cases.append(InvalidCase((error,)))
    return cases


def format_of(text: str) -> Format | None:
    text = as_printed(_with_plain_newlines(text))
    return next((text_format for text_format in FORMATS if text_format.recognises(text)), None)


def recognise(text: str) -> Format:
    """Return the text's format, or raise the list of those that are read."""
    if text_format := format_of(text):
        return text_format
    formats = "".join(f"\n- {each.title}: {each.how_to_get}" for each in FORMATS)
    cause = "the text is not recognised" if text.strip() else "the text is empty"
    raise CaseError("", f"{cause}.{FORMATS_FOLLOW}{formats}")


def text_of(data: bytes) -> str:
    """Return the text of a file, gzipped or not."""
    if data.startswith(GZIP_MAGIC):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise CaseError("", f"the gzip file is damaged or cut short ({error})") from None
    if len(data) > MAX_FILE_BYTES:
        raise CaseError("", f"the file is past the limit of {byte_size(MAX_FILE_BYTES)}")
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    if not readings:
        raise CaseError("", "the file is not text")
    # The library's own ranking takes English with one "−" for a Windows code page.
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8"))


def _with_plain_newlines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
