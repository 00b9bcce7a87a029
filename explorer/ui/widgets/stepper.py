"""In a page's sidebar: stepping through the opened cases and a kernel's stages, and back to their list."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from explorer.core.case import Case
from explorer.core.words import shortened
from explorer.formats.files.opened import Entry, Opened
from explorer.formats.pasted.reader import is_read_as_bytes
from explorer.ui.state.compared_pair import stage_pair
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.session import go_to, open_entries, open_entry, session_store
from explorer.ui.widgets.controls import bound

# How many cases the drop-down offers on each side of the open one.
REACH = 200


def show_stepper(document: AnyDocument) -> None:
    files = session_store().files
    if not files or (position := files.positions.get(id(document.origin))) is None:
        return
    opened = files.opened
    if (other := files.other_reading) and isinstance(first := opened.entries[position].case, Case):
        _show_other_reading(document, first, other)
    stages = opened.stages_beside(position)
    lead = next((each for each in stages if each in opened.leads), position)
    leads = [each for each in opened.leads if each == lead or not opened.entries[each].damage]
    _show_steps(opened, leads, lead, "case", lambda entry: entry.kernel or entry.title)
    _show_steps(opened, stages, position, "stage", lambda entry: "✖ " * bool(entry.damage) + entry.stage_title)
    if len(opened.entries) > 1 or opened.passed_over:
        st.button("Back to the list", icon=":material/list:", width="stretch", on_click=go_to, args=("",))
    if pair := stage_pair(opened, position):
        compare = partial(open_entries, opened, *pair)
        st.button("Compare stages", icon=":material/compare_arrows:", width="stretch", on_click=compare)


def _show_steps(opened: Opened, steps: Sequence[int], position: int, noun: str, title: Callable[[Entry], str]) -> None:
    """The arrows pass over a stage once it has said that it is damaged."""
    if len(steps) < 2 or position not in steps:
        return
    here = steps.index(position)

    def step_to(step: int) -> None:
        open_entry(opened.entries[steps[step]])

    with st.container(horizontal=True, gap="xsmall", wrap=False, vertical_alignment="center"):
        bound(
            st.selectbox,
            noun.capitalize(),
            f"stepper-{noun}",
            here,
            step_to,
            options=range(max(here - REACH, 0), min(here + REACH, len(steps))),
            format_func=lambda step: f"{step + 1}/{len(steps)} {shortened(title(opened.entries[steps[step]]), 40)}",
            label_visibility="collapsed",
        )
        for icon, key, word, ahead in (
            ("left", "back", "Previous", range(here - 1, -1, -1)),
            ("right", "on", "Next", range(here + 1, len(steps))),
        ):
            to = next((step for step in ahead if not opened.entries[steps[step]].damage), None)
            arrow = partial(st.button, type="tertiary", width=22, on_click=step_to, args=(to,), disabled=to is None)
            arrow(f":material/chevron_{icon}:", f"{noun}-{key}", f"{word} {noun}")


def _show_other_reading(document: AnyDocument, first: Case, second: Case) -> None:
    if document.case in (first, second):
        other = second if document.case == first else first
        st.button(
            f"Read strides as {'bytes' if is_read_as_bytes(other) else 'elements'}",
            help="NumPy counts strides in bytes, and PyTorch in elements.",
            on_click=document.apply,
            args=(other,),
        )
