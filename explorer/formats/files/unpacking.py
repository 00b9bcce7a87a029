"""From a file's bytes to its text."""

import gzip
import io
import zlib
from collections.abc import Iterator

import chardet

from explorer.core.errors import CaseError
from explorer.core.words import byte_size

MAX_FILE_BYTES = 256 * 2**20
GZIP_MAGIC = b"\x1f\x8b"
# With a Western code page among these, a GB 18030 file with only a few Chinese characters is taken for one.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030")
_PIECE_BYTES = 2**20


class FileTooLargeError(CaseError):
    def __init__(self) -> None:
        super().__init__("", f"the file exceeds the limit of {byte_size(MAX_FILE_BYTES)}")


def text_of(data: bytes) -> str:
    """Return the text of a file, gzipped or not."""
    if len(data) > MAX_FILE_BYTES:
        raise FileTooLargeError
    if data.startswith(GZIP_MAGIC):
        data = b"".join(gunzipped(data))
    return decoded(data)


def decoded(data: bytes) -> str:
    """Return the bytes as text. What their encoding cannot spell, such as half of a character, becomes U+FFFD."""
    found = chardet.detect(data, include_encodings=ENCODINGS, no_match_encoding=None)
    return data.decode(found["encoding"] or "utf-8", errors="replace")


def gunzipped(data: bytes) -> Iterator[bytes]:
    """Yield what a gzip holds, piece by piece. Its stated size is no guide: it wraps at 4 GiB, and is lost in a cut."""
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while piece := stream.read(_PIECE_BYTES):
                if stream.tell() > MAX_FILE_BYTES:
                    raise FileTooLargeError
                yield piece
    except (OSError, EOFError, zlib.error) as error:
        raise CaseError("", f"the gzip file is damaged or cut short ({error})") from None
