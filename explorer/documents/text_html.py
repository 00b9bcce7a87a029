"""Plain text as HTML: escaped, with a tooltip on the glossary's terms."""

import re
from html import escape

from explorer.documents.glossary import GLOSSARY

_TERM = re.compile(rf"\b({'|'.join(map(re.escape, sorted(GLOSSARY, key=len, reverse=True)))})\b")


def with_terms(text: object) -> str:
    """Return the text as HTML, with a tooltip on the first use of each glossary term."""
    parts = _TERM.split(str(text))
    terms = parts[1::2]
    return "".join(
        f'<abbr title="{escape(GLOSSARY[part])}">{escape(part)}</abbr>'
        if position % 2 and terms.index(part) == position // 2
        else escape(part)
        for position, part in enumerate(parts)
    )


def text_html(text: str, style: str = "") -> str:
    return f'<div class="text {style}">{with_terms(text)}</div>'
