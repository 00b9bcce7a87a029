import pytest

from explorer.core.analysis import analyze, replay
from explorer.core.kinds import KINDS, rules_of
from explorer.core.report import FindingType
from explorer.core.rules import INVALID_CODE
from explorer.documents.report_html import findings_html
from explorer.figures.kinds import gallery
from explorer.formats.reference import code_entries, example_case, quirks
from explorer.ui.widgets.report_parts import linked_code_html


def test_every_catalogue_is_in_the_reference():
    for kind in KINDS:
        rules_of(kind)
    codes = {finding.code for catalogue in FindingType.__subclasses__() for finding in catalogue}
    assert set(code_entries()) == codes | {INVALID_CODE}


@pytest.mark.parametrize("code", code_entries())
def test_a_code_has_an_example_that_gives_it(code):
    entry = code_entries()[code]
    report = analyze(example_case(entry.case))
    assert (code, entry.severity) in {(finding.code, finding.severity) for finding in report.findings}
    assert isinstance(entry.case, str) or next(gallery(report), None) or report.has_errors


@pytest.mark.parametrize("slug", quirks())
def test_a_quirk_shows_what_it_claims(slug):
    quirk = quirks()[slug]
    report = analyze(example_case(quirk.case))
    assert quirk.findings or quirk.result
    assert set(quirk.findings) <= {finding.code for finding in report.findings}
    assert quirk.values_in(report) == quirk.result
    assert not quirk.wrong_data or replay(report).mismatches
    assert isinstance(quirk.case, str) or next(gallery(report), None) or report.has_errors


def test_findings_have_links_only_on_the_pages():
    findings = analyze(example_case("sliding_windows")).findings
    linked = findings_html(findings, linked_code_html)
    assert 'href="reference?code=view.overlap"' in linked
    assert 'href="learn?lesson=layout-classes"' in linked
    assert "href" not in findings_html(findings)
