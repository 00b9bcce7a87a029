"""The fields of a roll."""

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.presets import TEACHING_PRESET
from explorer.core.roll.platform import DEFAULT_PRESET, PRESETS
from explorer.formats.code.writer import roll_code
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.code_box import code_field, show_case_as_code
from explorer.ui.widgets.fields import along, choice_field, integer, integers, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.platform_fields import figure_fields, preset_field
from explorer.ui.widgets.text import show_caption

_PRESET_TIP = (
    "`unit_test` is the platform of upstream's unit tests, and `teaching` an invented one, small enough to draw."
)
_FIGURES = {"cores": "Cores", "ub_bytes": "UB, bytes", "cache_line_bytes": "Cache line", "vector_bytes": "Register"}


def show_form(workspace: Workspace) -> None:
    case = workspace.case
    code_field(workspace, "x = torch.randn(8, 56, 56, 96)\nx.roll((-3, -3), (1, 2))")
    # A test sheet repeats the shape as the output's, which must not turn each edit into a mismatch.
    follows = along({"output_shape": None} if case.output_shape == case.shape else {})
    text_field(workspace, "shape", "Shape", integers, placeholder="8, 56, 56, 96", complete=follows)
    text_field(workspace, "shifts", "Shifts", integers, placeholder="-3, -3", tip="One for each dim, as in torch.roll.")
    text_field(workspace, "dims", "Dims", integers, placeholder="none: flattened")
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        choice_field(workspace, "dtype", "Dtype", COMMON_DTYPES)
    with right:
        preset_field(workspace, PRESETS, _PRESET_TIP)
    with st.container():
        if case.platform == TEACHING_PRESET and not workspace.sample:
            show_caption("This verdict is for an invented teaching chip.")
            st.button(
                f"Set Platform to {DEFAULT_PRESET}", on_click=workspace.edit, args=({"platform": DEFAULT_PRESET},)
            )
    figure_fields(workspace, PRESETS, _FIGURES)
    show_lazy_expander(workspace.page, "More", lambda: _more_fields(workspace))
    show_case_as_code(workspace, roll_code)


def _more_fields(workspace: Workspace) -> None:
    tip = "Flat source indices to report on under Details. The first is followed in the pictures."
    text_field(workspace, "probes", "Elements to follow", integers, tip=tip)
    text_field(workspace, "output_shape", "Output shape", integers, placeholder="the shape")
    text_field(workspace, "observed.tiling_key", "Observed tiling key", integer, placeholder="30000")
    text_field(workspace, "observed.tiling_data", "Observed tiling string", placeholder="64 integers", lines=4)
