"""The drawing with its controls, and the inspector beside it."""

from collections.abc import Sequence

import streamlit as st

from explorer.core.graph.findings import joined, quoted
from explorer.core.lowering.decision import Lowering
from explorer.core.lowering.templates import TEMPLATE_TITLES, Template
from explorer.core.report import Finding
from explorer.core.words import counted
from explorer.figures.graph.colouring import best_colouring, colourings
from explorer.figures.graph.drawing import graph_network
from explorer.figures.network.model import Network
from explorer.ui.pages.graph.inspector import show_inspector
from explorer.ui.pages.graph.viewing import GraphDocument, Viewing, viewing_of
from explorer.ui.widgets.controls import bound, choice_control
from explorer.ui.widgets.network_chart import neighbourhood_note, show_network
from explorer.ui.widgets.report_parts import show_findings
from explorer.ui.widgets.text import show_caption

DRAWING_WIDTH, INSPECTOR_WIDTH, HEIGHT = 670, 320, 496
MAX_FINDING_BUTTONS = 30
_HOW_TO_READ = (
    "Edges carry dtype [sizes] / [strides]. Click a box to inspect and edit it. "
    "Drag to pan, scroll to zoom, double-click to reset or see all."
)


def show_graph(document: GraphDocument) -> None:
    viewing = viewing_of(document)
    scene, search = viewing.scene, document.aside.values.get("search", "").strip()
    found = scene.search(search)
    with st.container(horizontal=True):
        with st.container(key="drawing"):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                look = {"format_func": "Colour: {}".format, "label_visibility": "collapsed", "width": 185}
                colouring = choice_control(
                    document.view, "colour", "Colour by", colourings(scene), best_colouring(scene), **look
                )
                _candidate_controls(document, viewing)
            networks: dict[object, Network] = document.memo("networks", dict, scene)
            if (colouring, search) not in networks:
                networks.clear()
                networks[colouring, search] = graph_network(scene, colouring, found)
            network, revision = networks[colouring, search], (document.id, scene.rewritten)
            show_network(network, viewing.cursor, "graph", revision, DRAWING_WIDTH, HEIGHT)
        with st.container(width=INSPECTOR_WIDTH):
            with st.container(horizontal=True, wrap=False, gap="xsmall"):
                _search_control(document, viewing)
                _finding_stepper(viewing)
            with st.container(height=HEIGHT, key="inspector"):
                if search:
                    _match_stepper(viewing, found)
                show_inspector(viewing)
    if scene.rewritten and scene.changes:
        show_caption(f"Rewritten: {joined(f'{quoted(name)} is {change}' for name, change in scene.changes.items())}.")
    else:
        show_caption(neighbourhood_note(network) or _HOW_TO_READ)


def show_findings_with_places(document: GraphDocument) -> None:
    viewing, findings = viewing_of(document), document.report.findings

    def go_to(finding: Finding) -> None:
        viewing.show_finding(finding)
        document.view.values["tab"] = "Graph"

    for number, finding in enumerate(findings[:MAX_FINDING_BUTTONS]):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            show_findings([finding], document.report)
            if viewing.scene.blamed(finding):
                st.button("Show node", key=f"to-picture-{number}", on_click=go_to, args=(finding,))
    if not findings or findings[MAX_FINDING_BUTTONS:]:
        show_findings(findings[MAX_FINDING_BUTTONS:], document.report)


def _candidate_controls(document: GraphDocument, viewing: Viewing) -> None:
    scene = viewing.scene
    if not (candidates := scene.candidates):
        return

    def title(template: Template) -> str:
        mark = ":green[:material/check:]" if isinstance(candidates[template], Lowering) else ":red[:material/close:]"
        return f"{mark} {TEMPLATE_TITLES[template]}"

    bound(
        st.segmented_control,
        "Candidate",
        document.view.key("candidate"),
        scene.template,
        viewing.show_candidate,
        options=list(candidates),
        format_func=title,
        required=True,
        label_visibility="collapsed",
    )
    bound(
        st.toggle,
        "Rewritten",
        document.view.key("rewritten"),
        scene.rewritten and bool(scene.changes),
        viewing.show_rewritten,
        disabled=not scene.changes,
        help=None if scene.changes else "The scheduler changes nothing for this candidate.",
    )


def _search_control(document: GraphDocument, viewing: Viewing) -> None:
    def search(text: str) -> None:
        document.aside.values["search"] = text
        viewing.cursor.go_to(viewing.scene.search(text.strip()))

    key, text = document.aside.key("search"), document.aside.values.get("search", "")
    look = {"placeholder": "Find a node", "label_visibility": "collapsed", "live": True}
    bound(st.text_input, "Find a node by name or operator", key, text, search, **look)


def _match_stepper(viewing: Viewing, found: Sequence[str]) -> None:
    chosen = viewing.cursor.chosen
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        place = f"{found.index(chosen) + 1:,} of " if chosen and chosen in found else ""
        show_caption(place + counted(len(found), "match", "matches"))
        st.button(
            "Next match", type="tertiary", disabled=not found, on_click=viewing.show_next_match, args=(list(found),)
        )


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
