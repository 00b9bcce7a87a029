import subprocess
import sys

import pytest

from explorer import analyze, replay
from explorer.core.kinds import KINDS
from explorer.documents.text_html import with_terms
from explorer.figures.figure import Figure
from explorer.formats.samples import SAMPLES_FOLDER, load_sample, sample_paths
from explorer.ui.state.session import blank_for
from explorer.ui.state.store import Store
from tests.drawn import checked, checked_gallery
from tests.ui.app_page import AppPage

REPORT_TABS = ["Findings", "Why", "What if", "Sweep", "Details", "Share"]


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
    case, app = load_sample(name), AppPage(name).app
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
    page = AppPage(next(name for name in sample_paths(kind) if is_sound(analyze(load_sample(name)))))
    app = page.app
    pictures = [tab.label for tab in app.main.tabs if tab.label not in REPORT_TABS]
    assert pictures
    for row, labels in (("tab", pictures), ("report-tab", REPORT_TABS)):
        for label in labels:
            page.tab(label, row)
            assert next(tab for tab in app.main.tabs if tab.label == label).children, label
            assert not [html for html in app.main.get("html") if 'role="alert"' in html.proto.body], label
    monkeypatch.undo()
    assert list(map(checked, figures))


@pytest.mark.parametrize("name", sample_paths())
def test_a_samples_fields_make_the_same_case_again(name):
    document = Store(blank_for).resume(name)
    before = document.report
    document.fill({})
    assert (document.draft.errors, document.report.result) == ((), before.result)
