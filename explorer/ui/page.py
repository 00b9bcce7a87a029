"""The frame of every page that edits a case: the form at the side, then verdict, pictures and report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from explorer.core.case import Case
from explorer.core.kinds import Topic
from explorer.core.report import AnyReport
from explorer.core.words import shortened
from explorer.documents.report_html import result_html, steps_html
from explorer.figures.kinds import gallery_of
from explorer.formats.cases.json_text import case_text
from explorer.formats.samples import sample_paths, sample_title
from explorer.ui.state.address import address_query, link_query
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.draft import Form
from explorer.ui.state.keeper import session_keeper
from explorer.ui.state.session import open_document, session_store
from explorer.ui.state.store import original_of
from explorer.ui.tabs.share import show_share
from explorer.ui.tabs.sweep import show_sweep
from explorer.ui.tabs.what_if import show_suggestions
from explorer.ui.widgets.chart import show_chart
from explorer.ui.widgets.code_box import is_code_waiting
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.download import show_download
from explorer.ui.widgets.fields import example_value_fields
from explorer.ui.widgets.lazy_containers import show_lazy_tabs
from explorer.ui.widgets.opening import show_opener_popover
from explorer.ui.widgets.pin import show_compare_with_pinned, show_pin
from explorer.ui.widgets.report_parts import show_findings, show_verdict
from explorer.ui.widgets.stepper import show_stepper
from explorer.ui.widgets.text import show_caption, show_error

DocumentT = TypeVar("DocumentT", bound=AnyDocument, contravariant=True)


@dataclass(frozen=True)
class Tab(Generic[DocumentT]):
    """A tab, which a report has if the picture with the id `picture` applies to it and `when` holds.

    Under the caption stands that picture, or else `show`, which draws it with controls. One with no picture is a
    table or a trial. `show` draws `document.pictured`, and may raise `CaseError` to say why it cannot.
    """

    label: str
    picture: str = ""
    show: Callable[[DocumentT], None] | None = None
    caption: str = ""
    when: Callable[[AnyReport], object] = lambda _: True

    def __call__(self, document: DocumentT) -> None:
        if self.caption:
            show_caption(self.caption)
        if self.show:
            self.show(document)
        else:
            show_picture(document, self.picture)


@dataclass(frozen=True)
class Page(Generic[DocumentT]):
    """A topic's record among the pages. `sidebar` shows the fields, and `findings` replaces the plain list.

    `marks` is the dataclass of what the page remembers of its pictures.
    """

    first_sample: str
    sidebar: Callable[[DocumentT], None]
    tabs: Sequence[Tab[DocumentT]]
    marks: Callable[[], object]
    form: Form = field(default_factory=Form)
    findings: Callable[[DocumentT], None] = lambda document: show_findings(
        document.report.findings, document.report, document.replay
    )


def show_case_page(topic: Topic, page: Page[Any]) -> None:
    store = session_store()
    document = store.latest(topic.kinds) or store.resume(page.first_sample)
    if document is not next(reversed(store.documents.values())):
        store.show(document)
    with st.sidebar:
        _show_document_choice(topic, document)
    with st.container(key="verdict"):
        show_verdict(document.report, document.replay)
        if document.pictured is not document.report:
            show_error("The picture shows the last valid case.")
        elif reason := _why_outdated(document):
            with st.container(key="outdated"):
                show_error(f"Showing the last valid case. {reason}")
    with st.container():
        if document.pictured.case is not None:
            show_tabs(document, "tab", tabs_for(document.pictured, page.tabs))
    # After the picture, so that the browser draws it while the rest is on its way.
    with st.sidebar:
        _show_case_tools(document)
        page.sidebar(document)
        example_value_fields(document)
    report_tabs: dict[str, Callable[[Any], None]] = {
        "Findings": page.findings,
        "Why": _show_steps,
        "What if": show_suggestions,
        "Sweep": show_sweep,
        "Details": _show_result,
        "Share": show_share,
    }
    show_tabs(document, "report-tab", report_tabs)
    session_keeper().set_address(address_query(document), document.id)
    if link_query(document) is None:
        with st.sidebar:
            show_caption("This case is too big for a link, so closing the tab would lose it.")
            show_download("Save the case", f"{document.file_stem}.json", partial(case_text, document.case))


def _why_outdated(document: AnyDocument) -> str:
    """Return why the verdict is not on what was last typed, if it is not."""
    if document.draft.unreadable or document.draft.errors:
        return str(document.problems[0])
    return "The code has not filled the fields: see the note under it." if is_code_waiting(document) else ""


def tabs_for(report: AnyReport, tabs: Sequence[Tab[DocumentT]]) -> dict[str, Tab[DocumentT]]:
    pictures = gallery_of(report.case.kind).pictures
    applying = (tab for tab in tabs if not tab.picture or pictures[tab.picture].applies(report))
    return {tab.label: tab for tab in applying if tab.when(report)}


def show_picture(document: AnyDocument, picture_id: str) -> None:
    _, figure = gallery_of(document.pictured.case.kind).pictures[picture_id].drawn(document.pictured)
    show_chart(figure, picture_id.replace(".", "-"))


def show_tabs(document: DocumentT, name: str, parts: Mapping[str, Callable[[DocumentT], None]]) -> None:
    show_lazy_tabs(document.view, name, parts, document)


def _show_steps(document: AnyDocument) -> None:
    st.html(steps_html(document.report.steps))


def _show_result(document: AnyDocument) -> None:
    st.html(result_html(document.report, document.replay))


def _show_document_choice(topic: Topic, document: AnyDocument) -> None:
    """Offer the page's typed cases, then its samples. Opened files have their own list."""
    store = session_store()
    own = [each for each in store.documents.values() if each.origin is None and each.page == topic.name]
    own.sort(key=lambda each: each.id)
    choices: dict[str, AnyDocument | str] = {
        f"Yours {number}: {shortened(each.title, 40)}": each for number, each in enumerate(own, start=1)
    }
    for name in sample_paths(*topic.kinds):
        is_edited = (known := store.find(name)) and not known.draft.is_original
        choices[sample_title(name.removeprefix(f"{topic.name}_")) + " (edited)" * bool(is_edited)] = name

    def choose(label: str | None) -> None:
        if choice := choices.get(label or ""):
            open_document(store.resume(choice) if isinstance(choice, str) else choice)

    shown = next((label for label, each in choices.items() if each is document or each == document.origin), None)
    options = {"index": None, "placeholder": "Choose a sample", "label_visibility": "collapsed"}
    bound(st.selectbox, "Sample", f"{topic.name}-sample", shown, choose, options=list(choices), **options)


def _show_case_tools(document: AnyDocument) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        show_opener_popover()
        step = partial(st.button, type="tertiary", width=22)
        step(":material/undo:", key="undo", help="Undo", on_click=document.undo, disabled=not document.past)
        step(":material/redo:", key="redo", help="Redo", on_click=document.redo, disabled=not document.future)
        is_changed = document.origin and not document.draft.is_original
        tip = "Restore the original. Undo brings your edits back."
        step(
            ":material/restart_alt:",
            key="restore",
            help=tip,
            on_click=partial(_restore, document),
            disabled=not is_changed,
        )
        show_pin(document)
    show_compare_with_pinned(document)
    show_stepper(document)
    case = document.case
    with st.container():
        if about := case.description if document.sample else "\n".join(filter(None, [case.name, case.description])):
            show_caption(about)


def _restore(document: AnyDocument) -> None:
    if document.origin and isinstance(original := original_of(document.origin), Case):
        document.restore(original)
