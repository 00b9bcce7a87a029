import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from explorer import analyze, replay
from explorer.core.kinds import KINDS
from explorer.documents.text_html import with_terms
from explorer.figures.figure import Figure
from explorer.formats.samples import SAMPLES_FOLDER, load_sample, sample_paths
from tests.drawn import checked, checked_gallery

SCRIPT = """
from explorer.ui.state.address import open_address
from explorer.ui.page_table import show_topic_page
from explorer.core.kinds import KINDS

assert open_address({path!r}) is None
show_topic_page(KINDS[{kind!r}])
"""
REPORT_TABS = ["Findings", "Why", "What if", "Sweep", "Details", "Share"]


def open_sample(name):
    kind = load_sample(name).kind
    app = AppTest.from_string(SCRIPT.format(path=KINDS[kind].name, kind=kind), default_timeout=60)
    app.query_params["sample"] = name
    return app.run()


def is_sound(report):
    outcome = replay(report)
    return not report.has_errors and not (outcome and outcome.mismatches)


def test_the_app_starts_without_the_course():
    check = "import sys, explorer.ui.main; print('explorer.ui.pages.learn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "False"


def test_names_are_unique_across_kinds():
    assert len(sample_paths()) == len(list(SAMPLES_FOLDER.glob("*/*.json")))


@pytest.mark.parametrize("name", sample_paths())
def test_a_sample_is_described_and_opens_on_its_page(name):
    case, app = load_sample(name), open_sample(name)
    report = analyze(case)
    assert (case.name, case.kind) == (name, sample_paths()[name].parent.name)
    assert case.description
    assert not app.exception
    assert any(with_terms(report.verdict.headline) in html.proto.body for html in app.get("html"))
    titles = [title for title, _ in checked_gallery(report)]
    assert titles or report.has_errors
    assert "Not drawn" not in titles


@pytest.mark.parametrize("kind", KINDS)
def test_every_tab_of_a_page_opens_with_figures_that_plotly_accepts(kind, monkeypatch):
    figures, to_json = [], Figure.to_json
    monkeypatch.setattr(Figure, "to_json", lambda figure: figures.append(figure) or to_json(figure))
    app = open_sample(next(name for name in sample_paths(kind) if is_sound(analyze(load_sample(name)))))
    pictures = [tab.label for tab in app.main.tabs if tab.label not in REPORT_TABS]
    assert pictures
    for row, labels in (("pictures", pictures), ("report", REPORT_TABS)):
        for label in labels:
            app.session_state[f"{KINDS[kind].name}-tabs-{row}"] = label
            assert not app.run().exception, label
            assert next(tab for tab in app.main.tabs if tab.label == label).children, label
            assert not [html for html in app.main.get("html") if 'role="alert"' in html.proto.body], label
    monkeypatch.undo()
    assert list(map(checked, figures))
