"""Plain text on a page. Streamlit's own text elements parse Markdown, which would show `s0*s1*s2` as s0s1s2."""

import re
from collections.abc import Mapping
from html import escape

import streamlit as st

from explorer.documents.text_html import text_html, with_terms


def literal(text: str) -> str:
    """Return text for a widget's label, which is Markdown. Screen readers get the backslashes, so few are added."""
    return re.sub(r"[\\`*\[\]<>~$#&]|\b_|_\b|:(?=\w)|(?<=\d)\.(?= )", r"\\\g<0>", text)


def show_text(text: str) -> None:
    st.html(text_html(text))


def show_caption(text: str) -> None:
    """Show how to read or use a picture."""
    st.html(text_html(text, "caption"))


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
