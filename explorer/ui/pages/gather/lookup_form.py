"""The Gather form's other mode: an embedding lookup, given by the sizes of its table and of its ids."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from explorer.core.case import checked_expression
from explorer.core.errors import CaseError
from explorer.core.gather.case import GatherCase
from explorer.core.report import json_data
from explorer.core.view.view import View
from explorer.formats.calls import looked_up_ids, lookup_index
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import expressions, integer, set_widget, show_field_errors, text_field
from explorer.ui.widgets.text import show_caption
from explorer.ui.widgets.view_fields import SIZES_TIP, STRIDES_TIP

GATHER, LOOKUP = "torch.gather", "Embedding lookup"
# No field of the case: the index follows from it.
_IDS = "ids"
_IDS_TIP = "Any rank, as in `F.embedding(ids, table)`. The compiler gets the ids flat, broadcast over each row."
_AXIS_TIP = "The table's dimension that the ids count along: 0 for an embedding, any for `index_select`."


def choose_mode(workspace: Workspace) -> str:
    """Show the choice. Until it is made, it follows the form of the case."""
    key, case = f"{workspace.page}-mode", workspace.case
    revision, mode = workspace.marks.get("mode", (None, None))
    chosen: str = mode if revision == workspace.revision else LOOKUP if _flat_ids(case) else GATHER

    def commit() -> None:
        if st.session_state[key] == LOOKUP and not _flat_ids(workspace.case):
            _read_index_as_ids(workspace)
        workspace.marks["mode"] = workspace.revision, st.session_state[key]

    set_widget(key, chosen)
    st.segmented_control(
        "Form",
        (GATHER, LOOKUP),
        key=key,
        on_change=commit,
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )
    return chosen


def show_lookup_hint(case: GatherCase) -> None:
    table, index = case.input.view, case.index.view
    if table.rank == 2 and case.axis in (0, -2) and index.sizes[1:] != table.sizes[1:]:
        show_caption(f"This is read as torch.gather. If the index holds ids of whole rows, choose {LOOKUP} above.")


def lookup_fields(workspace: Workspace) -> None:
    case, complete = workspace.case, partial(_with_index, workspace)
    table, ids = case.input.view, _flat_ids(case) or case.index.view
    field = partial(text_field, workspace, complete=complete)
    field("input.sizes", "Table sizes", expressions, tip=SIZES_TIP, derived=json_data(table.sizes))
    field(_IDS, "Ids sizes", expressions, tip=_IDS_TIP, derived=json_data(ids.sizes))
    show_field_errors(workspace, "index")
    strides = json_data(table.strides) if case.input.chain else None
    field("input.strides", "Table strides", expressions, tip=STRIDES_TIP, placeholder="row-major", derived=strides)
    field("axis", "Axis", integer, tip=_AXIS_TIP)


def _flat_ids(case: GatherCase) -> View | None:
    return looked_up_ids(case.input.view, case.axis, case.index.view) if case.index.broadcast else None


def _read_index_as_ids(workspace: Workspace) -> None:
    ids = json_data(workspace.case.index.view.sizes)
    workspace.forget_typing(["axis", "index.sizes", "index.strides", "index.chain"])
    workspace.typed[_IDS] = ", ".join(map(str, ids))
    workspace.edit(_with_index(workspace, {"axis": 0, _IDS: ids}) | {"output": None})


def _with_index(workspace: Workspace, edit: Mapping[str, Any]) -> dict[str, object]:
    """Return an edit together with the index that follows from the table, the axis and the ids."""
    case: GatherCase = workspace.case
    changes = {path: value for path, value in edit.items() if path != _IDS}
    if case.input.chain and changes.keys() & {"input.sizes", "input.strides"}:
        table = {"input.sizes": json_data(case.input.view.sizes), "input.strides": json_data(case.input.view.strides)}
        changes = {"input.chain": None, "input.dtype": case.input.element_dtype, **table, **changes}
    sizes = changes.get("input.sizes", workspace.value("input.sizes") or json_data(case.input.view.sizes))
    axis, ids = changes.get("axis", workspace.value("axis")), _flat_ids(case) or case.index.view
    if _IDS in edit and edit[_IDS] is None:
        return {"index.sizes": None}
    # A field that is wrong gets its own message from the case.
    with suppress(CaseError):
        ids = View.row_major([*map(checked_expression, edit[_IDS])]) if _IDS in edit else ids
        if sizes and axis is not None:
            table_view = View.row_major([*map(checked_expression, sizes)])
            index = lookup_index(table_view, axis % len(sizes), ids)
            changes["index"] = {"dtype": case.index.element_dtype, **index}
    return changes
