"""The View page."""

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.view.addresses import AddressMap
from explorer.core.view.layout import classify
from explorer.core.view.view import Index
from explorer.core.words import listed
from explorer.figures.view.animation import walk_animation
from explorer.figures.view.elements import describe_aliases, elements_figure, telling_dims
from explorer.figures.view.walk import walk_figure
from explorer.ui.page import Page, Tab
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.fields import choice_field, expressions, flag_field, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.text import show_caption, show_formula
from explorer.ui.widgets.view_fields import chain_field, size_fields
from explorer.ui.widgets.window_controls import window_controls


def _form(workspace: Workspace) -> None:
    chain_field(workspace)
    size_fields(workspace, workspace.case)
    show_lazy_expander(workspace.page, "More", lambda: _more_fields(workspace))


def _more_fields(workspace: Workspace) -> None:
    chain = workspace.case.worked_chain
    choice_field(workspace, "dtype", "Dtype", COMMON_DTYPES, chain and chain.dtype, "No layout rule reads it.")
    flag_field(
        workspace,
        "allow_non_overlapping_zero_stride",
        "Allow a broadcast with a gap",
        "The compiler allows it for SIMT and SK operands that come through a Broadcast.",
    )
    tip = "The shape whose element count `dense_equivalent` compares with."
    text_field(workspace, "output_sizes", "Output sizes", expressions, placeholder="the sizes", tip=tip)


def _show_elements(workspace: Workspace) -> None:
    def pick(point: Pick) -> None:
        workspace.marks["element"] = point.coordinates or None

    addresses = AddressMap.of(workspace.pictured.case)
    window = window_controls(
        workspace,
        "elements",
        addresses.sizes,
        max_rows=6,
        hint="Click one to follow it.",
        prefer=telling_dims(workspace.pictured),
    )
    picked = window.checked(workspace.marks.get("element"))
    show_chart(elements_figure(addresses, window, picked), "elements", pick)
    if picked:
        show_formula(_address_sum(addresses, picked))


def _address_sum(addresses: AddressMap, index: Index) -> str:
    terms = [f"{coordinate}×{stride}" for coordinate, stride in zip(index, addresses.strides, strict=True)]
    offset = [f"offset {addresses.offset}"] if addresses.offset else []
    address = addresses.address(index)
    aliases = addresses.aliases(address)
    sharing = f", {describe_aliases(aliases)}" if aliases.count > 1 else ""
    return f"element {listed(index)} is at {' + '.join(offset + terms)} = {address}{sharing}"


def _show_walk(workspace: Workspace) -> None:
    case, classification = workspace.pictured.case, workspace.pictured.decision.classification
    caption = (
        "From the innermost dimension outwards, each stride is compared with the span of what lies inside it. "
        "All tight is dense, a gap is strided, and an overlap is unsupported."
    )
    if not classification.walk:
        case = case.at_examples()
        classification = classify(case.view, case.allow_non_overlapping_zero_stride)
        caption = (
            "With a symbolic size the compiler makes no walk. This is the one that the example values would get as "
            f"constants, and their class would be {classification.layout}."
        )
    show_caption(caption)
    draw = walk_animation if st.toggle("Step by step", key="view-animate") else walk_figure
    show_chart(draw(case, classification), "walk")


TABS = (
    Tab("Elements and memory", "view.elements", _show_elements),
    Tab("Walk", "view.walk", _show_walk),
    Tab(
        "Mask and density",
        "view.density",
        caption="The stride mask and the physical repeats, above four notions of contiguous. "
        "None of them is the class dense.",
    ),
    Tab("Chain", "view.chain"),
)
PAGE = Page("sliced_rows", _form, TABS)
