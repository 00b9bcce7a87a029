"""Widgets that make one edit of the graph each. A refused edit keeps what was typed, and says why beside it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st
from pydantic import ValidationError

from explorer.core.errors import CaseError
from explorer.core.graph.case import GraphCase
from explorer.core.tensor_names import tensor_name
from explorer.core.validation import case_errors
from explorer.ui.fields import set_widget
from explorer.ui.text import show_error
from explorer.ui.workspace import Workspace

# A list of a large graph's tensors holds those near the chosen node. Any other name can be typed.
NEARBY_NODES = 200


@dataclass(frozen=True, slots=True)
class Editor:
    """The fields of one thing, such as a node. `subject` tells it from others, so that a refusal stays with it."""

    workspace: Workspace
    subject: object = None

    def text(
        self, name: str, label: str, value: str, edit: Callable[[GraphCase, str], GraphCase], **options: Any
    ) -> None:
        self.field(st.text_input, name, label, value, lambda case, text: edit(case, text.strip()), **options)

    def choice(
        self,
        name: str,
        label: str,
        value: Any,
        choices: Sequence[Any],
        edit: Callable[[GraphCase, Any], GraphCase],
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
        edit: Callable[[GraphCase, Any], GraphCase],
        **options: Any,
    ) -> None:
        key = f"graph-edit-{name}"

        def commit() -> None:
            self._attempt(name, lambda case: edit(case, st.session_state[key]), st.session_state[key])

        entered, message = self._refusal(name) or (value, "")
        set_widget(key, entered)
        widget(label, key=key, on_change=commit, **options)
        if message:
            show_error(message)

    def button(self, name: str, label: str, edit: Callable[[GraphCase], GraphCase], **options: Any) -> None:
        st.button(label, key=f"graph-edit-{name}", on_click=self._attempt, args=(name, edit, None), **options)

    def show_refusal(self, name: str) -> None:
        """Say why a button did nothing."""
        if refusal := self._refusal(name):
            show_error(refusal[1])

    def _attempt(self, name: str, edit: Callable[[GraphCase], GraphCase], entered: object) -> None:
        workspace = self.workspace
        workspace.marks.pop(f"refused {name}", None)
        try:
            case = edit(workspace.case)
        except (CaseError, ValidationError) as error:
            message = "\n".join(map(str, case_errors(error)[:3]))
            workspace.marks[f"refused {name}"] = (workspace.revision, self.subject), (entered, message)
            return
        if case != workspace.case:
            workspace.apply(case)

    def _refusal(self, name: str) -> tuple[Any, str] | None:
        occasion, refusal = self.workspace.marks.get(f"refused {name}", (None, None))
        return refusal if occasion == (self.workspace.revision, self.subject) else None


def tensors_near(case: GraphCase, position: int) -> list[str]:
    nodes = case.nodes[max(position - NEARBY_NODES, 0) : position + NEARBY_NODES]
    names = (tensor_name(node.name, output) for node in nodes for output in range(len(node.outputs)))
    return list(dict.fromkeys(names))
