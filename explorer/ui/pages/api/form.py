"""The API page's form. Strides follow the sizes as the scheduler's would, until the user overrides them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import get_args

import streamlit as st

from explorer.core.api.case import CopyOp, ReduceOp, default_axis_names
from explorer.core.api.scheduling import completed_edit, reducing, ub_strides
from explorer.core.api.tile import C_TYPES, actual_size_name
from explorer.core.case import Case
from explorer.core.words import shortened
from explorer.formats.samples import load_sample
from explorer.ui.page import Part
from explorer.ui.state.session import open_case
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import (
    Completion,
    Parser,
    choice_field,
    expression,
    expressions,
    flag_field,
    integer,
    integers,
    names,
    set_widget,
    text_field,
)
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.text import literal

FIRST_SAMPLES = {
    "copy": "padded_row_load",
    "reduce": "softmax_row_max",
    "transpose": "nchw_to_nhwc",
    "broadcast": "bias_row_broadcast",
}
STRIDES_TIP = "In elements. They follow the sizes until you change them; empty the field to get the scheduler's back."


def show_form(workspace: Workspace) -> None:
    left, right = st.columns(2, gap="xsmall")
    with left:
        set_widget("api-kind", workspace.case.kind)
        st.selectbox("Kind of call", list(FIRST_SAMPLES), key="api-kind", on_change=_open_kind, args=(workspace,))
    with right:
        choice_field(workspace, "dtype", "Dtype", list(C_TYPES), complete=_completion(workspace))
    _FIELDS[workspace.case.kind](workspace)
    with st.container(horizontal=True, gap="xsmall"):
        tip = "Fill in the UB strides as the scheduler does, with rows {}."
        _fill_button(workspace, "Align rows", tip.format("padded to 32-byte blocks"), align_rows=True)
        _fill_button(workspace, "Pack rows", tip.format("back to back"), align_rows=False)
    show_lazy_expander(workspace.page, "Axes, tiling and more", lambda: _more_fields(workspace))
    _tail_fields(workspace)


def _more_fields(workspace: Workspace) -> None:
    placeholder = ", ".join(default_axis_names(len(workspace.case.tile_sizes)))
    _field(workspace, "axes", "Axis names", names, placeholder=placeholder)
    tip = "The inner half of a tile split: on the last tile it is shorter. Give it a symbol for a size."
    _axes_field(workspace, "Tile-inner axes", workspace.case.tile_inner, lambda axes: {"tile_inner": axes or None}, tip)
    if more_fields := _MORE_FIELDS.get(workspace.case.kind):
        more_fields(workspace)


def _copy_fields(workspace: Workspace) -> None:
    left, right = st.columns(2, gap="xsmall")
    with left:
        tip = "Load and Nddma copy GM to UB, and Store copies back. Only Nddma takes any strides."
        choice_field(workspace, "op", "Operation", get_args(CopyOp), tip=tip)
    with right:
        text_field(workspace, "offset", "GM offset", expression, placeholder="0", tip="Where the tile starts.")
    _sizes_field(workspace)
    _strides_field(workspace, "gm_strides", "GM strides")
    _strides_field(workspace, "ub_strides", "UB strides")


def _reduce_fields(workspace: Workspace) -> None:
    def with_passes(changes: Mapping[str, object]) -> dict[str, object]:
        return {**changes, "multi_reduce": changes["merge_times"] is not None or None}

    case, (left, right) = workspace.case, st.columns(2, gap="xsmall")
    with left:
        choice_field(workspace, "op", "Operation", get_args(ReduceOp))
    with right:
        tip = "If the loop around the call runs over a reduced axis, its trip count."
        given = 1 if case.multi_reduce else None
        text_field(
            workspace,
            "merge_times",
            "Passes",
            expression,
            placeholder="no loop",
            tip=tip,
            derived=given,
            complete=with_passes,
        )
    _sizes_field(workspace)
    axes = zip(case.axis_names, case.sizes, case.dst_strides, strict=False)
    reduced = [name for name, size, stride in axes if stride == 0 and size != 1]
    _axes_field(workspace, "Reduced axes", reduced, partial(reducing, case), "Their output stride is 0.")
    _stride_pair(workspace)


def _more_reduce_fields(workspace: Workspace) -> None:
    flag_field(workspace, "reuse_source", "Reuse the source", "Nothing else reads the input, so it may be overwritten.")
    tip = "Of the whole output, not of one tile. Only `merge_size` reads them."
    text_field(workspace, "output_sizes", "Output sizes", expressions, placeholder="the kept sizes", tip=tip)


def _transpose_fields(workspace: Workspace) -> None:
    _sizes_field(workspace)
    tip = "For each output axis, the input axis that it is, as in NumPy's transpose."
    _field(workspace, "perm", "Permutation", integers, tip=tip)
    _stride_pair(workspace)


def _broadcast_fields(workspace: Workspace) -> None:
    _field(workspace, "src_sizes", "Source sizes", expressions, placeholder="none: a constant")
    _strides_field(workspace, "src_strides", "Source strides")
    _field(workspace, "dst_sizes", "Result sizes", expressions)
    _strides_field(workspace, "dst_strides", "Result strides")
    key = "api-older-chip"
    set_widget(key, workspace.case.generation == 1)
    st.checkbox(
        "Chip before Ascend 950",
        key=key,
        help="Its generator, generation 1, merges the axes into groups.",
        on_change=lambda: workspace.edit({"generation": 1 if st.session_state[key] else None}),
    )


_FIELDS: dict[str, Part] = {
    "copy": _copy_fields,
    "reduce": _reduce_fields,
    "transpose": _transpose_fields,
    "broadcast": _broadcast_fields,
}
_MORE_FIELDS: dict[str, Part] = {"reduce": _more_reduce_fields}


def _open_kind(workspace: Workspace) -> None:
    """Go back to the last case of that kind, or else to its first sample."""
    kind = st.session_state["api-kind"]
    sample = load_sample(FIRST_SAMPLES[kind])
    assert isinstance(sample, Case)
    case = next((case for case in reversed(workspace.past) if case.kind == kind), sample)
    open_case(case, is_sample=case == sample)


def _completion(workspace: Workspace) -> Completion:
    return lambda changes: completed_edit(workspace.case, workspace.draft, changes, workspace.past)


def _field(
    workspace: Workspace, path: str, label: str, parse: Parser, placeholder: str = "", tip: str | None = None
) -> None:
    text_field(workspace, path, label, parse, placeholder=placeholder, tip=tip, complete=_completion(workspace))


def _strides_field(workspace: Workspace, path: str, label: str) -> None:
    filled_in = ", ".join(map(str, workspace.value(path) or ()))
    _field(workspace, path, label, expressions, placeholder=filled_in, tip=STRIDES_TIP)


def _stride_pair(workspace: Workspace) -> None:
    _strides_field(workspace, "src_strides", "Input strides")
    _strides_field(workspace, "dst_strides", "Output strides")


def _sizes_field(workspace: Workspace) -> None:
    _field(workspace, "sizes", "Sizes", expressions, tip="The tile's axes, outermost first. Symbols such as s0 work.")


def _axes_field(
    workspace: Workspace,
    label: str,
    chosen: Sequence[str],
    edit_for: Callable[[list[str]], Mapping[str, object]],
    tip: str,
) -> None:
    key = f"api-axes-{label}"
    set_widget(key, list(dict.fromkeys(chosen)))
    st.multiselect(
        label,
        workspace.case.axis_names,
        key=key,
        help=tip,
        placeholder="None",
        on_change=lambda: _apply(workspace, edit_for(st.session_state[key])),
    )


def _fill_button(workspace: Workspace, label: str, tip: str, *, align_rows: bool) -> None:
    def fill() -> None:
        _apply(workspace, ub_strides(workspace.case, align_rows=align_rows))

    st.button(label, help=tip, width="stretch", on_click=fill)


def _apply(workspace: Workspace, changes: Mapping[str, object]) -> None:
    """Make an edit that no field was typed in. The fields that it changes forget what they held."""
    workspace.forget_typing(changes)
    workspace.edit(changes)


def _tail_fields(workspace: Workspace) -> None:
    for axis in dict.fromkeys(filter(str.isidentifier, workspace.case.tile_inner)):
        label = f"Length of {literal(shortened(axis, 16))} on this tile"
        tip = "Less than the axis's size gives the last tile. A copy or transpose needs a symbol as that size."
        text_field(workspace, f"values.{actual_size_name(axis)}", label, integer, placeholder="a full tile", tip=tip)
