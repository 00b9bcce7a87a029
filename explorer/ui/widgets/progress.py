"""A bar for reads that take long."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from explorer.core.words import shortened
from explorer.formats.progress import watching


@contextmanager
def shown_reading(verb: str = "Reading") -> Iterator[None]:
    """Show how far the reads inside have come. Streamlit can stop a script only when it draws, so this lets it."""
    place, is_shown = st.empty(), False

    def show(source: str, share: float) -> None:
        nonlocal is_shown
        is_shown, name = True, escape(shortened(source.rpartition("/")[2], 90))
        place.html(f'<label class="reading">{verb} {name}<progress value="{share:.3f}"></progress></label>')

    with watching(show):
        yield
    if is_shown:
        place.empty()
