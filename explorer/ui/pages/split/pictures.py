"""The tabs of a split. They all follow one output element, which a click in any of them changes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from explorer.core.errors import CaseError
from explorer.core.split.decision import SplitDecision, SplitReport
from explorer.core.split.index_map import Exit
from explorer.core.split.plan import FIRST_RANGES
from explorer.core.split.tensor_list import look_up
from explorer.core.split.tiling import MAX_KERNEL_RANK
from explorer.core.words import byte_size, counted
from explorer.figures.split.checks import guards_figure, refusals_figure
from explorer.figures.split.cores import cores_figure
from explorer.figures.split.element import Element, element_pick, element_story, first_element, map_arithmetic
from explorer.figures.split.excerpt import Excerpt
from explorer.figures.split.fetches import SHOWN_INDICES, SHOWN_SLICES, fetches_figure
from explorer.figures.split.ruler import copy_rows, first_position, range_rows, ruler_figure, share_figure
from explorer.figures.split.slices import slices_figure
from explorer.figures.split.tensor_list import example_words, lookup_arithmetic, tensor_list_figure
from explorer.ui.chart import Pick, show_chart
from explorer.ui.fields import TYPING_PAUSE, integers, text_field
from explorer.ui.page import Part
from explorer.ui.pages.split.form import records_field
from explorer.ui.text import show_caption, show_error, show_facts, show_formula
from explorer.ui.window_controls import parse_index
from explorer.ui.workspace import Workspace

MOST_CHOICES = 50
ChoiceT = TypeVar("ChoiceT")


def pictures(report: SplitReport) -> dict[str, Part]:
    helpers: dict[str, Part] = {"Index map": _show_index_map, "Tensor list": _show_tensor_list}
    if report.decision.refusal:
        return {"Checks": _show_checks, "Copy-out": _show_copy_out} | helpers
    if report.decision.ordered_tiling is None:
        return {"Slices": _show_fetches, "Copy-out": _show_copy_out} | helpers | {"Checks": _show_checks}
    work: dict[str, Part] = {"Slices": _show_slices, "Copy-out": _show_copy_out, "Cores and tiles": _show_cores}
    return work | helpers | {"Checks": _show_checks}


def _element(workspace: Workspace) -> Element:
    """Return the element that was clicked, while it exists, and else one worth a look."""
    decision, clicked = workspace.pictured.decision, workspace.marks.get("element")
    is_gone = clicked and decision.ordered_tiling and not decision.cutting.holds(*clicked)
    return first_element(workspace.pictured) if is_gone or not clicked else clicked


def _picker(workspace: Workspace) -> Callable[[Pick], None]:
    def pick(point: Pick) -> None:
        if point.data:
            workspace.marks["element"] = tuple(map(int, point.data.split(":")))

    return pick


def _typed_index(workspace: Workspace, name: str, placeholder: str, sizes: Sequence[int]) -> tuple[int, ...] | None:
    text = st.text_input(
        name,
        key=workspace.key(f"{name}-{len(sizes)}"),
        placeholder=f"{name} {placeholder}",
        label_visibility="collapsed",
        live=TYPING_PAUSE,
        width=190,
        persist_state="session",
    )
    try:
        return parse_index(text, sizes) if text.strip() else None
    except CaseError as error:
        show_error(error.message)
        return None


def _show_slices(workspace: Workspace) -> None:
    decision, element = workspace.pictured.decision, _element(workspace)
    excerpt = Excerpt.of(cutting := decision.cutting)
    with st.container(horizontal=True, vertical_alignment="center"):
        if excerpt.shown_elements < cutting.elements:
            origin = _typed_index(workspace, "Start at", ", ".join("0" * len(excerpt.origin)), cutting.cut_shape)
            excerpt = Excerpt.of(cutting, origin)
        with st.container():
            show_caption(f"{excerpt.caption}, each labelled with its flat index in the input. Click one to follow it.")
    show_chart(slices_figure(excerpt, decision.tiling, element), "slices", _picker(workspace))
    show_formula(element_story(decision, element))


def _show_fetches(workspace: Workspace) -> None:
    decision, element = workspace.pictured.decision, _element(workspace)
    show_caption(
        f"These cuts do not divide the input into slices, but the kernel runs. This is what it fetches for up to "
        f"{SHOWN_INDICES} indices of up to {SHOWN_SLICES} slices. Click one, or probe any other under Index map."
    )
    show_chart(fetches_figure(decision.cutting, element), "slices", _picker(workspace))
    show_formula(element_story(decision, element))


def _show_copy_out(workspace: Workspace) -> None:
    decision: SplitDecision = workspace.pictured.decision
    if tiling := decision.ordered_tiling:
        position = first_position(decision)
        if (element := _element(workspace)) == workspace.marks.get("element") and decision.cutting.holds(*element):
            position = min(decision.cutting.positions(element[0])[element[1]], tiling.covered - 1)
        if decision.plan and decision.plan.range_count <= FIRST_RANGES:
            position = 0
        _show_ranges(workspace, decision, position)
    hint = "byte address:count, or address:count:block bytes, as in 4:20"
    records_field(workspace, "copies", "Copies of your own", ("address", "count", "block_bytes"), hint)
    if copies := decision.copies:
        first = _choose(workspace, "First copy shown", range(0, len(copies), FIRST_RANGES), "From copy {}".format)
        show_chart(ruler_figure(copy_rows(copies[first : first + FIRST_RANGES])), "copies")


def _show_ranges(workspace: Workspace, decision: SplitDecision, position: int) -> None:
    assert decision.tiling is not None
    plan, shown = decision.plan, "A row is"
    with st.container(horizontal=True, vertical_alignment="center"):
        if not plan or plan.range_count > FIRST_RANGES:
            [position] = _typed_index(workspace, "From position", str(position), [decision.tiling.covered]) or [
                position
            ]
            total = f" of {plan.range_count:,}" if plan else ""
            shown = f"Showing up to {FIRST_RANGES}{total} ranges, each"
        with st.container():
            show_caption(
                f"{shown} the part of a tile that belongs to one slice. A DMA moves whole 32-byte blocks only, so the "
                "head (h) and tail (t) are written one element at a time."
            )
    show_chart(ruler_figure(range_rows(decision, position)), "ranges")
    if plan:
        show_chart(share_figure(plan), "share")


def _show_cores(workspace: Workspace) -> None:
    report: SplitReport = workspace.pictured
    decision, cores = report.decision, report.case.hardware.cores
    tiling = decision.tiling
    assert tiling is not None
    tile = f"{counted(tiling.tile_elements, 'element')} ({byte_size(tiling.tile_elements * tiling.element_bytes)})"
    show_caption(
        f"The slices, laid end to end, go to {tiling.cores} of {counted(cores, 'core')} in whole 32-byte blocks. "
        f"A tile holds {tile}, and core 0 has {counted(tiling.tile_count(0), 'tile')}. Click one to follow it."
    )
    show_chart(cores_figure(decision.cutting, tiling, cores), "cores", _picker(workspace))
    show_formula(element_story(decision, _element(workspace)))


def _show_index_map(workspace: Workspace) -> None:
    report: SplitReport = workspace.pictured
    decision = report.decision
    if decision.probes is None:
        show_caption(f"The index map holds at most {MAX_KERNEL_RANK} dimensions, so it cannot be tried on this input.")
        return
    probes = [(probe.slice, probe.local) for probe in report.case.probes[:MOST_CHOICES]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            hint = "slice:index in the slice, as in 2:4, 0:99"
            records_field(workspace, "probes", "Probes", ("slice", "local"), hint)
        # A new list of probes starts on its last, which is the one being typed.
        choices = list(dict.fromkeys([*probes[::-1], _element(workspace)]))
        element = _choose(workspace, "Element", choices, lambda each: f"Show {element_pick(*each)}")
    if len(probes) > 1:
        answers = (fetch.source if fetch.exit is Exit.MAPPED else f"guard {fetch.exit}" for fetch in decision.probes)
        show_facts({element_pick(*probe): answer for probe, answer in zip(probes, answers, strict=False)})
    show_formula(map_arithmetic(decision.cutting, element))
    show_chart(guards_figure(decision.cutting, element), "guards")


def _show_tensor_list(workspace: Workspace) -> None:
    report: SplitReport = workspace.pictured
    image, example = report.case.tensor_list, example_words(report.decision.cutting.slice_count)
    words = image.words if image else example

    def pick(point: Pick) -> None:
        if point.data:
            workspace.marks["tensor"] = (words, int(point.data))

    tensors = list(image.lookups[:MOST_CHOICES]) if image else []
    clicked_in, clicked = workspace.marks.get("tensor", ((), 0))
    tensors = list(dict.fromkeys([clicked, *tensors] if clicked_in == words else tensors or [1]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            text_field(workspace, "tensor_list.words", "Words of the list", integers, derived=example)
        with st.container(width=220):
            along = None if workspace.value("tensor_list.words") else {"tensor_list.words": list(example)}
            text_field(workspace, "tensor_list.lookups", "Tensors to look up", integers, along=along)
        lookup = look_up(words, _choose(workspace, "Tensor", tensors, "Show tensor {}".format))
    made_up = "" if image else " The case gives no list, so this one is made up."
    show_caption(f"The kernel finds each slice's output in a list of 8-byte words.{made_up} Click an address.")
    show_chart(tensor_list_figure(words, lookup), "words", pick)
    show_formula(lookup_arithmetic(words, lookup))


def _show_checks(workspace: Workspace) -> None:
    show_caption("What stops the operator, in the order in which it happens. Nothing else is checked.")
    show_chart(refusals_figure(workspace.pictured), "checks")


def _choose(workspace: Workspace, label: str, choices: Sequence[ChoiceT], name: Callable[[ChoiceT], str]) -> ChoiceT:
    """Show a drop-down list if there is a choice. It starts afresh when the choices change."""
    if len(choices) == 1:
        return choices[0]
    key = workspace.key(f"{label}-{hash(tuple(choices))}")
    return st.selectbox(label, choices, format_func=name, key=key, label_visibility="collapsed", width=200)
