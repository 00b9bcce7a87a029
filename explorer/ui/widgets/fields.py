"""Form fields that edit the draft at a dotted path, redraw as you type, and show their own errors.

Numbers are typed as text, since a browser rounds integers past 2^53. An empty field leaves its value out of the case.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from explorer.core.case import DEFAULT_EXAMPLE_VALUE
from explorer.core.errors import CaseError
from explorer.core.expressions import parse_expression, split_list, split_typed_list
from explorer.core.words import shortened
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.text import literal, show_caption, show_error

MAX_SYMBOL_FIELDS = 24

# Turns a field's text into the value for the case, or raises CaseError.
Parser = Callable[[str], object]
# Adds to an edit, given as values by path, the changes that must be made with it.
Completion = Callable[[dict[str, object]], Mapping[str, object]]


def along(changes: Mapping[str, object]) -> Completion:
    """Return the completion that always makes these changes too, except to the field that is edited."""
    return lambda edit: {**changes, **edit}


def expression(text: str) -> int | str:
    text = _without_grouping(text)
    value = parse_expression(text)
    return value if isinstance(value, int) else text.strip()


def integer(text: str) -> int:
    value = parse_expression(_without_grouping(text))
    if not isinstance(value, int):
        raise CaseError("", f"{shortened(text.strip())!r} is not a whole number")
    return value


def _without_grouping(text: str) -> str:
    """Pages print 1,024, and so it gets typed. Inside brackets a comma may part arguments instead.

    >>> _without_grouping("1,048,576 + 512"), _without_grouping("Max(2,128)")
    ('1048576 + 512', 'Max(2,128)')
    """
    return text if "(" in text else re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)


def list_of(parse_item: Parser, split: Callable[[str], list[str]] = split_typed_list) -> Parser:
    # Lists are often pasted from a Chinese keyboard.
    return lambda text: [parse_item(item) for item in split(text.translate(_FULL_WIDTH))]


_FULL_WIDTH = str.maketrans("\uff08\uff09\uff0c\u3010\u3011", "(),[]")
expressions, integers, names = list_of(expression), list_of(integer), list_of(str, split_list)


def text_field(
    workspace: Workspace,
    path: str,
    label: str,
    parse: Parser = str,
    *,
    placeholder: str = "",
    tip: str | None = None,
    derived: object = None,
    complete: Completion = dict,
    lines: int = 1,
) -> None:
    """Show a text field. `derived` stands in where the draft has no value."""
    key = f"{workspace.page}-field-{path}"

    def commit() -> None:
        text = workspace.typed[path] = st.session_state[key]
        try:
            value = parse(text) if text.strip() else None
        except CaseError as error:
            workspace.unreadable[path] = CaseError(path, error.message)
            workspace.errors = []  # They were about an earlier text.
            return
        _edit(workspace, path, complete({path: value}))

    value = workspace.value(path)
    set_widget(key, workspace.typed.get(path, _as_text(derived if value is None else value)))
    if lines > 1:
        st.text_area(label, key=key, on_change=commit, placeholder=placeholder, help=tip, height=30 + 24 * lines)
    else:
        st.text_input(label, key=key, on_change=commit, placeholder=placeholder, help=tip, live=True)
    show_field_errors(workspace, path)


def choice_field(
    workspace: Workspace,
    path: str,
    label: str,
    options: Sequence[Any],
    default: Any = None,
    tip: str | None = None,
    complete: Completion = dict,
) -> None:
    """Show a drop-down list. `default` is what the case means when it has no value."""
    key = f"{workspace.page}-field-{path}"
    value = default if workspace.value(path) is None else workspace.value(path)
    set_widget(key, value)
    st.selectbox(
        label,
        options if value is None or value in options else [*options, value],
        key=key,
        help=tip,
        on_change=lambda: _edit(workspace, path, complete({path: st.session_state[key]})),
    )
    show_field_errors(workspace, path)


def flag_field(workspace: Workspace, path: str, label: str, tip: str | None = None) -> None:
    key = f"{workspace.page}-field-{path}"
    set_widget(key, bool(workspace.value(path)))
    st.checkbox(label, key=key, help=tip, on_change=lambda: workspace.edit({path: st.session_state[key] or None}))
    show_field_errors(workspace, path)


def example_value_fields(workspace: Workspace) -> None:
    symbols = workspace.cached("symbols", workspace.case.symbols)
    if not symbols:
        return
    show_caption("Example values, for pictures and replay")
    with st.container(horizontal=True):
        for name in symbols[:MAX_SYMBOL_FIELDS]:
            with st.container(width=118):
                label = literal(shortened(name, 16))
                text_field(workspace, f"values.{name}", label, integer, placeholder=str(DEFAULT_EXAMPLE_VALUE))
    if len(symbols) > MAX_SYMBOL_FIELDS:
        show_caption(f"Set the other {len(symbols) - MAX_SYMBOL_FIELDS} symbols under `values` in the case file.")


def show_field_errors(workspace: Workspace, path: str) -> None:
    """Show what is wrong at a path or inside it."""
    inside = [error for error in workspace.errors if f"{error.field}.".startswith((f"{path}.", f"{path}["))]
    for error in [workspace.unreadable[path]] if path in workspace.unreadable else inside[:3]:
        show_error(error.message if error.field == path else str(error))


def set_widget(key: str, value: object) -> None:
    """Make a widget show a value. An equal one is left alone, or what is being typed would be overwritten."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def _edit(workspace: Workspace, path: str, changes: Mapping[str, object]) -> None:
    workspace.unreadable.pop(path, None)
    workspace.forget_typing(changes.keys() - {path})
    workspace.edit(changes)


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) if value else "[]"
    return "" if value is None else str(value)
