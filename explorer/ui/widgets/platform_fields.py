"""The fields of a case's `platform`: a preset, and figures that replace its own. The first preset is the default."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from explorer.core.case import Model
from explorer.ui.state.document import AnyDocument
from explorer.ui.state.draft import Fields, value_at, with_values
from explorer.ui.widgets.fields import choice_field, fill_button, has_problems, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.parsers import integer

PRESET = "form.preset"


@dataclass(frozen=True, slots=True)
class Platforms:
    presets: Mapping[str, Model]
    labels: Mapping[str, str]

    def fields_of(self, data: Fields) -> Fields:
        is_preset = isinstance(data.get("platform"), str)
        return with_values(data, {PRESET: data["platform"], "platform": None}) if is_preset else data

    def case_data(self, fields: Fields) -> Fields:
        figures = fields.get("platform")
        return with_values(
            fields, {"platform": self._preset(fields) | figures if figures else value_at(fields, PRESET)}
        )

    def preset_field(self, document: AnyDocument, tip: str) -> None:
        choice_field(document, PRESET, "Platform", list(self.presets), next(iter(self.presets)), tip)

    def figure_fields(self, document: AnyDocument) -> None:
        is_in_use = bool(document.value("platform")) or has_problems(document, "platform")
        show_lazy_expander(document, "Platform parameters", lambda: self._figure_fields(document), is_in_use=is_in_use)

    def _figure_fields(self, document: AnyDocument) -> None:
        preset = self._preset(document.draft.fields)
        cells = [cell for _ in range(0, len(self.labels), 2) for cell in st.columns(2, gap="xsmall")]
        for cell, (name, label) in zip(cells, self.labels.items(), strict=False):
            with cell:
                text_field(document, f"platform.{name}", label, integer, placeholder=preset[name])
        if document.value("platform"):
            tip = "A filled field replaces the platform's own value."
            fill_button(
                document, "Clear these parameters", dict.fromkeys(f"platform.{name}" for name in preset), help=tip
            )

    def _preset(self, fields: Fields) -> Fields:
        return self.presets[value_at(fields, PRESET) or next(iter(self.presets))].model_dump()
