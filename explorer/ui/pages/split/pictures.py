"""The tabs of a split."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from explorer.core.split.decision import SplitReport
from explorer.core.split.plan import FIRST_RANGES
from explorer.core.words import byte_size, counted
from explorer.figures.split.cores import cores_figure
from explorer.figures.split.element import Element, element_story, input_index
from explorer.figures.split.excerpt import Excerpt
from explorer.figures.split.fetches import SHOWN_INDICES, SHOWN_SLICES, fetches_figure
from explorer.figures.split.ruler import first_position, range_rows, ruler_figure
from explorer.figures.split.slices import slices_figure
from explorer.ui.page import Tab, show_picture
from explorer.ui.pages.split.following import SplitDocument, clicked_element, element_picker, followed_element
from explorer.ui.pages.split.trials import show_copy_rule, show_index_map, show_tensor_list
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.text import show_caption, show_error, show_formula
from explorer.ui.widgets.window_controls import click_hint, index_field, move_window


def _typed_index(document: SplitDocument, name: str, placeholder: str, sizes: Sequence[int]) -> tuple[int, ...] | None:
    index, problem = index_field(document, name.lower().replace(" ", "-"), name, f"{name} {placeholder}", sizes)
    if problem:
        show_error(problem)
    return index


def _show_slices(document: SplitDocument) -> None:
    def pick(point: Pick) -> None:
        if point.is_on_overview:
            move_window(document, excerpt.around(point.coordinates).origin, "start-at")
        else:
            element_picker(document)(point)

    decision, element = document.pictured.decision, followed_element(document)
    assert decision.tiling
    excerpt = Excerpt.of(cutting := decision.cutting)
    with st.container(horizontal=True, vertical_alignment="center"):
        if excerpt.shown_elements < cutting.elements:
            origin = _typed_index(document, "Start at", ", ".join("0" * len(excerpt.origin)), cutting.cut_shape)
            excerpt = Excerpt.of(cutting, origin) if origin else _excerpt_with(document, element)
        with st.container():
            hint = click_hint(excerpt.has_overview)
            show_caption(f"{excerpt.caption}, each labelled with its flat index. {hint}")
    show_chart(slices_figure(excerpt, decision.tiling, element), "slices", pick)
    show_formula(element_story(decision, element))


def _excerpt_with(document: SplitDocument, element: Element) -> Excerpt:
    """Return the excerpt last shown, moved only if it lacks the element."""
    cutting = document.pictured.decision.cutting
    last = document.memo("excerpt", lambda: [Excerpt.of(cutting)], document.pictured)
    last[0] = last[0].showing(input_index(cutting, element)) if cutting.holds(*element) else last[0]
    return last[0]


def _show_fetches(document: SplitDocument) -> None:
    decision, element = document.pictured.decision, followed_element(document)
    show_caption(
        f"These cuts do not divide the input into slices, but the kernel runs. This is what it fetches for up to "
        f"{SHOWN_INDICES} indices of up to {SHOWN_SLICES} slices. Click one, or probe any other under Index map."
    )
    show_chart(fetches_figure(decision.cutting, element), "slices", element_picker(document))
    show_formula(element_story(decision, element))


def _show_copy_out(document: SplitDocument) -> None:
    decision, element = document.pictured.decision, followed_element(document)
    assert decision.tiling
    plan, covered, position, shown = decision.plan, decision.tiling.covered, 0, "A row is"
    with st.container(horizontal=True, vertical_alignment="center"):
        if not plan or plan.range_count > FIRST_RANGES:
            position = first_position(decision)
            if element == clicked_element(document) and decision.cutting.holds(*element):
                position = min(decision.cutting.positions(element[0])[element[1]], covered - 1)
            [position] = _typed_index(document, "From position", str(position), [covered]) or [position]
            total = f" of {plan.range_count:,}" if plan else ""
            shown = f"Showing up to {FIRST_RANGES}{total} ranges, each"
        with st.container():
            show_caption(
                f"{shown} the part of a tile that belongs to one slice. A DMA moves whole 32-byte blocks only, so the "
                "head (h) and tail (t) are written one element at a time."
            )
    show_chart(ruler_figure(range_rows(decision, position)), "ranges")
    if plan:
        show_picture(document, "split.scalar_share")


def _show_cores(document: SplitDocument) -> None:
    report: SplitReport = document.pictured
    decision, cores = report.decision, report.case.hardware.cores
    tiling = decision.tiling
    assert tiling is not None
    tile = f"{counted(tiling.tile_elements, 'element')} ({byte_size(tiling.tile_elements * tiling.element_bytes)})"
    show_caption(
        f"The slices are joined in order, and go to {tiling.cores} of {counted(cores, 'core')} in whole 32-byte "
        f"blocks. A tile holds {tile}, and core 0 has {counted(tiling.tile_count(0), 'tile')}. Click one to follow it."
    )
    element = followed_element(document)
    show_chart(cores_figure(decision.cutting, tiling, cores, element), "cores", element_picker(document))
    show_formula(element_story(decision, element))


_CHECKS: Tab[SplitDocument] = Tab(
    "Input checks",
    "split.checks",
    caption="These are the conditions that stop the operator, in order. Nothing else is checked.",
)
TABS: tuple[Tab[SplitDocument], ...] = (
    replace(_CHECKS, when=lambda report: report.decision.refusal),
    Tab("Slices", "split.slices", _show_slices),
    Tab("Slices", "split.fetches", _show_fetches),
    Tab("Copy-out", "split.copy_out", _show_copy_out),
    Tab("Cores and tiles", "split.cores", _show_cores),
    Tab("Index map", show=show_index_map),
    Tab("Copy alignment", show=show_copy_rule),
    Tab("Tensor list", show=show_tensor_list),
    _CHECKS,
)
