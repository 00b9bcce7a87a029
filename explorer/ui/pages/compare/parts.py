"""The Compare page's tabs."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar, cast

import streamlit as st

from explorer.core.kinds import KINDS
from explorer.core.report import AnyReport
from explorer.core.words import counted, shortened
from explorer.documents.report_html import badge_html
from explorer.documents.text_html import with_terms
from explorer.figures.compare import changes_network, fork_figure
from explorer.figures.kinds import pictures_of
from explorer.figures.picture import Picture
from explorer.ui.pages.compare.tables import differences_html, nodes_html, steps_html
from explorer.ui.state.compared_pair import ComparedPair
from explorer.ui.state.session import session_store
from explorer.ui.widgets.chart import show_chart
from explorer.ui.widgets.controls import choice_control, flag_control
from explorer.ui.widgets.network_chart import Cursor, show_network
from explorer.ui.widgets.report_parts import show_findings
from explorer.ui.widgets.text import show_caption

DRAWING_WIDTH, DRAWING_HEIGHT = 800, 370
FOCUSED_NODES = 30
ValueT = TypeVar("ValueT")


def show_nodes(pair: ComparedPair) -> None:
    changes = pair.comparison.nodes
    cursor = _kept(pair, "cursor", lambda: Cursor(focus=tuple(changes)[:FOCUSED_NODES]))
    drawing, listing = st.columns([8, 5])
    with drawing:
        network = _kept(pair, "network", lambda: changes_network(pair.comparison))
        show_network(network, cursor, "changes", pair.revision, DRAWING_WIDTH, DRAWING_HEIGHT)
        show_caption(
            "Both graphs in one. A red arrow is only in A, and a green one only in B. Click a node to list it first."
        )
    with listing:
        key = f"compare-node-{pair.revision}"
        st.selectbox(
            "Go to a node",
            list(changes),
            index=None,
            key=key,
            placeholder="Go to a node",
            label_visibility="collapsed",
            format_func=lambda name: f"{shortened(changes[name].name)} ({changes[name].change})",
            on_change=lambda: cursor.go_to(list(filter(None, [st.session_state[key]]))),
        )
        with st.container(height=DRAWING_HEIGHT - 30, border=False):
            st.html(nodes_html([changes[name] for name in sorted(changes, key=lambda name: name != cursor.chosen)]))


def show_pictures(pair: ComparedPair) -> None:
    reports = pair.comparison.reports
    galleries = _kept(pair, "pictures", lambda: list(map(_exported_pictures, reports)))
    if not any(galleries):
        show_caption("Neither case has anything to draw.")
        return
    # Pictures that both sides have are chosen together, and otherwise each side has its own choice.
    is_shared = not galleries[0].keys().isdisjoint(galleries[1])
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_shared:
            chosen = [_chosen_picture("Picture", galleries[0] | galleries[1])] * 2
        else:
            chosen = [_chosen_picture(f"Picture of {'AB'[side]}", each) for side, each in enumerate(galleries)]
        # Address maps and drawings of graphs are hard to read at half the width.
        needs_room = any(KINDS[report.kind].has_nodes for report in reports if report.kind in KINDS)
        is_wide = flag_control(session_store().controls, f"compare-wide-{needs_room}", "Full width", needs_room)
    places = [st.container(), st.container()] if is_wide else st.container(key="halves").columns(2, gap="medium")
    for letter, place, report, pictures, name in zip("AB", places, reports, galleries, chosen, strict=True):
        title, figure = f"{letter} has no such picture.", None
        if name in pictures:
            title, figure = _kept(pair, f"{letter} {name}", partial(pictures[name].drawn_or_note, report))
        with place:
            st.html(f'<div class="caption">{badge_html(letter, f"side-{letter}")} {with_terms(title)}</div>')
            if figure:
                show_chart(figure.with_layout(uirevision=f"{pair.revision} {name}"), f"picture-{letter}")


def show_inputs(pair: ComparedPair) -> None:
    comparison = pair.comparison
    if comparison.inputs:
        show_caption("The fields that differ. A field that a case omits has its default value.")
        st.html(differences_html(comparison.inputs))
    else:
        show_caption("Only the nodes differ." if comparison.nodes else "The inputs are the same.")


def show_rules(pair: ComparedPair) -> None:
    comparison = pair.comparison
    show_chart(fork_figure(comparison), "fork")
    st.html(steps_html(comparison.steps, comparison.parting))


def show_results(pair: ComparedPair) -> None:
    if results := pair.comparison.results:
        show_caption("What differs in the result, with the same field names as the JSON report.")
        st.html(differences_html(results))
    else:
        show_caption("The results are the same.")


def show_own_findings(pair: ComparedPair) -> None:
    own = pair.comparison.own_findings
    for letter, column, findings in zip("AB", st.columns(2), own, strict=True):
        with column:
            st.html(f"<b>Only in</b> {badge_html(letter, f'side-{letter}')}")
            show_findings(findings)
    if shared := len(pair.comparison.before.findings) - len(own[0]):
        show_caption(f"Both also have {counted(shared, 'finding')} in the same words.")


def _kept(pair: ComparedPair, name: str, compute: Callable[[], ValueT]) -> ValueT:
    if name not in pair.drawn:
        pair.drawn[name] = compute()
    return cast(ValueT, pair.drawn[name])


def _exported_pictures(report: AnyReport) -> dict[str, Picture]:
    return {picture.id: picture for picture in pictures_of(report) if picture.is_exported}


def _chosen_picture(label: str, pictures: dict[str, Picture]) -> str:
    if not pictures:
        return ""
    ids, controls = list(pictures), session_store().controls
    options = {"format_func": lambda name: pictures[name].title, "label_visibility": "collapsed", "width": 340}
    return choice_control(controls, f"compare-{label}", label, ids, ids[0], **options)
