"""The tabs that try the kernel's three helpers on their own: index map, copy-out rule and tensor list."""

from collections.abc import Callable, Sequence
from typing import TypeVar
from zlib import crc32

import streamlit as st

from explorer.core.split.copy_out import copy_out
from explorer.core.split.decision import SplitReport
from explorer.core.split.index_map import Exit
from explorer.core.split.plan import FIRST_RANGES
from explorer.core.split.tensor_list import look_up
from explorer.core.split.tiling import MAX_KERNEL_RANK
from explorer.figures.split.checks import guards_figure
from explorer.figures.split.element import element_pick, map_arithmetic
from explorer.figures.split.ruler import copy_rows, ruler_figure
from explorer.figures.split.tensor_list import example_words, lookup_arithmetic, tensor_list_figure
from explorer.ui.pages.split.following import SplitDocument, followed_element
from explorer.ui.pages.split.form import records_field
from explorer.ui.widgets.chart import Pick, show_chart
from explorer.ui.widgets.controls import choice_control
from explorer.ui.widgets.fields import text_field
from explorer.ui.widgets.parsers import integers
from explorer.ui.widgets.text import show_caption, show_facts, show_formula

MOST_CHOICES = 50
EXAMPLE_COPIES = ((0, 24), (4, 20), (8, 3))
ChoiceT = TypeVar("ChoiceT")


def show_copy_rule(document: SplitDocument) -> None:
    report: SplitReport = document.pictured
    copies = report.decision.copies or [copy_out(*each, report.case.element_bytes) for each in EXAMPLE_COPIES]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            label = "Copies, each as byte address:count, or address:count:block bytes"
            examples = ", ".join(f"{address}:{count}" for address, count in EXAMPLE_COPIES)
            records_field(document, "copies", label, ("address", "count", "block_bytes"), examples)
        starts = range(0, len(copies), FIRST_RANGES)[:MOST_CHOICES]
        first = _choose(document, "First copy shown", starts, "From copy {}".format)
    examples = "" if report.decision.copies else " The case gives no copies, so these are examples."
    show_caption(f"The copy-out rule on its own: scalar head (h), one DMA of whole blocks, scalar tail (t).{examples}")
    show_chart(ruler_figure(copy_rows(copies[first : first + FIRST_RANGES])), "copies")


def show_index_map(document: SplitDocument) -> None:
    report: SplitReport = document.pictured
    decision = report.decision
    if decision.probes is None:
        show_caption(f"The index map holds at most {MAX_KERNEL_RANK} dimensions, so it cannot be tried on this input.")
        return
    probes = [(probe.slice, probe.local) for probe in report.case.probes[:MOST_CHOICES]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            records_field(document, "probes", "Probes, each as slice:index", ("slice", "local"), "2:4, 0:99")
        # A new list of probes starts on its last, which is the one being typed.
        choices = list(dict.fromkeys([*probes[::-1], followed_element(document)]))
        element = _choose(document, "Element", choices, lambda each: f"Show {element_pick(*each)}")
    show_formula(map_arithmetic(decision.cutting, element))
    show_chart(guards_figure(decision.cutting, element), "guards")
    if len(probes) > 1:
        answers = (fetch.source if fetch.exit is Exit.MAPPED else f"guard {fetch.exit}" for fetch in decision.probes)
        show_facts({element_pick(*probe): answer for probe, answer in zip(probes, answers, strict=False)})


def show_tensor_list(document: SplitDocument) -> None:
    report: SplitReport = document.pictured
    image, example = report.case.tensor_list, example_words(report.decision.cutting.slice_count)
    words = image.words if image else example

    def pick(point: Pick) -> None:
        if point.data:
            document.marks.tensor = int(point.data)

    last_tensor = max(len(words) - 1 - look_up(words, 0).table_word, 0)
    tensors = list(image.lookups[:MOST_CHOICES]) if image else []
    clicked = [each for each in [document.marks.tensor] if each is not None and 0 <= each <= last_tensor]
    tensors = list(dict.fromkeys([*clicked, *tensors] or [last_tensor]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container():
            text_field(document, "tensor_list.words", "Words of the list", integers, placeholder=example)
        with st.container(width=220):
            text_field(document, "tensor_list.lookups", "Tensors to look up", integers)
        lookup = look_up(words, _choose(document, "Tensor", tensors, "Show tensor {}".format))
    made_up = "" if image else " The case gives no list, so this one is an example."
    show_caption(f"The kernel finds each slice's output in a list of 8-byte words.{made_up} Click an address.")
    show_chart(tensor_list_figure(words, lookup), "words", pick)
    show_formula(lookup_arithmetic(words, lookup))


def _choose(document: SplitDocument, label: str, choices: Sequence[ChoiceT], name: Callable[[ChoiceT], str]) -> ChoiceT:
    """Show a drop-down list if there is a choice. It starts afresh when the choices change."""
    if len(choices) == 1:
        return choices[0]
    control = f"{label} {crc32(repr(list(choices)).encode()):x}"
    look = {"format_func": name, "label_visibility": "collapsed", "width": 200}
    return choice_control(document.aside, control, label, choices, choices[0], **look)
