"""Widgets that make one edit each, deep in a graph, where no dotted path of the draft reaches.

A refused edit keeps what was typed, and says why beside it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from pydantic import ValidationError

from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.core.field_errors import case_errors
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import set_widget
from explorer.ui.widgets.text import show_error

# Each takes the page's case and returns the edited one, or raises CaseError.
Action = Callable[[Any], Case]
Edit = Callable[[Any, Any], Case]


@dataclass(frozen=True, slots=True)
class Editor:
    """The fields of one thing, such as a node. `subject` tells it from others, so that a refusal stays with it."""

    workspace: Workspace
    subject: object = None

    def text(self, name: str, label: str, value: str, edit: Edit, **options: Any) -> None:
        self.field(st.text_input, name, label, value, lambda case, text: edit(case, text.strip()), **options)

    def choice(
        self,
        name: str,
        label: str,
        value: Any,
        choices: Sequence[Any],
        edit: Edit,
        **options: Any,
    ) -> None:
        offered = choices if value is None or value in choices else [value, *choices]
        self.field(st.selectbox, name, label, value, edit, options=offered, **options)

    def field(
        self,
        widget: Callable[..., object],
        name: str,
        label: str,
        value: Any,
        edit: Edit,
        **options: Any,
    ) -> None:
        key = self._key(name)

        def commit() -> None:
            self._attempt(name, lambda case: edit(case, st.session_state[key]), st.session_state[key])
            if options.get("live") and not self._entered(name):
                self._remember(name, st.session_state[key], "")  # Tidying the text would disturb the typing.

        entered, message = self._entered(name) or (value, "")
        set_widget(key, entered)
        widget(label, key=key, on_change=commit, **options)
        if message:
            show_error(message)

    def button(self, name: str, label: str, edit: Action, **options: Any) -> None:
        st.button(label, key=self._key(name), on_click=self._attempt, args=(name, edit, None), **options)

    def show_refusal(self, name: str) -> None:
        """Say why a button did nothing."""
        if refusal := self._entered(name):
            show_error(refusal[1])

    def _key(self, name: str) -> str:
        return f"{self.workspace.page}-edit-{name}"

    def _attempt(self, name: str, edit: Action, entered: object) -> None:
        workspace = self.workspace
        workspace.marks.pop(f"entered {name}", None)
        try:
            case = edit(workspace.case)
        except (CaseError, ValidationError) as error:
            message = "\n".join(map(str, case_errors(error)[:3]))
            self._remember(name, entered, message)
            return
        if case != workspace.case:
            workspace.apply(case)

    def _remember(self, name: str, entered: object, message: str) -> None:
        self.workspace.marks[f"entered {name}"] = (self.workspace.revision, self.subject), (entered, message)

    def _entered(self, name: str) -> tuple[Any, str] | None:
        """Return what a widget was last given, and why that was refused, if it was."""
        occasion, entered = self.workspace.marks.get(f"entered {name}", (None, None))
        return entered if occasion == (self.workspace.revision, self.subject) else None
