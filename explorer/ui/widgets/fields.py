"""Form fields that edit a document at a dotted path, redraw as you type, and show their own errors.

A field sets its own value and no other. What an empty one stands for is its placeholder.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from explorer.core.case import DEFAULT_EXAMPLE_VALUE
from explorer.core.words import shortened
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.draft import as_text
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.parsers import Parser, integer
from explorer.ui.widgets.text import literal, show_caption, show_error

MAX_SYMBOL_FIELDS = 24


def text_field(
    document: AnyDocument,
    path: str,
    label: str,
    parse: Parser = str,
    *,
    placeholder: object = None,
    tip: str | None = None,
    lines: int = 1,
) -> None:
    def commit(text: str) -> None:
        document.type(path, text, parse)
        if lines > 1:
            document.finish_typing()

    widget, options = (st.text_area, {"height": 30 + 24 * lines}) if lines > 1 else (st.text_input, {"live": True})
    key, text = field_key(document, path), document.text(path)
    bound(widget, label, key, text, commit, placeholder=as_text(placeholder), help=tip, **options)
    show_field_errors(document, path)


def choice_field(
    document: AnyDocument,
    path: str,
    label: str,
    options: Sequence[Any],
    default: Any = None,
    tip: str | None = None,
    placeholder: str | None = None,
) -> None:
    """Show a drop-down list. Without a value it shows `default`, or else it is empty and shows `placeholder`."""
    value = default if document.value(path) is None else document.value(path)
    bound(
        st.selectbox,
        label,
        field_key(document, path),
        value,
        lambda choice: document.fill({path: choice}),
        options=options if value is None or value in options else [*options, value],
        index=None if placeholder else 0,
        placeholder=placeholder,
        help=tip,
    )
    show_field_errors(document, path)


def flag_field(document: AnyDocument, path: str, label: str, tip: str | None = None, when_set: object = True) -> None:
    key, is_set = field_key(document, path), document.value(path) == when_set
    bound(st.checkbox, label, key, is_set, lambda sets: document.fill({path: when_set if sets else None}), help=tip)
    show_field_errors(document, path)


def fill_button(document: AnyDocument, label: str, changes: Mapping[str, object], **options: Any) -> None:
    """Show a button that sets or empties fields. Its label or its tip says which."""
    key = field_key(document, f"{label} {list(changes)}")
    st.button(label, key=key, on_click=document.fill, args=(changes,), width="stretch", **options)


def example_value_fields(document: AnyDocument) -> None:
    symbols = document.cached("symbols", document.case.symbols)
    # A refused text blocks every edit, so its field stays although its symbol has gone.
    refused = (each.field.removeprefix("values.") for each in document.draft.unreadable if each.is_at("values"))
    if not (names := list(dict.fromkeys([*symbols[:MAX_SYMBOL_FIELDS], *refused]))):
        return
    show_caption("Example values, for pictures and replay")
    with st.container(horizontal=True):
        for name in names:
            with st.container(width=118):
                label = literal(shortened(name, 16))
                text_field(document, f"values.{name}", label, integer, placeholder=DEFAULT_EXAMPLE_VALUE)
    if len(symbols) > MAX_SYMBOL_FIELDS:
        show_caption(f"Set the other {len(symbols) - MAX_SYMBOL_FIELDS} symbols under `values` in the case file.")


def show_field_errors(document: AnyDocument, path: str) -> None:
    """Show what is wrong at a path or inside it."""
    for problem in [each for each in document.problems if each.is_at(path)][:3]:
        show_error(problem.message if problem.field == path else str(problem))


def has_problems(document: AnyDocument, *paths: str) -> bool:
    return any(problem.is_at(path) for problem in document.problems for path in paths)


def field_key(document: AnyDocument, name: str) -> str:
    return document.view.key(f"field-{name}")
