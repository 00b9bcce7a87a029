"""The Gather form's other mode: an embedding lookup, given by the sizes of its table and of its ids."""

from contextlib import suppress

import streamlit as st
from pydantic import ValidationError

from explorer.core.case import checked_expression
from explorer.core.errors import CaseError
from explorer.core.gather.case import GatherCase, InputFields, OutputFields
from explorer.core.lowering.decision import GraphDecision
from explorer.core.report import json_data
from explorer.core.view.view import View
from explorer.formats.calls import looked_up_ids, lookup_index
from explorer.ui.pages.gather.pictures import GatherMarks
from explorer.ui.state.document import Document
from explorer.ui.state.draft import Fields, value_at, with_values
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.fields import field_key, show_field_errors, text_field
from explorer.ui.widgets.parsers import expressions, integer
from explorer.ui.widgets.text import show_caption
from explorer.ui.widgets.view_fields import size_fields

GATHER, LOOKUP = "torch.gather", "Embedding lookup"
GatherDocument = Document[GatherCase, GraphDecision, GatherMarks]
_MODE, _IDS = "form.mode", "form.ids"
_IDS_TIP = "Any rank, as in `F.embedding(ids, table)`. The compiler gets the ids flat, broadcast over each row."
_AXIS_TIP = "The table's dimension that the ids refer to: 0 for an embedding, any for `index_select`."
_INDEX_FIELDS = ("chain", "sizes", "strides", "broadcast")
_MODE_TIP = (
    "Embedding lookup uses Index sizes as the sizes of the ids, on axis 0. torch.gather shows the equivalent index."
)


def choose_mode(document: GatherDocument) -> str:
    def commit(mode: str) -> None:
        case = document.case
        if mode == GATHER:
            index = case.document()["index"]
            document.fill({_MODE: None, _IDS: None} | {f"index.{name}": index.get(name) for name in _INDEX_FIELDS})
        else:
            ids = {"axis": 0, _IDS: document.value("index.sizes") or json_data(case.index.view.sizes)}
            hidden = [f"index.{name}" for name in _INDEX_FIELDS] + [
                f"output.{name}" for name in OutputFields.model_fields
            ]
            document.fill(dict.fromkeys(hidden) | (lookup_fields_of(case) or {_MODE: LOOKUP, **ids}))

    mode: str = document.value(_MODE) or GATHER
    options = {"required": True, "label_visibility": "collapsed", "width": "stretch", "help": _MODE_TIP}
    bound(st.segmented_control, "Form", field_key(document, _MODE), mode, commit, options=(GATHER, LOOKUP), **options)
    return mode


def show_lookup_hint(case: GatherCase) -> None:
    table, index = case.input.view, case.index.view
    if table.rank == 2 and case.axis in (0, -2) and index.sizes[1:] != table.sizes[1:]:
        show_caption(f"This is read as torch.gather. If the index holds ids of whole rows, choose {LOOKUP} above.")


def lookup_fields(document: GatherDocument) -> None:
    size_fields(document, "input.", "Table ")
    text_field(document, _IDS, "Ids sizes", expressions, tip=_IDS_TIP)
    show_field_errors(document, "index")
    text_field(document, "axis", "Axis", integer, tip=_AXIS_TIP)


def lookup_fields_of(case: GatherCase) -> Fields:
    """Return the form's own fields, if they can say all that the case does."""
    ids = looked_up_ids(case.input.view, case.axis, case.index.view) if case.index.broadcast else None
    is_plain = ids and ids == View.row_major(ids.sizes) and case.output == OutputFields() and not case.index.chain
    return {_MODE: LOOKUP, _IDS: json_data(ids.sizes)} if ids and is_plain else {}


def lookup_data(fields: Fields) -> Fields:
    """Return the fields with the index that follows from the table, the axis and the ids."""
    if (ids := value_at(fields, _IDS)) is None:
        raise CaseError(_IDS, "this field is required")
    try:
        ids_view = View.row_major([*map(checked_expression, ids)])
    except CaseError as error:
        raise CaseError(_IDS, error.message) from None
    # A table or an axis that is wrong gets its own message from the case.
    index: Fields = {"sizes": ids}
    with suppress(CaseError, ValidationError):
        if (table := InputFields.model_validate(fields.get("input", {})).view).rank:
            index = lookup_index(table, fields.get("axis", 0) % table.rank, ids_view)
    return with_values(fields, {f"index.{name}": json_data(index.get(name)) for name in _INDEX_FIELDS})
