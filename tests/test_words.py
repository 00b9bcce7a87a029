"""In every kind, a count of 1 has a singular noun, and a finding does not repeat its verdict."""

import re
from html import unescape
from itertools import product
from random import Random

import pytest

from explorer.core.analysis import analyze, replay
from explorer.core.kinds import KINDS
from explorer.core.suggestions import suggest
from explorer.core.tone import judge
from explorer.documents.markdown import report_markdown
from explorer.documents.report_html import findings_html
from explorer.figures.kinds import pictures_of
from explorer.formats.samples import load_sample, sample_paths
from tests import random_cases

NOUNS = (
    "addresses|axes|bits|blocks|bursts|bytes|calls|cells|columns|copies|cores|dimensions|dims|elements|entries|"
    "groups|inputs|items|launches|layouts|lines|lookups|nodes|offsets|outputs|parts|passes|pieces|planes|ranges|"
    "rectangles|rows|runs|samples|sections|sizes|slices|steps|stores|strides|tensors|threads|tiles|times|values|writes"
)
# Not the end of a longer number, a sum or a shape, nor the number of something, as in "core 1 runs".
ONE_WITH_PLURAL = re.compile(
    rf"(?<![\w,.^*/-])(?<![×+-] )(?<!core )(?<!dim )(?<!axis )(?<!size )1 (?:more |other )?(?:{NOUNS})\b", re.IGNORECASE
)
CASES_PER_KIND = 40


def small_views():
    for sizes, strides in product(([1], [1, 1], [2, 1], [1, 2]), product((0, 1, 2), repeat=2)):
        yield {"kind": "view", "sizes": sizes, "strides": strides[: len(sizes)]}
    for step in ("", ".view(2)", ".view(2, -1)", ".split(1)[3]", ".topk(2)", ".permute(0, 1)", ".shape[2]"):
        yield {"kind": "view", "chain": f"torch.empty(1){step}"}


def small_memories():
    def tensor(offset):
        return {"dtype": "int8", "shape": [1, 1], "size": 1, "offset": offset}

    for count, step, flag in product((1, 2, 3), (0, 1, 512), ("continuous_input", "_no_padding_continuous_input")):
        parts = [{"name": f"part{at}", "op": "Data", "outputs": [tensor(at * step)]} for at in range(count)]
        whole = {"name": "whole", "op": "PhonyConcat", "inputs": [part["name"] for part in parts]}
        yield {"kind": "memory", "nodes": [*parts, whole | {"outputs": [tensor(0)], "attrs": {flag: True}}]}


def small_cases(kind, monkeypatch):
    if kind in ("view", "memory"):
        return [{"version": 1, **case} for case in (small_views() if kind == "view" else small_memories())]

    def sizes_of(random, most_axes=3):
        return [random.choice([1, 1, 1, 1, 2, 64]) for _ in range(random.randint(1, most_axes))]

    monkeypatch.setattr(random_cases, "sizes_of", sizes_of)
    return [random_cases.random_case(kind, Random(seed)) for seed in range(CASES_PER_KIND)]


def texts_of(report):
    yield from (report.verdict.headline, report.verdict.reason)
    yield from (finding.message for finding in report.findings)
    yield from (f"{step.question} {step.outcome}" for step in report.steps)
    yield from (f"{each.title}. {each.effect} {each.cost}" for each in suggest(report))
    if outcome := replay(report):
        yield outcome.summary
    for picture in pictures_of(report):
        title, figure = picture.drawn_or_note(report)
        yield from (title, figure.to_json().replace("\\u00d7", "×").replace("\\u003e", ">"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_count_of_one_has_a_singular_noun(kind, monkeypatch):
    texts = (text for case in small_cases(kind, monkeypatch) for text in texts_of(analyze(case)))
    found = {
        text[max(each.start() - 30, 0) : each.end() + 20] for text in texts for each in ONE_WITH_PLURAL.finditer(text)
    }
    assert not found


@pytest.mark.parametrize("kind", KINDS)
def test_no_finding_repeats_a_sentence_of_the_verdict(kind):
    for name in sample_paths(kind):
        report = analyze(load_sample(name))
        reason = judge(report).reason
        page = unescape(re.sub("<[^>]*>", "", findings_html(report.findings, reason=reason)))
        markdown = report_markdown(report, None).partition("Findings:")[2].partition("Case:")[0]
        for sentence, listing in product(re.split(r"(?<=\.) ", reason), (page, markdown)):
            assert sentence not in listing, name
        assert all(finding.code in page for finding in report.findings)
