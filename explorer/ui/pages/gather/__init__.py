"""The Gather page."""

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.graph.operators import INDEX_DTYPES
from explorer.formats.code.writer import gather_code
from explorer.ui.page import Page
from explorer.ui.pages.gather.lookup_form import LOOKUP, choose_mode, lookup_fields, show_lookup_hint
from explorer.ui.pages.gather.pictures import TABS
from explorer.ui.state.session import open_case
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.code_box import code_field, show_case_as_code
from explorer.ui.widgets.fields import choice_field, expressions, flag_field, integer, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.view_fields import chain_field, size_fields

AXIS_TIP = "The dimension that the index values count along, as in `torch.gather`. A negative one counts from the end."
BROADCAST_TIP = "Its zero strides are made by a Broadcast node behind the load, as PyTorch's `expand` is lowered."
UB_TIP = "The strides of the output's last dimensions in UB. Padding there makes SIMD fall back to a strided gather."


def _form(workspace: Workspace) -> None:
    code_field(workspace, "x = torch.randn(4, 8)\nx.gather(1, x.topk(3).indices)")
    with st.container():
        is_lookup = choose_mode(workspace) == LOOKUP
        (_lookup_form if is_lookup else _gather_form)(workspace)
    show_case_as_code(workspace, gather_code)
    st.button(
        "Open as graph",
        help="The same gather as a graph, on the Graph page, where nodes can be added around it.",
        on_click=lambda: open_case(workspace.case.as_graph()),
    )


def _lookup_form(workspace: Workspace) -> None:
    lookup_fields(workspace)
    table, ids = st.columns(2, gap="xsmall")
    with table:
        choice_field(workspace, "input.dtype", "Table dtype", COMMON_DTYPES, workspace.case.input.element_dtype)
    with ids:
        choice_field(workspace, "index.dtype", "Ids dtype", INDEX_DTYPES, workspace.case.index.element_dtype)


def _gather_form(workspace: Workspace) -> None:
    text_field(workspace, "axis", "Axis", integer, tip=AXIS_TIP)
    for name in ("input", "index"):
        size_fields(workspace, getattr(workspace.case, name), f"{name}.", "row-major")
    with st.container():
        show_lookup_hint(workspace.case)
    is_in_use = any(map(workspace.value, ("input.chain", "index.chain", "output")))
    show_lazy_expander(
        workspace.page, "Dtypes, chains and the output", lambda: _more_fields(workspace), is_in_use=is_in_use
    )


def _more_fields(workspace: Workspace) -> None:
    for name, dtypes in (("input", COMMON_DTYPES), ("index", INDEX_DTYPES)):
        default = getattr(workspace.case, name).element_dtype
        chain_field(workspace, f"{name}.", lines=2)
        choice_field(workspace, f"{name}.dtype", f"{name.capitalize()} dtype", dtypes, default)
        flag_field(workspace, f"{name}.broadcast", f"{name.capitalize()} through a Broadcast", BROADCAST_TIP)
    text_field(workspace, "output.sizes", "Output sizes", expressions, placeholder="the index's")
    text_field(workspace, "output.strides", "Output strides", expressions, placeholder="row-major")
    text_field(workspace, "output.vectorized_strides", "UB strides", expressions, placeholder="none", tip=UB_TIP)


PAGE = Page("pick_three_per_row", _form, TABS)
