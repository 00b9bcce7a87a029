"""The View page."""

from dataclasses import dataclass
from math import prod

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.view.addresses import AddressMap
from explorer.core.view.case import ViewCase
from explorer.core.view.kind import ViewDecision
from explorer.core.view.layout import classify
from explorer.core.view.view import Index
from explorer.core.words import listed
from explorer.figures.overview import is_large
from explorer.figures.view.animation import walk_animation
from explorer.figures.view.elements import describe_aliases, elements_figure, telling_dims
from explorer.figures.view.walk import walk_figure
from explorer.ui.page import Page, Tab
from explorer.ui.state.document import Document
from explorer.ui.state.draft import Form
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import flag_control
from explorer.ui.widgets.fields import choice_field, flag_field, has_problems, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.parsers import expression, expressions
from explorer.ui.widgets.text import show_caption, show_formula
from explorer.ui.widgets.view_fields import chain_field, from_chain, show_overrides, size_fields, with_chain_resolved
from explorer.ui.widgets.window_controls import move_window, window_controls


@dataclass(slots=True)
class ViewMarks:
    element: Index | None = None


ViewDocument = Document[ViewCase, ViewDecision | None, ViewMarks]


def _sidebar(document: ViewDocument) -> None:
    chain_field(document)
    size_fields(document)
    offset, tip = (
        from_chain(document).get("offset", 0),
        "The position of the first element, in elements. It does not affect the layout class.",
    )
    text_field(document, "offset", "Storage offset", expression, placeholder=offset, tip=tip)
    with st.container():
        show_overrides(document)
    is_in_use = has_problems(document, "dtype", "output_sizes")
    show_lazy_expander(document, "More", lambda: _more_fields(document), is_in_use=is_in_use)


def _more_fields(document: ViewDocument) -> None:
    dtype = from_chain(document).get("dtype", "not given")
    choice_field(
        document, "dtype", "Dtype", COMMON_DTYPES, tip="It does not affect the layout class.", placeholder=dtype
    )
    flag_field(
        document,
        "allow_non_overlapping_zero_stride",
        "Allow a broadcast with a gap",
        "The compiler allows it for SIMT and SK operands that come through a Broadcast.",
    )
    tip = "The shape whose element count `dense_equivalent` compares with."
    text_field(document, "output_sizes", "Output sizes", expressions, placeholder="the sizes", tip=tip)


def _show_elements(document: ViewDocument) -> None:
    def pick(point: Pick) -> None:
        document.marks.element = point.coordinates or None
        if point.is_on_overview:
            move_window(document, window.around(point.coordinates).origin)

    addresses = AddressMap.of(document.pictured.case)
    window = window_controls(
        document,
        addresses.sizes,
        max_rows=6,
        has_maps=is_large(prod(addresses.sizes)),
        prefer=telling_dims(document.pictured),
    )
    picked = window.checked(document.marks.element)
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


def _show_walk(document: ViewDocument) -> None:
    assert document.pictured.decision
    case, classification = document.pictured.case, document.pictured.decision.classification
    caption = (
        "From the innermost dimension outwards, each stride is compared with the span of the dimensions inside it. "
        "If all are equal, the view is dense. A gap makes it strided, and an overlap makes it unsupported."
    )
    if not classification.walk:
        case = case.at_examples()
        classification = classify(case.view, case.allow_non_overlapping_zero_stride)
        caption = (
            "With a symbolic size, the compiler skips this check. The picture shows it for the example values as "
            f"constants, whose class would be {classification.layout}."
        )
    show_caption(caption)
    draw = walk_animation if flag_control(document.view, "animate", "Step by step") else walk_figure
    show_chart(draw(case, classification), "walk")


TABS: tuple[Tab[ViewDocument], ...] = (
    Tab("Elements and memory", "view.elements", _show_elements),
    Tab("Stride checks", "view.walk", _show_walk),
    Tab(
        "Stride mask and contiguity",
        "view.density",
        caption=(
            "The top shows the stride mask and the physical repeats. Below are four tests for contiguity. None of "
            "them is the same as the layout class dense."
        ),
    ),
    Tab("Layout after each step", "view.chain"),
)
PAGE = Page("sliced_rows", _sidebar, TABS, ViewMarks, Form(case_data=with_chain_resolved))
