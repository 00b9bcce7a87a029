"""The fields of a case's `platform`: a preset, or figures of its own. The first preset is the default."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from explorer.core.case import Model
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.fields import along, integer, set_widget, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander

CUSTOM = "custom"


def preset_field(workspace: Workspace, presets: Mapping[str, Model], tip: str) -> None:
    key, platform = f"{workspace.page}-field-platform", workspace.value("platform") or next(iter(presets))

    def choose() -> None:
        figures, choice = workspace.case.hardware.model_dump(), st.session_state[key]
        workspace.forget_typing(f"platform.{name}" for name in figures)
        workspace.edit({"platform": figures if choice == CUSTOM else choice})

    set_widget(key, platform if isinstance(platform, str) else CUSTOM)
    st.selectbox("Platform", [*presets, CUSTOM], key=key, on_change=choose, help=tip)


def figure_fields(workspace: Workspace, presets: Mapping[str, Model], labels: Mapping[str, str]) -> None:
    show = partial(_figure_fields, workspace, presets, labels)
    show_lazy_expander(workspace.page, "Platform figures", show, is_in_use=not isinstance(workspace.case.platform, str))


def _figure_fields(workspace: Workspace, presets: Mapping[str, Model], labels: Mapping[str, str]) -> None:
    """Show the figures, two a row. Editing one of a preset's turns them all into a custom platform."""
    platform, defaults = workspace.value("platform"), next(iter(presets.values())).model_dump()
    figures = presets[platform].model_dump() if isinstance(platform, str) else defaults
    preset = along({f"platform.{name}": value for name, value in figures.items()} if isinstance(platform, str) else {})
    cells = [cell for _ in range(0, len(labels), 2) for cell in st.columns(2, gap="xsmall")]
    for cell, (name, label) in zip(cells, labels.items(), strict=False):
        with cell:
            path, default = f"platform.{name}", str(defaults[name])
            text_field(workspace, path, label, integer, placeholder=default, derived=figures[name], complete=preset)
