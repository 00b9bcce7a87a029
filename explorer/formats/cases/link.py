"""Share links: a case, compressed into the `case` parameter of a page's address."""

import base64
import re
import zlib
from collections.abc import Iterator, Mapping

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.cases.json_text import case_line, read_case_json

MAX_TOKEN_LENGTH = 8000  # Proxies often stop at 8 KB.
MAX_UNPACKED_BYTES = 4 * 2**20


def pack_case(case: Case) -> str | None:
    """Return the case's token, or None if it is too big for a link."""
    data = case_line(case).encode()
    if len(data) > MAX_UNPACKED_BYTES:
        return None
    token = base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")
    return token if len(token) <= MAX_TOKEN_LENGTH else None


def read_link(text: str) -> Iterator[Mapping[str, object] | InvalidCase]:
    token = re.split(r"[&#]", re.split(r"[?&]case=", text.strip())[-1])[0]
    if len(token) > MAX_TOKEN_LENGTH:
        raise CaseError("link", f"{len(token):,} characters are past the limit of {MAX_TOKEN_LENGTH:,}")
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(token + "=="), MAX_UNPACKED_BYTES + 1)
        if len(data) <= MAX_UNPACKED_BYTES and inflater.eof:
            return read_case_json(data.decode())
    except (ValueError, zlib.error):
        data = b""
    if len(data) > MAX_UNPACKED_BYTES:
        raise CaseError("link", f"unpacked, the case is past the limit of {MAX_UNPACKED_BYTES // 2**20} MiB")
    raise CaseError("link", "the link is damaged or cut short; copy it again, whole")
