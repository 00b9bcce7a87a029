import re

from explorer import analyze, replay
from explorer.documents.report_html import result_html, steps_html, verdict_html
from explorer.formats.samples import load_sample


def test_a_verdict_that_only_the_replay_fails_gives_the_warning_as_its_reason():
    report = analyze(load_sample("packed_rows_max"))
    assert not report.has_errors
    failing = verdict_html(report, replay(report))
    assert "verdict failing" in failing
    assert "is 3, but the call assumes aligned rows" in failing
    assert verdict_html(report, None) == failing


def test_a_gathers_rules_are_folded_by_candidate_and_a_refusal_shows_on_its_fold():
    report = analyze(load_sample("refused_simt_input"))
    html = steps_html(report.steps)
    folds = re.findall(r'<details class="steps"( open)?><summary><b>(.*?)</b>(.*?)</summary>', html)
    assert [title for _, title, _ in folds] == [
        "The graph",
        "SIMD",
        "SIMD Gather API",
        "SIMT",
        "SK",
        "The choice and the node checks",
    ]
    [summary] = [summary for is_open, _, summary in folds if is_open]
    assert "Is the input in GM?" in summary
    assert html.count("<tr>") == len(report.steps)


def test_rules_without_candidates_are_not_folded():
    assert "<details" not in steps_html(analyze(load_sample("sliced_rows")).steps)


def test_each_line_of_a_log_gets_a_row_in_the_details():
    html = result_html(analyze(load_sample("misplaced_gradient")), None)
    assert '<th>1</th><td><span class="values">node: allreduce' in html
