"""Plain text on a page. Streamlit's own text elements parse Markdown, which would show `s0*s1*s2` as s0s1s2."""

import re
from collections.abc import Mapping
from html import escape

import streamlit as st

from explorer.ui.glossary import GLOSSARY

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


def show_text(text: str) -> None:
    st.html(f'<div class="text">{with_terms(text)}</div>')


def show_caption(text: str) -> None:
    """Show how to read or use a picture."""
    st.html(f'<div class="text caption">{with_terms(text)}</div>')


def show_formula(text: str) -> None:
    """Show arithmetic with its numbers put in, in a fixed-width font."""
    st.html(f'<div class="text formula">{escape(text)}</div>')


def show_error(text: str) -> None:
    st.html(f'<div class="text problem" role="alert">{escape(text)}</div>')


def show_facts(facts: Mapping[str, object]) -> None:
    """Show a wrapping row of named values."""
    items = "".join(
        f"<div><dt>{with_terms(name)}</dt><dd>{escape(str(value))}</dd></div>" for name, value in facts.items()
    )
    st.html(f'<dl class="facts">{items}</dl>')
