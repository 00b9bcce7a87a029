"""Widgets that make one edit each, deep in a graph, where no dotted path reaches.

A refused edit keeps what was typed, and says why beside it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st
from pydantic import ValidationError

from explorer.core.case import Case
from explorer.core.errors import CaseError
from explorer.ui.state.document import Document, refusal_text
from explorer.ui.state.draft import Typed
from explorer.ui.widgets.controls import bound
from explorer.ui.widgets.text import show_error

CaseT = TypeVar("CaseT", bound=Case)


@dataclass(frozen=True)
class Editor(Generic[CaseT]):
    """The fields of one thing, such as a node. `subject` tells it from others, so that its texts stay with it.

    An edit takes the page's case and returns the edited one, or raises `CaseError`.
    """

    document: Document[CaseT, object, object]
    subject: str = ""

    def typed(self, name: str, read: Callable[[CaseT], str]) -> Typed | None:
        return self.document.note(f"{self.subject}-{name}", read(self.document.case))

    def text(
        self,
        name: str,
        label: str,
        read: Callable[[CaseT], str],
        edit: Callable[[CaseT, str], Case],
        *,
        widget: Any = st.text_input,
        follows: bool = False,
        **options: Any,
    ) -> None:
        """Show what `read` finds in the case: as the placeholder, if it `follows` from other fields."""

        def commit(text: str) -> None:
            self.document.change(f"{self.subject}-{name}", text, lambda case: edit(case, text.strip()), read)
            if not options.get("live"):
                self.document.finish_typing()

        value = read(self.document.case)
        typed = self.typed(name, lambda _: value) or Typed("" if follows else value)
        bound(widget, label, self._key(name), typed.text, commit, placeholder=value if follows else None, **options)
        if typed.problem:
            show_error(typed.problem)

    def choice(
        self,
        name: str,
        label: str,
        value: Any,
        choices: Sequence[Any],
        edit: Callable[[CaseT, Any], Case],
        **options: Any,
    ) -> None:
        offered = choices if value is None or value in choices else [value, *choices]
        self.field(st.selectbox, name, label, value, edit, options=offered, **options)

    def field(
        self, widget: Any, name: str, label: str, value: Any, edit: Callable[[CaseT, Any], Case], **options: Any
    ) -> None:
        def commit(chosen: object) -> None:
            self._attempt(name, lambda case: edit(case, chosen))

        bound(widget, label, self._key(name), value, commit, **options)
        self.show_refusal(name)

    def button(self, name: str, label: str, edit: Callable[[CaseT], Case], **options: Any) -> None:
        st.button(label, key=self._key(name), on_click=self._attempt, args=(name, edit), **options)

    def show_refusal(self, name: str) -> None:
        """Say why a button or a choice did nothing."""
        if refusal := self._refusals.get(self._key(name)):
            show_error(refusal)

    @property
    def _refusals(self) -> dict[str, str]:
        return self.document.memo("refusals", dict, self.document.draft)

    def _key(self, name: str) -> str:
        return self.document.view.key(f"edit-{self.subject}-{name}")

    def _attempt(self, name: str, edit: Callable[[CaseT], Case]) -> None:
        self._refusals.clear()
        try:
            if (case := edit(self.document.case)) != self.document.case:
                self.document.apply(case)
        except (CaseError, ValidationError) as error:
            self._refusals[self._key(name)] = refusal_text(error)
