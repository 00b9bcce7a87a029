"""The drawing with its controls, and the inspector beside it."""

from collections.abc import Sequence

import streamlit as st

from explorer.core.graph.findings import joined, quoted
from explorer.core.lowering.decision import Lowering
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Finding
from explorer.core.words import counted
from explorer.figures.graph.colouring import colourings
from explorer.figures.graph.drawing import graph_network
from explorer.ui.pages.graph.inspector import show_inspector
from explorer.ui.pages.graph.viewing import Viewing, viewing_of
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import set_widget
from explorer.ui.widgets.network_chart import neighbourhood_note, show_network
from explorer.ui.widgets.report_parts import show_findings
from explorer.ui.widgets.text import show_caption

DRAWING_WIDTH, INSPECTOR_WIDTH, HEIGHT = 670, 320, 496
MAX_FINDING_BUTTONS = 30
_HOW_TO_READ = (
    "Edges carry dtype [sizes] / [strides]. Click a box to inspect and edit it. "
    "Drag to pan, scroll to zoom, double-click to reset or see all."
)


def show_graph(workspace: Workspace) -> None:
    viewing = viewing_of(workspace)
    scene, colouring = viewing.scene, viewing.colouring
    found = scene.search(viewing.search)
    with st.container(horizontal=True):
        with st.container(key="drawing"):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                _colouring_control(viewing)
                _candidate_controls(viewing)
            drawn = (scene, colouring, viewing.search)
            if workspace.marks.get("drawn") != drawn:
                workspace.marks |= {"drawn": drawn, "network": graph_network(scene, colouring, found)}
            network = workspace.marks["network"]
            revision = (workspace.revision, scene.rewritten)
            show_network(network, viewing.cursor, "graph", revision, DRAWING_WIDTH, HEIGHT)
        with st.container(width=INSPECTOR_WIDTH):
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                _search_control(viewing)
                _finding_stepper(viewing)
            with st.container(height=HEIGHT, key="inspector"):
                if viewing.search:
                    _match_stepper(viewing, found)
                show_inspector(viewing)
    if scene.rewritten and scene.changes:
        show_caption(f"Rewritten: {joined(f'{quoted(name)} is {change}' for name, change in scene.changes.items())}.")
    else:
        show_caption(neighbourhood_note(network) or _HOW_TO_READ)


def show_findings_with_places(workspace: Workspace) -> None:
    viewing, findings = viewing_of(workspace), workspace.report.findings

    def go_to(finding: Finding) -> None:
        viewing.show_finding(finding)
        st.session_state[f"{workspace.page}-tabs-pictures"] = "Graph"

    for number, finding in enumerate(findings[:MAX_FINDING_BUTTONS]):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            show_findings([finding])
            if viewing.scene.blamed(finding):
                st.button("Show node", key=f"graph-finding-{number}", on_click=go_to, args=(finding,))
    if not findings or findings[MAX_FINDING_BUTTONS:]:
        show_findings(findings[MAX_FINDING_BUTTONS:])


def _colouring_control(viewing: Viewing) -> None:
    key = "graph-colouring"
    set_widget(key, viewing.colouring)
    st.selectbox(
        "Colour by",
        colourings(viewing.scene),
        key=key,
        format_func="Colour: {}".format,
        label_visibility="collapsed",
        width=185,
        on_change=lambda: setattr(viewing, "wanted", st.session_state[key]),
    )


def _candidate_controls(viewing: Viewing) -> None:
    scene, key, switch = viewing.scene, "graph-candidate", "graph-rewritten"
    if not (candidates := scene.candidates):
        return

    def title(template: Template) -> str:
        mark = ":green[:material/check:]" if isinstance(candidates[template], Lowering) else ":red[:material/close:]"
        return f"{mark} {TEMPLATE_TITLES[template]}"

    set_widget(key, scene.template)
    st.segmented_control(
        "Candidate",
        list(candidates),
        key=key,
        format_func=title,
        required=True,
        label_visibility="collapsed",
        on_change=lambda: viewing.show_candidate(st.session_state[key]),
    )
    set_widget(switch, scene.rewritten and bool(scene.changes))
    st.toggle(
        "Rewritten",
        key=switch,
        disabled=not scene.changes,
        help=None if scene.changes else "The scheduler changes nothing for this candidate.",
        on_change=lambda: viewing.show_rewritten(st.session_state[switch]),
    )


def _search_control(viewing: Viewing) -> None:
    key = "graph-search"

    def search() -> None:
        viewing.search = st.session_state[key].strip()
        viewing.cursor.go_to(viewing.scene.search(viewing.search))

    if st.session_state.get(key, "").strip() != viewing.search:
        set_widget(key, viewing.search)
    label = "Find a node by name or operator"
    st.text_input(label, key=key, placeholder="Find a node", label_visibility="collapsed", live=True, on_change=search)


def _match_stepper(viewing: Viewing, found: Sequence[str]) -> None:
    chosen = viewing.cursor.chosen
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        place = f"{found.index(chosen) + 1:,} of " if chosen and chosen in found else ""
        show_caption(place + counted(len(found), "match", "matches"))
        st.button("Next match", type="tertiary", disabled=not found, on_click=viewing.show_next_match)


def _finding_stepper(viewing: Viewing) -> None:
    scene = viewing.scene
    if not (findings := [finding for finding in scene.report.findings if scene.blamed(finding)]):
        return
    place = findings.index(scene.finding) + 1 if scene.finding in findings else 0
    st.button(
        f"Finding {place:,} of {len(findings):,}" if place else counted(len(findings), "finding"),
        key="graph-next-finding",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=viewing.show_finding,
        args=(findings[place % len(findings)],),
    )
