from explorer.core.analysis import analyze
from explorer.documents import offline_page
from explorer.documents.markdown import report_markdown
from explorer.documents.offline_page import rows_page
from tests.overviews import FINE, ROLL, TRANSPOSED, WARNED, rows_with, used


def articles(*cases):
    return rows_page(rows_with(*cases)).rpartition("<body>")[2].split("<article")[1:]


def test_the_summary_comes_first_and_only_rows_that_need_attention_follow():
    summary, failing, warned = articles(FINE | {"name": "<b>fine</b>"}, WARNED, ROLL, TRANSPOSED)
    assert "4 cases: 1 failing, 1 with warnings" in summary
    assert all(text in summary for text in ("&lt;b&gt;fine", 'href="#row-1">transposed', "Make x contiguous"))
    assert failing.startswith(" id=row-1><h1>transposed")
    assert "<figure>" in failing
    assert "<h1>empty" in warned


def test_a_report_on_one_good_case_stays_whole_and_counts_its_repeats():
    [whole] = articles(used(ROLL, calls=2, lines=["m.py:3"]), used(ROLL, lines=["m.py:9"]))
    assert all(text in whole for text in ("<figure>", "the decision trace", "3 calls · m.py:3, m.py:9"))


def test_the_page_says_when_it_leaves_diagrams_out(monkeypatch):
    monkeypatch.setattr(offline_page, "MAX_DETAILED_ROWS", 1)
    summary, _ = articles(WARNED, ROLL | {"dims": [7]})
    assert "the first 1 of the 2 cases that need attention" in summary


def test_markdown_says_how_the_model_uses_the_case():
    assert "2 calls · m.py:3 · in mlp" in report_markdown(
        analyze(used(ROLL, calls=2, lines=["m.py:3"], modules=["mlp"])), None
    )
