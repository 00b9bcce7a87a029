"""The tiling data as a string to copy and as named fields, beside what a device gave."""

from html import escape
from itertools import groupby

import streamlit as st

from explorer.core.roll.comparison import KEY_NAME, compare
from explorer.core.roll.kind import RollReport
from explorer.core.roll.tiling_data import FIELDS, WORD_NAMES, DataField, tiling_words
from explorer.core.words import listed
from explorer.documents.text_html import with_terms
from explorer.figures.roll.words import GROUP_COLOURS
from explorer.ui.page import show_picture
from explorer.ui.pages.roll.marks import RollDocument
from explorer.ui.widgets.copyable import show_copyable

_KEY_FIELD = DataField("Kernel", KEY_NAME, "which kernel runs")


def show_tiling_data(document: RollDocument) -> None:
    report = document.pictured
    show_picture(document, "roll.tiling_data")
    show_copyable("tiling-string", report.result["tiling_data"])
    st.html(_fields_table(report))


def _fields_table(report: RollReport) -> str:
    """Return a row for each field. Fields that differ from the observed ones come first."""
    tiling, observed = report.decision.tiling, report.case.observed
    assert tiling
    ours = {KEY_NAME: tiling.key.value} | dict(zip(WORD_NAMES, tiling_words(tiling), strict=True))
    theirs = {field.name: field.observed for field in compare(observed, tiling)} if observed else {}

    def agrees(field: DataField) -> bool:
        return all(theirs.get(name, ours[name]) == ours[name] for name in field.word_names)

    headings = ["Field", "Computed", *(["Observed"] if observed else []), "Meaning"]
    rows = ["<th></th>" + "".join(f"<td><b>{heading}</b></td>" for heading in headings)]
    for group, fields in groupby(sorted([_KEY_FIELD, *FIELDS], key=agrees), key=lambda field: field.group):
        badge = f'<span class="badge" style="background: {GROUP_COLOURS.get(group, "")}">{escape(group)}</span>'
        for position, field in enumerate(fields):
            values = [f'<span style="white-space: nowrap">{field.name}</span>', _value(field, ours)]
            if observed:
                mark = "" if agrees(field) else ' <span class="badge error">differs</span>'
                values.append(_value(field, theirs) + mark)
            cells = "".join(f'<td class="values">{value}</td>' for value in values)
            rows.append(f"<th>{'' if position else badge}</th>{cells}<td>{with_terms(field.meaning)}</td>")
    return f'<table class="rows">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def _value(field: DataField, words: dict[str, int]) -> str:
    values = [words[name] for name in field.word_names if name in words]
    return "not given" if not values else str(values[0]) if field.length == 1 else listed(values)
