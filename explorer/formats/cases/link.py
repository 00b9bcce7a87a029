"""Share links: the app's addresses, whose parameters hold a sample's name or a whole compressed case."""

import base64
import re
import zlib
from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.cases.json_text import case_line, read_case_json
from explorer.formats.samples import load_sample

MAX_TOKEN_LENGTH = 8000  # Proxies often stop at 8 KB.
MAX_UNPACKED_BYTES = 4 * 2**20
OVERSIZED = "left-out"  # Stands in an address for a case that is too big for it.
PACKED_START = "eJ"  # zlib's header, in base64.


def pack_case(case: Case) -> str | None:
    """Return the case's token, or None if it is too big for a link."""
    data = case_line(case).encode()
    if len(data) > MAX_UNPACKED_BYTES:
        return None
    token = base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")
    return token if len(token) <= MAX_TOKEN_LENGTH else None


def read_link(text: str) -> Iterator[Mapping[str, object] | Case | InvalidCase]:
    """Yield the case of a page's address, or the two of the Compare page's."""
    # A chat may have put the address in brackets, or a full stop after it.
    query = re.split(r"[^\w%&=+-]", text.rpartition("?")[2])[0]
    asked = dict(parse_qsl(query, keep_blank_values=True))
    if "case" in asked:
        yield from _unpacked(asked["case"])
    elif "sample" in asked:
        yield load_sample(asked["sample"])
    else:
        for token in (asked[side] for side in "ab" if side in asked):
            yield from (
                _unpacked(token) if token == OVERSIZED or token.startswith(PACKED_START) else [load_sample(token)]
            )


def _unpacked(token: str) -> Iterator[Mapping[str, object] | InvalidCase]:
    if token == OVERSIZED:
        raise CaseError("link", "the case was too big for this address; ask for its file, which the Share tab saves")
    if len(token) > MAX_TOKEN_LENGTH:
        raise CaseError("link", f"{len(token):,} characters exceed the limit of {MAX_TOKEN_LENGTH:,}")
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(token + "=="), MAX_UNPACKED_BYTES + 1)
        if len(data) <= MAX_UNPACKED_BYTES and inflater.eof:
            return read_case_json(data.decode())
    except (ValueError, zlib.error):
        data = b""
    if len(data) > MAX_UNPACKED_BYTES:
        raise CaseError("link", f"unpacked, the case exceeds the limit of {MAX_UNPACKED_BYTES // 2**20} MiB")
    raise CaseError("link", "the link is damaged or cut short; copy it again, whole")
