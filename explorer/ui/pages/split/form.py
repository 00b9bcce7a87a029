"""The fields of a split."""

import re
from collections.abc import Sequence

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.split.case import PRESETS
from explorer.core.words import shortened
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import Parser, along, choice_field, integer, integers, list_of, text_field
from explorer.ui.widgets.platform_fields import figure_fields, preset_field


def show_form(workspace: Workspace) -> None:
    text_field(workspace, "shape", "Shape", integers, placeholder="1, 8, 192")
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        tip = "Any negative axis flattens the input first."
        text_field(workspace, "axis", "Axis", integer, placeholder="0", tip=tip)
    with right:
        tip = "A number of equal slices. Typing here clears Cut points."
        text_field(workspace, "sections", "Sections", _sections, tip=tip, complete=along({"indices": None}))
    tip = "Where each slice after the first starts, as in numpy.split. Typing here clears Sections."
    instead = along({"sections": None})
    text_field(
        workspace, "indices", "Cut points", integers, placeholder="instead of sections", tip=tip, complete=instead
    )
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        choice_field(workspace, "dtype", "Dtype", COMMON_DTYPES, "float32")
    with right:
        preset_field(workspace, PRESETS, "`teaching` is an invented platform, small enough to draw.")
    figure_fields(workspace, PRESETS, {"cores": "Cores", "ub_bytes": "UB, bytes"})


def records_field(workspace: Workspace, path: str, label: str, keys: Sequence[str], placeholder: str) -> None:
    """Show a list of objects as text, with colons between the values of each: `2:4, 0:9`. The first two are needed."""
    if path not in workspace.typed and (records := workspace.value(path)):
        written = (":".join(str(record[key]) for key in keys if key in record) for record in records)
        workspace.typed[path] = ", ".join(written)
    text_field(workspace, path, label, _records(keys), placeholder=placeholder)


def _records(keys: Sequence[str]) -> Parser:
    def record(text: str) -> dict[str, int]:
        values = text.split(":")
        if not 2 <= len(values) <= len(keys):
            raise CaseError("", f"write {shortened(text)!r} as {keys[0]}:{keys[1]}")
        return dict(zip(keys, map(integer, values), strict=False))

    return lambda text: list_of(record)(re.sub("\uff1a", ":", text))


def _sections(text: str) -> int:
    try:
        return integer(text)
    except CaseError:
        if split_list(text)[1:]:
            raise CaseError("", "give one number. For slices of the sizes 3, 7, 2, give the cut points 3, 10") from None
        raise
