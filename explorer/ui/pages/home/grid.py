"""A sortable table whose rows can be chosen and opened."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

if TYPE_CHECKING:
    from pandas import DataFrame

ROW_HEIGHT, VISIBLE_ROWS = 30, 11
LETTER_PIXELS, CELL_MARGIN_PIXELS = 6, 36
_BUTTON_COLUMN = " "


def show_grid(
    key: str,
    table: "DataFrame",
    most_pixels: Mapping[str, int],
    buttons: Sequence[str | None],
    on_button: Callable[[int], None],
) -> list[int]:
    """Show the columns that are not empty, and return the rows that are ticked or else clicked.

    Only a row's button acts, because the Tab key also selects a cell.
    """
    table = table.loc[:, (table.notna() & (table != "")).any()]
    columns: dict[str, Any] = {
        title: st.column_config.NumberColumn(width=most_pixels[title], format="localized")
        if cells.dtype == float
        else st.column_config.Column(width=min(_pixels([title, *cells]), most_pixels[title]))
        for title, cells in table.items()
    }
    columns[_BUTTON_COLUMN] = st.column_config.ButtonColumn(
        width=_pixels(list(filter(None, buttons)) or [""]),
        pinned=True,
        key=f"{key}-button",
        on_click=lambda: on_button(st.session_state[f"{key}-button"].row),
    )
    selection = st.dataframe(
        table.assign(**{_BUTTON_COLUMN: buttons})[[_BUTTON_COLUMN, *table]],
        key=key,
        height=min(len(table), VISIBLE_ROWS) * ROW_HEIGHT + 38,
        row_height=ROW_HEIGHT,
        hide_index=True,
        placeholder="",
        column_config=columns,
        on_select="rerun",
        selection_mode=["multi-row", "single-cell"],
    )["selection"]
    return selection["rows"] or [row for row, _ in selection["cells"]]


def _pixels(texts: Sequence[str]) -> int:
    return max(map(len, texts)) * LETTER_PIXELS + CELL_MARGIN_PIXELS
