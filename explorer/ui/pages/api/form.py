"""The API page's form. Strides follow the sizes as the scheduler's would, while their fields are empty."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

import streamlit as st

from explorer.core.api.case import CopyOp, ReduceOp, default_axis_names
from explorer.core.api.scheduling import stride_fields
from explorer.core.api.tile import C_TYPES, actual_size_name
from explorer.core.words import shortened
from explorer.ui.pages.api.pictures import ApiDocument
from explorer.ui.pages.api.strides import PACKED, REDUCED, defaults, reduced_axes
from explorer.ui.state.session import open_document, session_store
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.fields import (
    choice_field,
    field_key,
    fill_button,
    flag_field,
    has_problems,
    show_field_errors,
    text_field,
)
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.parsers import expression, expressions, integer, integers, names
from explorer.ui.widgets.text import literal

FIRST_SAMPLES = {
    "copy": "padded_row_load",
    "reduce": "softmax_row_max",
    "transpose": "nchw_to_nhwc",
    "broadcast": "bias_row_broadcast",
}
_LIST_TITLES = {"axes": "axis names", "perm": "permutation", "tile_inner": "tile-inner axes"}
STRIDES_TIP = "In elements. If the field is empty, the scheduler's strides for these sizes are used."


def show_form(document: ApiDocument) -> None:
    left, right = st.columns(2, gap="xsmall")
    with left:
        bound(st.selectbox, "Kind of call", "api-kind", document.case.kind, _open_kind, options=list(FIRST_SAMPLES))
    with right:
        choice_field(document, "dtype", "Dtype", list(C_TYPES))
    _FIELDS[document.case.kind](document)
    with st.container(horizontal=True, gap="xsmall"):
        tip = "Clear the UB strides and use the scheduler's, with rows {}."
        emptied = dict.fromkeys(stride_fields(document.case.kind, only_ub=True))
        fill_button(document, "Align rows", emptied | {PACKED: None}, help=tip.format("padded to 32-byte blocks"))
        fill_button(document, "Pack rows", emptied | {PACKED: True}, help=tip.format("not padded"))
    is_in_use = has_problems(document, "axes", "tile_inner", "output_sizes")
    show_lazy_expander(document, "Axes, tiling and more", lambda: _more_fields(document), is_in_use=is_in_use)
    _tail_fields(document)


def _more_fields(document: ApiDocument) -> None:
    placeholder = ", ".join(default_axis_names(len(document.case.tile_sizes)))
    text_field(document, "axes", "Axis names", names, placeholder=placeholder)
    tip = "The inner half of a tile split: on the last tile it is shorter. Give it a symbol for a size."
    inner = document.value("tile_inner") or []
    _axes_field(
        document, "tile_inner", "Tile-inner axes", inner, {name: name for name in document.case.axis_names}, tip
    )
    if more_fields := _MORE_FIELDS.get(document.case.kind):
        more_fields(document)


def _copy_fields(document: ApiDocument) -> None:
    left, right = st.columns(2, gap="xsmall")
    with left:
        tip = "Load and Nddma copy GM to UB, and Store copies back. Only Nddma takes any strides."
        choice_field(document, "op", "Operation", get_args(CopyOp), tip=tip)
    with right:
        text_field(document, "offset", "GM offset", expression, placeholder="0", tip="Where the tile starts.")
    _sizes_field(document)
    _strides_field(document, "gm_strides", "GM strides")
    _strides_field(document, "ub_strides", "UB strides")


def _reduce_fields(document: ApiDocument) -> None:
    left, right = st.columns(2, gap="xsmall")
    with left:
        choice_field(document, "op", "Operation", get_args(ReduceOp))
    with right:
        tip = "If the loop around the call runs over a reduced axis, its trip count."
        text_field(document, "merge_times", "Passes", expression, placeholder="no loop", tip=tip)
    _sizes_field(document)
    axes = dict(zip(range(-len(document.case.axis_names), 0), document.case.axis_names, strict=True))
    _axes_field(
        document, REDUCED, "Reduced axes", reduced_axes(document.draft.fields), axes, "Their output stride is 0."
    )
    _stride_pair(document)


def _more_reduce_fields(document: ApiDocument) -> None:
    flag_field(document, "reuse_source", "Reuse the source", "Nothing else reads the input, so it may be overwritten.")
    tip = "Of the whole output, not of one tile. Only `merge_size` reads them."
    text_field(document, "output_sizes", "Output sizes", expressions, placeholder="the kept sizes", tip=tip)


def _transpose_fields(document: ApiDocument) -> None:
    _sizes_field(document)
    tip = "For each output axis, the input axis that it comes from, as in NumPy's transpose."
    text_field(document, "perm", "Permutation", integers, placeholder=defaults(document.draft.fields)["perm"], tip=tip)
    _stride_pair(document)


def _broadcast_fields(document: ApiDocument) -> None:
    text_field(document, "src_sizes", "Source sizes", expressions, placeholder="none: a constant")
    _strides_field(document, "src_strides", "Source strides")
    _sizes_field(document, "dst_sizes", "Result sizes")
    _strides_field(document, "dst_strides", "Result strides")
    tip = "Its generator, generation 1, merges the axes into groups."
    flag_field(document, "generation", "Chip before Ascend 950", tip, when_set=1)


_FIELDS: dict[str, Callable[[ApiDocument], None]] = {
    "copy": _copy_fields,
    "reduce": _reduce_fields,
    "transpose": _transpose_fields,
    "broadcast": _broadcast_fields,
}
_MORE_FIELDS: dict[str, Callable[[ApiDocument], None]] = {"reduce": _more_reduce_fields}


def _open_kind(kind: str) -> None:
    """Go back to the last document of that kind, or else to its first sample."""
    store = session_store()
    open_document(store.latest([kind]) or store.resume(FIRST_SAMPLES[kind]))


def _strides_field(document: ApiDocument, path: str, label: str) -> None:
    text_field(document, path, label, expressions, placeholder=defaults(document.draft.fields)[path], tip=STRIDES_TIP)


def _stride_pair(document: ApiDocument) -> None:
    _strides_field(document, "src_strides", "Input strides")
    _strides_field(document, "dst_strides", "Output strides")


def _sizes_field(document: ApiDocument, path: str = "sizes", label: str = "Sizes") -> None:
    """After a change of rank, offer to empty the fields that no longer fit and have a default."""
    text_field(document, path, label, expressions, tip="The tile's axes, outermost first. Symbols such as s0 work.")
    rank = len(document.value(path) or ())
    has_own_rank = ["src_strides"] if path == "dst_sizes" else []
    lists = [name for name in ("axes", "perm", *stride_fields(document.case.kind)) if name not in has_own_rank]
    unfit = [name for name in lists if rank and document.value(name) and len(document.value(name)) != rank]
    with st.container():
        if unfit and document.draft.errors:
            inner = ["tile_inner"] if "axes" in unfit and document.value("tile_inner") else []
            titles = ", ".join(dict.fromkeys(_LIST_TITLES.get(name, "strides") for name in unfit + inner))
            fill_button(document, f"Clear what does not fit: {titles}", dict.fromkeys(unfit + inner))


def _axes_field(
    document: ApiDocument, path: str, label: str, chosen: Sequence[Any], axes: Mapping[Any, str], tip: str
) -> None:
    """`axes` has the name of each value. One that was chosen stays on offer when its axis has gone."""
    by_name = {name: value for value, name in ({each: str(each) for each in chosen} | dict(axes)).items()}
    names_chosen = [name for name, value in by_name.items() if value in chosen]

    def commit(picked: list[str]) -> None:
        document.fill({path: sorted(by_name[name] for name in picked)})

    offered = list(dict.fromkeys([*axes.values(), *by_name]))
    look = {"options": offered, "help": tip, "placeholder": "None"}
    bound(st.multiselect, label, field_key(document, path), names_chosen, commit, **look)
    show_field_errors(document, path)


def _tail_fields(document: ApiDocument) -> None:
    for axis in dict.fromkeys(filter(str.isidentifier, document.case.tile_inner)):
        label = f"Length of {literal(shortened(axis, 16))} on this tile"
        tip = "Enter less than the axis's size to see the last tile. A copy or transpose needs a symbol as that size."
        text_field(document, f"values.{actual_size_name(axis)}", label, integer, placeholder="a full tile", tip=tip)
