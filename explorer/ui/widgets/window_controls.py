"""The controls that move a window over a tensor."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.view.view import Index
from explorer.core.words import counted
from explorer.figures.window import Window
from explorer.ui.state.document import AnyDocument
from explorer.ui.widgets.controls import choice_control, text_control
from explorer.ui.widgets.parsers import integer
from explorer.ui.widgets.text import show_caption, show_error

_START = "start"


def window_controls(
    document: AnyDocument,
    sizes: Sequence[int],
    max_rows: int = 8,
    max_columns: int = 16,
    has_maps: bool = False,
    prefer: Collection[int] = (),
    start: Index | None = None,
) -> Window:
    """Show, in one row, the choice of dimensions and of the first element, as far as the tensor needs them."""
    window, problem = Window.of(sizes, max_rows, max_columns, prefer), ""
    dims = list(range(len(sizes)))
    with st.container(horizontal=True, vertical_alignment="center"):
        if window.row_dim is not None and len(sizes) > 2:
            row_dim = _choose_dim(document, "Rows", dims, window.row_dim)
            others = [dim for dim in dims if dim != row_dim]
            preferred = window.column_dim if window.column_dim in others else others[-1]
            column_dim = _choose_dim(document, "Columns", others, preferred)
            window = replace(window, row_dim=row_dim, column_dim=column_dim)
        if start:
            window = window.showing(start)
        if not window.is_whole:
            placeholder = f"Start at {', '.join(map(str, window.origin))}"
            origin, problem = index_field(document, _START, "Start at", placeholder, sizes)
            window = window.starting_at(origin) if origin else window
        show_hint(f"{window.caption}. {click_hint(has_maps)}", problem)
    return window


def click_hint(has_maps: bool) -> str:
    return "Click a cell to follow it, or a map to move." if has_maps else "Click one to follow it."


def move_window(document: AnyDocument, origin: Index, field: str = _START) -> None:
    """Take a click on an overview, as if the window's new start had been typed."""
    document.view.values[field] = ", ".join(map(str, origin))


def index_field(
    document: AnyDocument, name: str, label: str, placeholder: str, sizes: Sequence[int]
) -> tuple[Index | None, str]:
    """Show a field for an element's coordinates. Return them, or None, and what is wrong with the text."""
    text = text_control(
        document.view, name, label, placeholder=placeholder, label_visibility="collapsed", live=True, width=190
    )
    try:
        return (_parse_index(text, sizes) if text.strip() else None), ""
    except CaseError as error:
        return None, error.message


def show_hint(caption: str, problem: str | None) -> None:
    """Fill the rest of a row of controls with the caption or, while one of them has a problem, with that."""
    with st.container():
        if problem:
            show_error(problem)
        else:
            show_caption(caption)


def _parse_index(text: str, sizes: Sequence[int]) -> Index:
    """Return typed coordinates. Negative ones count from the end, and missing ones are 0."""
    given = [integer(item) for item in split_list(text)]
    if len(given) > len(sizes):
        raise CaseError(
            "", f"{counted(len(given), 'coordinate')} given, but the tensor has {counted(len(sizes), 'dimension')}"
        )
    for dim, (coordinate, size) in enumerate(zip(given, sizes, strict=False)):
        if not -size <= coordinate < size:
            raise CaseError("", f"dim {dim} has size {size}, so it has no coordinate {coordinate}")
    return tuple(given[dim] % size if dim < len(given) else 0 for dim, size in enumerate(sizes))


def _choose_dim(document: AnyDocument, label: str, dims: list[int], default: int) -> int:
    title = f"{label}: dim {{}}".format
    return choice_control(
        document.view, label.lower(), label, dims, default, format_func=title, label_visibility="collapsed", width=160
    )
