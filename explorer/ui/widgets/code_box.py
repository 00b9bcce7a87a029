"""On the Gather and Roll pages: a box that reads code, and the code that the present case stands for."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.code.unknowns import IncompleteCode
from explorer.formats.files.opening import opened_cases
from explorer.formats.format import NotModelled
from explorer.formats.reading import read_text
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.draft import Typed
from explorer.ui.state.open_files import OpenFiles
from explorer.ui.state.session import start_with_files
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.copyable import show_copyable
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.opening import PASTED, show_errors
from explorer.ui.widgets.text import show_caption, show_error
from explorer.ui.widgets.unknown_fields import Cases, Questions, show_questions

CODE_TIP = (
    "PyTorch or NumPy lines with the tensors and the call. They are parsed, never run. Ctrl+Enter fills the fields."
)
_CODE = "code"


def code_field(document: AnyDocument, placeholder: str) -> None:
    """Code fills the form's fields at once, unless something is typed in them. Then a button does."""
    text = (document.note(_CODE) or Typed("")).text

    def read(code: str) -> tuple[Cases, Questions | None]:
        cases = read_text(code) if code.strip() else []
        questions = Questions.about(cases, document.aside.values)
        return (questions.answered() or []) if questions else cases, questions

    def take(code: str, cases: Cases) -> None:
        own = None if document.draft.texts else _own_case(document, cases)
        document.change(_CODE, code, lambda case: own or case, lambda _: "")
        document.finish_typing()
        if _is_for_elsewhere(document, cases):
            start_with_files(OpenFiles(opened_cases(PASTED, cases)))

    key, options = document.view.key(_CODE), {"placeholder": placeholder, "help": CODE_TIP, "height": 92}
    bound(st.text_area, "PyTorch code", key, text, lambda code: take(code, read(code)[0]), **options)
    cases, questions = document.memo(_CODE, lambda: read(text), text)
    with st.container():
        if questions:
            cases = questions.answered() or []
            show_questions(key, questions, partial(take, text))
        faulty = (case for case in cases if isinstance(case, InvalidCase))
        show_errors(
            [error for case in faulty if not isinstance(case, IncompleteCode | NotModelled) for error in case.errors]
        )
        if (own := _own_case(document, cases)) and own != document.case:
            show_caption("The fields have changed since this code was read, or hold what you typed.")
            st.button("Fill the fields from this code", on_click=document.apply, args=(own,))
        elif not own and not _is_for_elsewhere(document, cases) and any(isinstance(case, Case) for case in cases):
            show_error(f"The code has no {document.case.kind} yet. For a view, use the View page.")


def is_code_waiting(document: AnyDocument) -> bool:
    """Tell whether the last edit was code that gave the page no case."""
    code, before = document.note(_CODE), document.past[-1] if document.past else document.draft
    return bool(code and code.text.strip()) and code is not before.notes.get(_CODE) and document.case is before.case


def show_case_as_code(document: AnyDocument, write: Callable[[Any], str]) -> None:
    def show() -> None:
        try:
            code = write(document.case)
        except CaseError as error:
            show_error(str(error))
            return
        show_copyable("code", code, "python")

    show_lazy_expander(document, "This case in PyTorch", show)


def _own_case(document: AnyDocument, cases: Cases) -> Case | None:
    read = [case for case in cases if isinstance(case, Case)]
    return read[0] if [case.kind for case in read] == [document.case.kind] else None


def _is_for_elsewhere(document: AnyDocument, cases: Cases) -> bool:
    """Several cases, or one for another page, open as pasted text does. After views, the call is still to be typed."""
    return not _own_case(document, cases) and any(isinstance(case, Case) and case.kind != "view" for case in cases)
