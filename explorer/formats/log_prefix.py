"""Dumps that were copied out of a log, with the logger's prefix on each line."""

import re

MAX_PREFIX_LENGTH = 400
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+[mK]")
_RANK = re.compile(r"rank[ =_]?(\d+)", re.IGNORECASE)
_VARYING = re.compile(r"(\s*\d+|\b(?:DEBUG|INFO|WARNING|WARN|ERROR)\b)")


def as_printed(text: str) -> str:
    """Return the text without a terminal's colour codes, and with a web page's fixed spaces as plain ones."""
    return (_COLOUR_CODE.sub("", text) if "\x1b" in text else text).replace("\N{NO-BREAK SPACE}", " ")


def unprefixed_lines(text: str, anchor: str) -> list[str]:
    r"""Return the lines, less whatever stands before `anchor` on the last line that has it.

    The prefix's numbers and level may change from line to line. Another rank's lines become blank, so that line numbers
    hold. The blanks after the prefix stay, since they cannot be told from indentation.

    >>> unprefixed_lines("[rank0] 9.9 Nodes:\n[rank1] 9.9 other\n[rank0] 10.0   x", "Nodes:")
    [' Nodes:', '', '   x']
    """
    lines = text.split("\n")
    find = re.compile(anchor).search
    prefix = next((line[: found.start()].rstrip() for line in reversed(lines) if (found := find(line))), "")
    # A comment sign or an open block belongs to the dump itself.
    if not prefix or len(prefix) > MAX_PREFIX_LENGTH or prefix.lstrip().startswith("#") or "{" in prefix:
        return lines
    parts = _VARYING.split(prefix)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = (r"[A-Z]+" if part.isalpha() else r"\s*+\d++" for part in parts[1::2])
    pattern, rank = re.compile("".join(parts)), _RANK.findall(prefix)

    def unprefixed(line: str) -> str:
        if not (found := pattern.match(line)):
            return line
        return line[found.end() :] if not rank or _RANK.findall(found[0]) == rank else ""

    return list(map(unprefixed, lines))
