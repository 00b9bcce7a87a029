"""In a page's sidebar: stepping through the opened cases and a kernel's stages, and back to their list."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from explorer.core.case import Case
from explorer.core.words import shortened
from explorer.formats.files.opened import Entry, Opened
from explorer.ui.state.compared_pair import stage_pair
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.session import go_to, open_entry, open_pair, session_store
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
    stages, leads = opened.stages_beside(position), _readable(opened, opened.leads)
    lead = next((each for each in stages if each in leads), position)
    _show_steps(opened, leads, lead, "case", lambda entry: entry.kernel or entry.title)
    _show_steps(opened, _readable(opened, stages), position, "stage", lambda entry: entry.stage_title)
    if len(opened.entries) > 1 or opened.passed_over:
        st.button("Back to the list", icon=":material/list:", width="stretch", on_click=go_to, args=("",))
    if pair := stage_pair(opened, position):
        st.button("Compare stages", icon=":material/compare_arrows:", width="stretch", on_click=open_pair, args=pair)


def _readable(opened: Opened, positions: Iterable[int]) -> list[int]:
    return [each for each in positions if isinstance(opened.entries[each].case, Case)]


def _show_steps(opened: Opened, steps: list[int], position: int, noun: str, title: Callable[[Entry], str]) -> None:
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
        arrow = partial(st.button, type="tertiary", width=22, on_click=step_to)
        is_last = here == len(steps) - 1
        arrow(":material/chevron_left:", f"{noun}-back", f"Previous {noun}", args=(here - 1,), disabled=not here)
        arrow(":material/chevron_right:", f"{noun}-on", f"Next {noun}", args=(here + 1,), disabled=is_last)


def _show_other_reading(document: AnyDocument, first: Case, second: Case) -> None:
    if document.case in (first, second):
        st.button(
            "Read the strides the other way",
            help="NumPy counts strides in bytes, and PyTorch in elements.",
            on_click=document.apply,
            args=(second if document.case == first else first,),
        )
