"""The Gather page."""

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.gather.case import GatherCase
from explorer.core.graph.operators import INDEX_DTYPES
from explorer.core.view.view import View
from explorer.formats.code.writer import gather_code
from explorer.ui.page import Page
from explorer.ui.pages.gather.lookup_form import (
    LOOKUP,
    GatherDocument,
    choose_mode,
    lookup_data,
    lookup_fields,
    lookup_fields_of,
    show_lookup_hint,
)
from explorer.ui.pages.gather.pictures import TABS, GatherMarks
from explorer.ui.state.draft import Fields, Form, value_at, with_values
from explorer.ui.state.session import open_case
from explorer.ui.widgets.code_box import code_field, show_case_as_code
from explorer.ui.widgets.fields import choice_field, flag_field, has_problems, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.parsers import expressions, integer
from explorer.ui.widgets.view_fields import chain_field, from_chain, show_overrides, size_fields, with_chain_resolved

AXIS_TIP = "The dimension that the index values refer to, as in `torch.gather`. A negative one counts from the end."
BROADCAST_TIP = "Its zero strides are made by a Broadcast node after the load, as PyTorch's `expand` is lowered."
UB_TIP = "The strides of the output's last dimensions in UB. Padding there makes SIMD fall back to a strided gather."


def _fields_of(case: GatherCase, data: Fields) -> Fields:
    """Row-major strides are left empty, so that they follow the sizes."""
    views = {"input": case.input.view, "index": case.index.view, "output": case.output_view}
    following = {f"{name}.strides": None for name, view in views.items() if view == View.row_major(view.sizes)}
    return with_values(data, following | lookup_fields_of(case))


def _case_data(fields: Fields, typed: list[str]) -> Fields:
    data = with_chain_resolved(fields, typed, "input.")
    data = lookup_data(data) if value_at(fields, "form.mode") == LOOKUP else with_chain_resolved(data, typed, "index.")
    return {"input": {}, "index": {}} | data


def _sidebar(document: GatherDocument) -> None:
    code_field(document, "x = torch.ones(4, 8)\nx[:, [0, 2, 5]]")
    with st.container():
        is_lookup = choose_mode(document) == LOOKUP
        (_lookup_form if is_lookup else _gather_form)(document)
    show_case_as_code(document, gather_code)
    st.button(
        "Open as graph",
        help="The same gather as a graph, on the Graph page, where nodes can be added around it.",
        on_click=lambda: open_case(document.case.as_graph()),
    )


def _lookup_form(document: GatherDocument) -> None:
    lookup_fields(document)
    table, ids = st.columns(2, gap="xsmall")
    with table:
        _dtype_field(document, "input", "Table dtype")
    with ids:
        _dtype_field(document, "index", "Ids dtype")
    if document.text("input.chain"):
        chain_field(document, "input.", lines=2)
        show_overrides(document, "input.")


def _dtype_field(document: GatherDocument, name: str, label: str) -> None:
    default = from_chain(document, f"{name}.").get("dtype", getattr(document.case, name).default_dtype)
    choice_field(
        document, f"{name}.dtype", label, INDEX_DTYPES if name == "index" else COMMON_DTYPES, placeholder=default
    )


def _gather_form(document: GatherDocument) -> None:
    text_field(document, "axis", "Axis", integer, tip=AXIS_TIP)
    for name in ("input", "index"):
        size_fields(document, f"{name}.")
    with st.container():
        show_lookup_hint(document.case)
    paths = "input.chain", "index.chain", "output"
    is_in_use = any(map(document.value, paths)) or has_problems(document, *paths)
    show_lazy_expander(document, "Dtypes, chains and the output", lambda: _more_fields(document), is_in_use=is_in_use)


def _more_fields(document: GatherDocument) -> None:
    for name in ("input", "index"):
        chain_field(document, f"{name}.", lines=2)
        with st.container():
            show_overrides(document, f"{name}.")
        _dtype_field(document, name, f"{name.capitalize()} dtype")
        flag_field(document, f"{name}.broadcast", f"{name.capitalize()} through a Broadcast", BROADCAST_TIP)
    text_field(document, "output.sizes", "Output sizes", expressions, placeholder="same as index")
    text_field(document, "output.strides", "Output strides", expressions, placeholder="row-major")
    text_field(document, "output.vectorized_strides", "UB strides", expressions, placeholder="none", tip=UB_TIP)


PAGE: Page[GatherDocument] = Page("pick_three_per_row", _sidebar, TABS, GatherMarks, Form(_fields_of, _case_data))
