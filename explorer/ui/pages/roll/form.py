"""The fields of a roll."""

import streamlit as st

from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.presets import TEACHING_PRESET
from explorer.core.roll.case import RollCase
from explorer.core.roll.platform import DEFAULT_PRESET, PRESETS
from explorer.formats.code.writer import roll_code
from explorer.ui.pages.roll.marks import RollDocument
from explorer.ui.state.draft import Fields, Form, with_values
from explorer.ui.widgets.code_box import code_field, show_case_as_code
from explorer.ui.widgets.fields import choice_field, fill_button, has_problems, text_field
from explorer.ui.widgets.lazy_containers import show_lazy_expander
from explorer.ui.widgets.parsers import integer, integers
from explorer.ui.widgets.platform_fields import PRESET, Platforms
from explorer.ui.widgets.text import show_caption

_PRESET_TIP = (
    "`unit_test` is the platform of upstream's unit tests, and `teaching` is an invented one, small enough to draw."
)
_FIGURES = {"cores": "Cores", "ub_bytes": "UB, bytes", "cache_line_bytes": "Cache line", "vector_bytes": "Register"}
_PLATFORMS = Platforms(PRESETS, _FIGURES)


def _fields_of(case: RollCase, data: Fields) -> Fields:
    # A test sheet repeats the shape as the output's, which must not turn each edit into a mismatch.
    return with_values(_PLATFORMS.fields_of(data), {"output_shape": None} if case.output_shape == case.shape else {})


FORM = Form(_fields_of, lambda fields, _: _PLATFORMS.case_data(fields))


def show_form(document: RollDocument) -> None:
    case = document.case
    code_field(document, "x = torch.ones(8, 56)\nx.roll(-3, 1)")
    text_field(document, "shape", "Shape", integers, placeholder="8, 56, 56, 96")
    text_field(document, "shifts", "Shifts", integers, placeholder="-3, -3", tip="One for each dim, as in torch.roll.")
    text_field(document, "dims", "Dims", integers, placeholder="none: flattened")
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        choice_field(document, "dtype", "Dtype", COMMON_DTYPES)
    with right:
        _PLATFORMS.preset_field(document, _PRESET_TIP)
    with st.container():
        if case.platform == TEACHING_PRESET and not document.sample:
            show_caption("This verdict is for an invented teaching chip.")
            fill_button(document, f"Set Platform to {DEFAULT_PRESET}", {PRESET: DEFAULT_PRESET})
    _PLATFORMS.figure_fields(document)
    is_in_use = has_problems(document, "probes", "output_shape", "observed")
    show_lazy_expander(document, "More", lambda: _more_fields(document), is_in_use=is_in_use)
    show_case_as_code(document, roll_code)


def _more_fields(document: RollDocument) -> None:
    tip = "Flat source indices to report on under Details. The first is highlighted in the pictures."
    text_field(document, "probes", "Elements to follow", integers, tip=tip)
    text_field(document, "output_shape", "Output shape", integers, placeholder="the shape")
    text_field(document, "observed.tiling_key", "Observed tiling key", integer, placeholder="30000")
    text_field(document, "observed.tiling_data", "Observed tiling string", placeholder="64 integers", lines=4)
