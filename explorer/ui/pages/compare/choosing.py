"""Choosing the Compare page's two cases: from a list, pasted or uploaded, or stage by stage."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.kinds import TOPICS
from explorer.core.words import shortened
from explorer.documents.report_html import badge_html
from explorer.formats.files.opened import Opened
from explorer.formats.samples import sample_paths, sample_title
from explorer.ui.state.compared_pair import ComparedCase, ComparedPair, entry_title, like_stages, stage_pair
from explorer.ui.state.session import open_document, open_entries, open_pair, session_store, with_reading
from explorer.ui.widgets.controls import text_control
from explorer.ui.widgets.opening import read_given, show_errors
from explorer.ui.widgets.stepper import REACH


def show_choice(pair: ComparedPair, number: int) -> None:
    side, letter = pair.sides[number], "AB"[number]
    key, choices = f"compare-{letter}-{pair.revision}", _choices(pair, side)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", wrap=False):
        st.html(badge_html(letter, f"side-{letter}"), width="content")
        st.selectbox(
            f"Case {letter}",
            list(choices),
            key=key,
            label_visibility="collapsed",
            on_change=lambda: _choose(pair, number, choices[st.session_state[key]]),
        )
        with st.popover("Paste or upload", key=f"{key}-popover"), st.container(width=480):
            _show_opener(pair, number, key)
        tool = partial(st.button, type="tertiary", width=32)
        if isinstance(side.case, Case):
            edit = partial(_edit, pair, number, side.case)
            tool(":material/edit:", key=f"edit-{letter}", help=f"Open {letter} on its own page", on_click=edit)
        if not number:
            tool(
                ":material/swap_horiz:",
                key="swap",
                help="Swap A and B",
                on_click=open_pair,
                args=pair.sides[::-1],
            )


def show_stage_steps(pair: ComparedPair) -> None:
    """Step through a kernel's stages two at a time, if both sides are among them."""
    before, after = pair.sides
    if not (opened := after.opened) or before.opened is not opened:
        return
    # A side that has just turned out damaged keeps its place, so that one can step past it.
    like = {
        *like_stages(opened, after.position),
        *(side.position for side in pair.sides if side.entry and side.entry.damage),
    }
    stages = [each for each in opened.stages_beside(after.position) if each in like]
    if len(stages) < 3 or before.position not in stages or after.position not in stages:
        return
    here = stages.index(after.position)

    def step(later: int) -> None:
        open_entries(opened, stages[later - 1], stages[later])

    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="center"):
        button = partial(st.button, type="tertiary", on_click=step)
        button("Earlier stages", icon=":material/chevron_left:", args=(here - 1,), disabled=here < 2)
        st.html(f"<b>Stage {stages.index(before.position) + 1} → {here + 1} of {len(stages)}</b>", width="content")
        is_last = here == len(stages) - 1
        button(
            "Later stages", icon=":material/chevron_right:", icon_position="right", args=(here + 1,), disabled=is_last
        )


def _choices(pair: ComparedPair, side: ComparedCase) -> dict[str, Callable[[], ComparedCase]]:
    """Return what a side can become, by label: itself, the pinned case, the pages' cases, opened files, samples."""
    choices: dict[str, Callable[[], ComparedCase]] = {shortened(side.title, 90): lambda: side}
    store = session_store()
    if pinned := store.pin:
        choices[f"Pinned: {shortened(pinned.title)}"] = lambda: pinned
    for topic in TOPICS:
        if document := store.latest(topic.kinds):
            choices[f"As on the {topic.name} page now"] = partial(ComparedCase.of_document, document)
    files = store.files
    if opened := side.opened or (files and files.opened) or pair.sides[0].opened or pair.sides[1].opened:
        for position in range(len(opened.entries))[max(side.position - REACH, 0) : side.position + REACH]:
            title = shortened(entry_title(opened.entries[position]), 80)
            choices[f"Opened {position + 1}: {title}"] = partial(ComparedCase.of_entry, opened, position)
    for name, file in sorted(sample_paths().items(), key=lambda item: item[1].parent.name != side.case.kind):
        label = f"{file.parent.name} sample: {sample_title(name)}"
        choices[label] = partial(ComparedCase.of_sample, name)
        if (edited := store.find(name)) and not edited.draft.is_original:
            choices[f"{label} (edited)"] = partial(ComparedCase.of_document, edited)
    return choices


def _choose(pair: ComparedPair, number: int, choice: Callable[[], ComparedCase]) -> None:
    with_reading(lambda: _set_side(pair, number, choice()))


def _edit(pair: ComparedPair, number: int, case: Case) -> None:
    """Open a side's document. From then on, the side follows it."""
    store, side = session_store(), pair.sides[number]
    document = store.resume(side.entry) if side.entry else store.document_of(side)
    document = document or store.open(case, is_sample=side.is_sample)
    _set_side(pair, number, side.following(document))
    open_document(document)


def _set_side(pair: ComparedPair, number: int, side: ComparedCase) -> None:
    session_store().compare(*((pair.sides[0], side) if number else (side, pair.sides[1])))


def _show_opener(pair: ComparedPair, number: int, key: str) -> None:
    drops = st.session_state.get(f"{key}-drops", 0)
    label = "Drop one file for this side; two files, or a zip of a dump folder, fill both sides"
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"{key}-upload-{drops}")
    text = text_control(
        session_store().controls,
        f"compare-paste-{number}",
        "Or paste a view, dump, log, case or share link",
        st.text_area,
        height=98,
    )
    if st.button("Open", key=f"{key}-open", type="primary") or uploads:
        if invalid := _take(pair, number, read_given(uploads, text)):
            st.session_state[f"{key}-errors"] = [error for case in invalid for error in case.errors]
            st.session_state[f"{key}-drops"] = drops + 1
        st.rerun()
    show_errors(st.session_state.get(f"{key}-errors", []))


def _take(pair: ComparedPair, number: int, opened: Opened) -> list[InvalidCase]:
    """Compare what was read. If nothing could be, leave both sides as they are, and return why."""
    if opened.is_unreadable:
        return opened.damaged
    first_two = range(2) if len(opened.entries) == 2 else opened.leads[:2]
    if opened.entries[opened.first].damage and opened.stages_beside(opened.first):
        _set_side(pair, number, ComparedCase.of_entry(opened, opened.first))
    elif stages := stage_pair(opened, opened.first):
        open_entries(opened, *stages)
    elif len(first_two) == 2:
        open_entries(opened, *first_two)
    else:
        _set_side(pair, number, ComparedCase.of_entry(opened, opened.first))
    return []
