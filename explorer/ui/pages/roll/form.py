"""The fields of a roll."""

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.roll.platform import DEFAULT_PRESET, PRESETS
from explorer.ui.fields import choice_field, integer, integers, set_widget, text_field
from explorer.ui.workspace import Workspace

CUSTOM = "custom"
_FIGURES = {"cores": "Cores", "ub_bytes": "UB, bytes", "cache_line_bytes": "Cache line", "vector_bytes": "Register"}


def show_form(workspace: Workspace) -> None:
    case = workspace.case
    # A test sheet repeats the shape as the output's, which must not turn each edit into a mismatch.
    follows = {"output_shape": None} if case.output_shape == case.shape else None
    text_field(workspace, "shape", "Shape", integers, placeholder="8, 56, 56, 96", along=follows)
    text_field(workspace, "shifts", "Shifts", integers, placeholder="-3, -3", tip="One for each dim, as in torch.roll.")
    text_field(workspace, "dims", "Dims", integers, placeholder="none: flattened")
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        choice_field(workspace, "dtype", "Dtype", COMMON_DTYPES)
    with right:
        _preset_field(workspace)
    with st.expander("Platform figures", expanded=not isinstance(case.platform, str)):
        _figure_fields(workspace)
    with st.expander("More"):
        tip = "Flat source indices to report on under Details. The first is followed in the pictures."
        text_field(workspace, "probes", "Elements to follow", integers, tip=tip)
        text_field(workspace, "output_shape", "Output shape", integers, placeholder="the shape")
        text_field(workspace, "observed.tiling_key", "Observed tiling key", integer, placeholder="30000")
        text_field(workspace, "observed.tiling_data", "Observed tiling string", placeholder="64 integers", lines=4)


def _preset_field(workspace: Workspace) -> None:
    key, platform = "roll-field-platform", workspace.value("platform") or DEFAULT_PRESET

    def choose() -> None:
        for name in _FIGURES:
            workspace.typed.pop(f"platform.{name}", None)
            workspace.unreadable.pop(f"platform.{name}", None)
        choice = st.session_state[key]
        workspace.edit({"platform": workspace.case.hardware.model_dump() if choice == CUSTOM else choice})

    set_widget(key, platform if isinstance(platform, str) else CUSTOM)
    tip = "`unit_test` is the platform of upstream's unit tests, and `teaching` an invented one, small enough to draw."
    st.selectbox("Platform", [*PRESETS, CUSTOM], key=key, on_change=choose, help=tip)


def _figure_fields(workspace: Workspace) -> None:
    """Show the four figures. Editing one of a preset's turns all four into a custom platform."""
    platform = workspace.value("platform")
    figures = PRESETS[platform if isinstance(platform, str) else DEFAULT_PRESET].model_dump()
    preset = {f"platform.{name}": value for name, value in figures.items()} if isinstance(platform, str) else None
    cells = [*st.columns(2, gap="xsmall"), *st.columns(2, gap="xsmall")]
    for cell, (name, label) in zip(cells, _FIGURES.items(), strict=True):
        default = str(getattr(PRESETS[DEFAULT_PRESET], name))
        with cell:
            text_field(
                workspace, f"platform.{name}", label, integer, placeholder=default, derived=figures[name], along=preset
            )
