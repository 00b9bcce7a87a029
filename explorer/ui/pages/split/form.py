"""The fields of a split."""

import re
from collections.abc import Sequence

import streamlit as st

from explorer.core.analysis import analyze
from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.errors import CaseError
from explorer.core.expressions import split_list
from explorer.core.split.case import PRESETS
from explorer.core.words import shortened
from explorer.figures.split.tensor_list import example_words
from explorer.ui.pages.split.following import SplitDocument
from explorer.ui.state.draft import Fields, Form, value_at, with_values
from explorer.ui.widgets.fields import choice_field, fill_button, text_field
from explorer.ui.widgets.parsers import Parser, integer, integers, list_of
from explorer.ui.widgets.platform_fields import Platforms

_PLATFORMS = Platforms(PRESETS, {"cores": "Cores", "ub_bytes": "UB, bytes"})


def _case_data(fields: Fields, _: list[str]) -> Fields:
    """Tensors can be looked up in the made-up list, which the empty field of the words shows."""
    data = _PLATFORMS.case_data(fields)
    if "tensor_list" in data and value_at(data, "tensor_list.words") is None:
        decision = analyze(with_values(data, {"tensor_list": None, "form": None})).decision
        words = example_words(decision.cutting.slice_count if decision else 1)
        return with_values(data, {"tensor_list.words": list(words)})
    return data


FORM = Form(lambda _, data: _PLATFORMS.fields_of(data), _case_data)


def show_form(document: SplitDocument) -> None:
    text_field(document, "shape", "Shape", integers, placeholder="1, 8, 192")
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        tip = "Any negative axis flattens the input first."
        text_field(document, "axis", "Axis", integer, placeholder="0", tip=tip)
    with right:
        tip = "A number of equal slices."
        text_field(document, "sections", "Sections", _sections, tip=tip)
    tip = "Where each slice after the first starts, as in numpy.split."
    text_field(document, "indices", "Cut points", integers, placeholder="instead of sections", tip=tip)
    with st.container():
        if document.text("sections").strip() and document.text("indices").strip():
            fill_button(document, "Use Sections: clear Cut points", {"indices": None})
            fill_button(document, "Use Cut points: clear Sections", {"sections": None})
    left, right = st.columns([4, 5], gap="xsmall")
    with left:
        choice_field(document, "dtype", "Dtype", COMMON_DTYPES, "float32")
    with right:
        _PLATFORMS.preset_field(document, "`teaching` is an invented platform, small enough to draw.")
    _PLATFORMS.figure_fields(document)


def records_field(document: SplitDocument, path: str, label: str, keys: Sequence[str], placeholder: str) -> None:
    """Show a list of objects as text, with colons between the values of each: `2:4, 0:9`. The first two are needed."""
    text_field(document, path, label, _records(keys), placeholder=placeholder)


def _records(keys: Sequence[str]) -> Parser:
    def record(text: str) -> dict[str, int]:
        values = text.split(":")
        if not 2 <= len(values) <= len(keys):
            raise CaseError("", f"write {shortened(text)!r} as {keys[0]}:{keys[1]}")
        return dict(zip(keys, map(integer, values), strict=False))

    return lambda text: list_of(record)(re.sub("\uff1a", ":", text))


def _sections(text: str) -> int:
    try:
        return integer(text)
    except CaseError:
        if split_list(text)[1:]:
            raise CaseError("", "give one number. For slices of the sizes 3, 7, 2, give the cut points 3, 10") from None
        raise
