"""On the Gather and Roll pages: a box that reads code, and the code that the present case stands for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from explorer.core.case import Case, InvalidCase
from explorer.core.errors import CaseError
from explorer.formats.code.unknowns import IncompleteCode
from explorer.formats.files.opening import opened_cases
from explorer.formats.format import NotModelled
from explorer.formats.reading import read_text
from explorer.ui.component import mount
from explorer.ui.state.session_files import SessionFiles, start_with_files
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import set_widget
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.opening import PASTED, show_errors
from explorer.ui.widgets.text import show_caption, show_error
from explorer.ui.widgets.unknown_fields import Cases, Questions, show_questions

CODE_TIP = "PyTorch or NumPy lines with the tensors and the call. They are parsed, never run. Ctrl+Enter reads them."
# The clipboard's own API is missing on a server that is reached by plain HTTP.
_COPY = """function run(text, { parentElement }) {
  const button = parentElement.querySelector("button");
  button.textContent = "Copy";
  button.onclick = () => {
    const fill = (event) => { event.clipboardData.setData("text/plain", text); event.preventDefault(); };
    document.addEventListener("copy", fill, { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : "Select the text to copy it";
  };
}"""


@dataclass
class _Box:
    """`case` is what the text last gave."""

    text: str = ""
    case: Case | None = None
    errors: list[CaseError] = field(default_factory=list)
    questions: Questions | None = None


def code_field(workspace: Workspace, placeholder: str) -> None:
    key = f"{workspace.page}-code"
    box: _Box = workspace.marks.setdefault("code", _Box())

    def commit() -> None:
        box.text = st.session_state[key]
        cases = read_text(box.text) if box.text.strip() else []
        earlier, box.questions = box.questions, Questions.about(cases)
        if earlier and box.questions:
            box.questions.texts, box.questions.dtypes = earlier.texts, earlier.dtypes
        _take(workspace, box, (box.questions.answered() or []) if box.questions else cases)

    set_widget(key, box.text)
    st.text_area("PyTorch code", key=key, on_change=commit, placeholder=placeholder, help=CODE_TIP, height=92)
    with st.container():
        if box.questions:
            show_questions(key, box.questions, partial(_take, workspace, box))
        show_errors(box.errors)
        if box.case and box.case != workspace.case:
            show_caption("The case has been changed since this code was read.")
            st.button("Show the code's case again", on_click=workspace.apply, args=(box.case,))


def show_case_as_code(workspace: Workspace, write: Callable[[Any], str]) -> None:
    def show() -> None:
        try:
            code = write(workspace.case)
        except CaseError as error:
            show_error(str(error))
            return
        st.code(code, wrap_lines=True)
        mount("copy", _COPY, f"{workspace.page}-copy", code, html='<button class="copy" type="button">Copy</button>')

    show_lazy_expander(workspace.page, "This case in PyTorch", show)


def _take(workspace: Workspace, box: _Box, cases: Cases) -> None:
    """Show the page's one case here. Several, or one for another page, open as pasted text does."""
    read = [case for case in cases if isinstance(case, Case)]
    faulty = (case for case in cases if isinstance(case, InvalidCase) and not isinstance(case, IncompleteCode))
    box.errors = [error for case in faulty if not isinstance(case, NotModelled) for error in case.errors]
    box.case = None
    if [case.kind for case in read] == [workspace.case.kind]:
        workspace.sample = None
        workspace.apply(read[0])
        box.case = workspace.case
    elif read and all(case.kind == "view" for case in read):
        # The call is most likely still to be typed.
        box.errors = [CaseError("", f"The code has no {workspace.case.kind} yet. For a view, use the View page.")]
    elif read:
        start_with_files(SessionFiles(opened_cases(PASTED, cases)))
