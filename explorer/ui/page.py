"""The frame of every page that edits a case: the form at the side, then verdict, pictures and report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from explorer.core.case import Case
from explorer.core.kinds import Topic
from explorer.core.report import AnyReport
from explorer.documents.report_html import result_html, steps_html
from explorer.figures.kinds import gallery_of
from explorer.formats.samples import load_sample, sample_paths, sample_title
from explorer.ui.state.address import write_address
from explorer.ui.state.compared_pair import show_compare_with_pinned, show_pin
from explorer.ui.state.session import open_case, workspaces
from explorer.ui.state.workspace import Workspace
from explorer.ui.tabs.share import show_share
from explorer.ui.tabs.sweep import show_sweep
from explorer.ui.tabs.what_if import show_suggestions
from explorer.ui.widgets.chart import show_chart
from explorer.ui.widgets.fields import example_value_fields, set_widget
from explorer.ui.widgets.lazy_containers import show_lazy_tabs
from explorer.ui.widgets.opening import show_opener_popover
from explorer.ui.widgets.report_parts import show_findings, show_verdict
from explorer.ui.widgets.stepper import show_stepper
from explorer.ui.widgets.text import show_caption, show_error

Part = Callable[[Workspace], None]


@dataclass(frozen=True, slots=True)
class Tab:
    """A tab, which a report has if the picture with the id `picture` applies to it and `when` holds.

    Under the caption stands that picture, or else `show`, which draws it with controls. One with no picture is a
    table or a trial. `show` draws `workspace.pictured`, and may raise `CaseError` to say why it cannot.
    """

    label: str
    picture: str = ""
    show: Part | None = None
    caption: str = ""
    when: Callable[[AnyReport], object] = lambda _: True

    def __call__(self, workspace: Workspace) -> None:
        if self.caption:
            show_caption(self.caption)
        if self.show:
            self.show(workspace)
        else:
            show_picture(workspace, self.picture)


@dataclass(frozen=True, slots=True)
class Page:
    """A topic's record among the pages. `form` fills the sidebar, and `findings` replaces the plain list."""

    first_sample: str
    form: Part
    tabs: Sequence[Tab]
    findings: Part = lambda workspace: show_findings(workspace.report.findings)


def show_case_page(topic: Topic, page: Page) -> None:
    if topic.name not in workspaces():
        workspaces()[topic.name] = Workspace(topic.name, _sample(page.first_sample), is_sample=True)
    workspace = workspaces()[topic.name]
    with st.sidebar:
        _show_sample_choice(topic, workspace)
    with st.container(key="verdict"):
        show_verdict(workspace.report, workspace.replay)
        if workspace.pictured is not workspace.report:
            show_error("The picture shows the last good case.")
        elif workspace.typed and workspace.problems:
            show_error(f"Showing the last good case. {workspace.problems[0]}")
    with st.container():
        if workspace.pictured.case is not None:
            show_tabs(workspace, "pictures", tabs_for(workspace.pictured, page.tabs))
    # After the picture, so that the browser draws it while the rest is on its way.
    with st.sidebar:
        _show_case_tools(workspace)
        page.form(workspace)
        example_value_fields(workspace)
    report_tabs: dict[str, Part] = {
        "Findings": page.findings,
        "Why": _show_steps,
        "What if": show_suggestions,
        "Sweep": show_sweep,
        "Details": _show_result,
        "Share": show_share,
    }
    show_tabs(workspace, "report", report_tabs)
    write_address(workspace)


def tabs_for(report: AnyReport, tabs: Sequence[Tab]) -> dict[str, Part]:
    pictures = gallery_of(report.case.kind).pictures
    applying = (tab for tab in tabs if not tab.picture or pictures[tab.picture].applies(report))
    return {tab.label: tab for tab in applying if tab.when(report)}


def show_picture(workspace: Workspace, picture_id: str) -> None:
    _, figure = gallery_of(workspace.pictured.case.kind).pictures[picture_id].drawn(workspace.pictured)
    show_chart(figure, picture_id.replace(".", "-"))


def show_tabs(workspace: Workspace, name: str, parts: Mapping[str, Part]) -> None:
    show_lazy_tabs(f"{workspace.page}-tabs-{name}", parts, workspace)


def _show_steps(workspace: Workspace) -> None:
    st.html(steps_html(workspace.report.steps))


def _show_result(workspace: Workspace) -> None:
    st.html(result_html(workspace.report, workspace.replay))


def _show_sample_choice(topic: Topic, workspace: Workspace) -> None:
    key, paths = f"{topic.name}-sample", sample_paths(*topic.kinds)
    set_widget(key, workspace.sample)
    st.selectbox(
        "Sample",
        list(paths),
        index=None,
        key=key,
        placeholder="Choose a sample",
        label_visibility="collapsed",
        format_func=lambda name: sample_title(name.removeprefix(f"{topic.name}_")),
        on_change=lambda: _open_sample(st.session_state[key]),
    )


def _show_case_tools(workspace: Workspace) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        show_opener_popover()
        step = partial(st.button, type="tertiary", width=32)
        step(":material/undo:", key="undo", help="Undo", on_click=workspace.undo, disabled=not workspace.past)
        step(":material/redo:", key="redo", help="Redo", on_click=workspace.redo, disabled=not workspace.future)
        show_pin(workspace)
    show_compare_with_pinned(workspace)
    show_stepper(workspace)
    case = workspace.case
    with st.container():
        if about := case.description if workspace.sample else "\n".join(filter(None, [case.name, case.description])):
            show_caption(about)


def _open_sample(name: str | None) -> None:
    if name:
        open_case(_sample(name), is_sample=True)


def _sample(name: str) -> Case:
    case = load_sample(name)
    if not isinstance(case, Case):
        raise case.errors[0]
    return case
