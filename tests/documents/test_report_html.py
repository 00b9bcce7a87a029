from explorer import analyze, replay
from explorer.documents.report_html import verdict_html
from explorer.formats.samples import load_sample


def test_a_verdict_that_only_the_replay_fails_gives_the_warning_as_its_reason():
    report = analyze(load_sample("packed_rows_max"))
    assert not report.has_errors
    failing, plain = verdict_html(report, replay(report)), verdict_html(report, None)
    assert "verdict failing" in failing
    assert "The rows lie 3 elements apart" in failing
    assert "The rows lie" not in plain
