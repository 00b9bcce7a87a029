"""In a page's sidebar: stepping through a kernel's stages or the other opened cases, and back to their list."""

from functools import partial

import streamlit as st

from explorer.core.case import Case
from explorer.core.words import shortened
from explorer.ui.state.compared_pair import open_pair, stage_pair
from explorer.ui.state.session import go_to, open_case
from explorer.ui.state.session_files import SessionFiles, session_files
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import set_widget

# How many cases the drop-down offers on each side of the open one.
REACH = 200


def show_stepper(workspace: Workspace) -> None:
    files = session_files()
    if not files or files.position is None or workspace.sample:
        return
    files.follow(workspace.case)
    opened, case = files.opened, files.opened.entries[files.position].case
    if (case.kind, case.name) != (workspace.case.kind, workspace.case.name):
        return
    files.edited[files.position] = workspace.case
    if files.other_reading and isinstance(case, Case):
        _show_other_reading(workspace, case, files.other_reading)
    stages = opened.stages_beside(files.position)
    steps = [
        each for each in (stages if len(stages) > 1 else opened.leads) if isinstance(opened.entries[each].case, Case)
    ]
    noun = "stage" if len(stages) > 1 else "case"
    here = steps.index(files.position) if len(steps) > 1 and files.position in steps else None
    if here is not None:
        _show_choice(files, steps, here, noun)
    if len(opened.entries) > 1 or opened.passed_over:
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Back to the list", icon=":material/list:", width="stretch", on_click=go_to, args=("",))
            if here is not None:
                _show_arrows(files, steps, here, noun)
    if pair := stage_pair(opened, files.position):
        st.button("Compare stages", icon=":material/compare_arrows:", width="stretch", on_click=open_pair, args=pair)


def _show_choice(files: SessionFiles, steps: list[int], here: int, noun: str) -> None:
    def label(step: int) -> str:
        entry = files.opened.entries[steps[step]]
        return f"{step + 1}/{len(steps)} {shortened(entry.stage_title if noun == 'stage' else entry.title, 40)}"

    key = "stepper"
    set_widget(key, here)
    st.selectbox(
        noun.capitalize(),
        range(max(here - REACH, 0), min(here + REACH, len(steps))),
        format_func=label,
        key=key,
        label_visibility="collapsed",
        on_change=lambda: files.step_to(steps[st.session_state[key]]),
    )


def _show_arrows(files: SessionFiles, steps: list[int], here: int, noun: str) -> None:
    arrow = partial(st.button, type="tertiary", width=32, on_click=lambda step: files.step_to(steps[step]))
    is_last = here == len(steps) - 1
    arrow(":material/chevron_left:", help=f"Previous {noun}", key="step-back", args=(here - 1,), disabled=not here)
    arrow(":material/chevron_right:", help=f"Next {noun}", key="step-on", args=(here + 1,), disabled=is_last)


def _show_other_reading(workspace: Workspace, first: Case, second: Case) -> None:
    if workspace.case in (first, second):
        st.button(
            "Read the strides the other way",
            help="NumPy counts strides in bytes, and PyTorch in elements.",
            on_click=open_case,
            args=(second if workspace.case == first else first,),
        )
