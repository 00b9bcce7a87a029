"""From a file's bytes to its text."""

import gzip
import io
import zlib
from collections.abc import Iterator

from charset_normalizer import from_bytes

from explorer.core.errors import CaseError
from explorer.core.words import byte_size

MAX_FILE_BYTES = 256 * 2**20
GZIP_MAGIC = b"\x1f\x8b"
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_PIECE_BYTES = 2**20


class FileTooLargeError(CaseError):
    def __init__(self) -> None:
        super().__init__("", f"the file is past the limit of {byte_size(MAX_FILE_BYTES)}")


def text_of(data: bytes) -> str:
    """Return the text of a file, gzipped or not."""
    if len(data) > MAX_FILE_BYTES:
        raise FileTooLargeError
    if data.startswith(GZIP_MAGIC):
        data = b"".join(gunzipped(data))
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    if not readings:
        raise CaseError("", "the file is not text")
    # The library's own ranking can take English with one "−" for a Windows code page.
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8"))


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
