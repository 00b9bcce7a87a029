import json
from html import escape

import pytest
from typer.testing import CliRunner

from explorer import analyze, figures_of
from explorer.cli import app
from explorer.core.report import Status
from explorer.documents.offline_page import reports_page
from explorer.figures.theme import plain
from tests.odd_names import IMAGE, LONG, MARKUP, renamed

NAMED = ["template_embedding", "misplaced_gradient", "padded_row_load", "softmax_row_max", "nchw_to_nhwc"]


def shown_texts(part):
    """Yield a figure's strings, less `customdata`, which only tells the page what was clicked."""
    if isinstance(part, dict):
        part = [value for key, value in part.items() if key != "customdata"]
    if isinstance(part, list):
        for item in part:
            yield from shown_texts(item)
    elif isinstance(part, str):
        yield part


@pytest.mark.parametrize("sample", NAMED)
def test_names_are_text_in_figures_and_exports(sample):
    report = analyze(renamed(sample, lambda name: f"<q>%{{x}}{name}{LONG}"))
    assert report.status is not Status.INVALID
    texts = [text for figure in figures_of(report).values() for text in shown_texts(json.loads(figure.to_json()))]
    assert any(plain("<q>") in text for text in texts)
    assert [text for text in texts if "<q>" in text or "%{x}" in text] == []
    body = reports_page([report]).rpartition("<body>")[2]
    assert escape(report.name) in body
    assert "<q>" not in body


@pytest.mark.parametrize("name", [*MARKUP, IMAGE, LONG])
def test_names_are_text_in_the_terminal(name):
    case = json.dumps(renamed("misplaced_gradient", lambda old: name + old))
    printed = CliRunner().invoke(app, ["analyze", "--why", "-"], input=case).stdout
    assert "".join(f"{name}misplaced_gradient".split()) in "".join(printed.split())
