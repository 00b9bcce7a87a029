"""Green is earned, and a verdict says where it applies: alike on pages, in tables, in exports and in the terminal."""

import subprocess
import sys
from random import Random

import pytest

from explorer import analyze, replay, suggest
from explorer.cli.terminal import print_report
from explorer.core.compare.case_summary import CaseSummary
from explorer.core.tone import judge
from explorer.documents.markdown import report_markdown
from explorer.documents.report_html import verdict_html
from explorer.formats.samples import load_sample
from tests.random_cases import MAKERS, random_case

TILE = {"version": 1, "dtype": "float32"}
SPACED_RESULTS = TILE | {"kind": "reduce", "op": "Sum", "sizes": [4, 8], "src_strides": [8, 1], "dst_strides": [8, 0]}
SHORT_ROWS = TILE | {"kind": "broadcast", "src_sizes": [4, 1], "src_strides": [1, 0]}
SHORT_ROWS |= {"dst_sizes": [4, 32], "dst_strides": [16, 1]}
ODD_PITCH = TILE | {"kind": "copy", "op": "Load", "gm_strides": [5, 1], "ub_strides": [4, 1]}


@pytest.mark.parametrize("kind", MAKERS)
def test_a_replay_that_differs_comes_with_a_finding_that_turns_the_verdict_red(kind):
    random, replayed = Random(kind), 0
    for _ in range(250):
        case = random_case(kind, random)
        report = analyze(case)
        outcome = replay(report)
        replayed += outcome is not None
        if outcome and outcome.mismatches:
            assert {finding.severity for finding in report.findings} & {"warning", "error"}, case
            assert judge(report).tone == "failing", case
    assert replayed > 40


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (SPACED_RESULTS, "along z0 should move by 8 in the destination, but the call moves by 1"),
        (SHORT_ROWS, "covers 64 elements, but the tile needs 80"),
        (ODD_PITCH | {"sizes": [10**9, 3]}, "should move by 4 in the destination, but the call moves by 8"),
        (ODD_PITCH | {"sizes": ["s0", 3]}, "This is at s0 = 8."),
    ],
)
def test_a_call_that_misplaces_data_says_how(case, words):
    [message] = [finding.message for finding in analyze(case).findings if finding.code == "api.misplaced"]
    assert words in message


@pytest.mark.parametrize(("case", "strides"), [(SPACED_RESULTS, (1, 0)), (SHORT_ROWS, (32, 1))])
def test_the_strides_that_the_call_assumes_are_suggested(case, strides):
    assert [each.case.dst_strides for each in suggest(analyze(case))] == [strides]


def test_the_warning_needs_no_numpy():
    script = f"import sys, explorer; print(explorer.analyze({SPACED_RESULTS}).findings[0].code, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["api.misplaced", "False"]


@pytest.mark.parametrize(
    ("name", "tone", "word"),
    [
        ("sliced_rows", "good", "ok"),
        ("every_other_element_load", "caution", "ok"),
        ("older_chip_plain_copy", "caution", "ok"),
        ("packed_rows_max", "failing", "wrong data"),
        ("odd_pitch_load", "failing", "error"),
        ("misplaced_gradient", "failing", "rejected"),
    ],
)
def test_every_outlet_shows_the_same_tone_and_scope(name, tone, word, capsys):
    report = analyze(load_sample(name))
    summary, markdown = CaseSummary.of(report), report_markdown(report, None)
    print_report(report, None, None, [], with_steps=False)
    printed = " ".join(capsys.readouterr().out.split())
    pages = [verdict_html(report, outcome) for outcome in (None, replay(report))]
    assert all(f'class="verdict {tone}"' in html for html in pages)
    assert (summary.tone, summary.status_word, summary.scope) == (tone, word, report.scope)
    assert f"case, {word}**" in markdown
    assert printed.startswith(f"{word.upper()} {name}")
    assert all(report.scope.route in text for text in (*pages, markdown, printed))
