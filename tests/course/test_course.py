"""The shipped lessons: their answers, worked out separately, and the shortcuts that must not pass."""

import re

import pytest

from explorer.course.catalogue import course, lesson_for_finding
from explorer.course.facts import analyse_exhibit, right_answer
from explorer.course.model import Challenge, Question
from explorer.formats.reference import code_entries

LESSONS = course()
CHALLENGES = {
    f"{slug}.{name}": exhibit
    for slug, lesson in LESSONS.items()
    for name, exhibit in lesson.exhibits.items()
    if isinstance(exhibit, Challenge)
}


def test_each_question_gets_the_answer_that_its_explanation_argues_for():
    answers = {
        slug: right_answer(exhibit)
        for slug, lesson in LESSONS.items()
        for exhibit in lesson.exhibits.values()
        if isinstance(exhibit, Question)
    }
    assert answers == {
        "strides": "8",
        "layout-classes": "unsupported",
        "gather": "[2, 3]",
        "address-policies": "structured_magic",
        "masks-and-width": "4",
        "dynamic-shapes": "unsupported",
        "roll": "33",
        "alignment": "3",
        "roles": "simt_inline_transform",
        "debugging": "head/grad_bias",
    }
    assert {name.split(".")[0] for name in CHALLENGES} == set(answers)


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_challenge_fails_at_its_start_and_passes_with_its_solution(name):
    challenge = CHALLENGES[name]
    assert not analyse_exhibit(challenge).passes(challenge)
    assert analyse_exhibit(challenge, challenge.solution).passes(challenge)


@pytest.mark.parametrize(
    ("name", "shortcut"),
    [
        ("strides.evens", {"Your strides": [13, 0]}),
        ("layout-classes.mask", {"Your strides": [0, 0, 1]}),
        ("gather.patches", {"Index strides": [0, 0, 0]}),
        ("address-policies.boxes", {"Numbers per box": 8}),
        ("address-policies.boxes", {"Numbers per box": 32}),
        ("masks-and-width.shard", {"Rows in a shard": 2**25 - 1}),
        ("masks-and-width.shard", {"Rows in a shard": 2**25 + 1}),
        ("dynamic-shapes.serving", {"Pin": "all three"}),
        ("roll.aligned", {"Shift to the right": 0}),
        ("roll.aligned", {"Shift to the right": 16}),
        ("alignment.pitch", {"Row pitch in UB": 20}),
        ("alignment.pitch", {"Row pitch in UB": 48}),
        ("roles.shared", {"Change": "Feed plain from side_load"}),
        ("roles.shared", {"Change": "Feed weighted from side_load"}),
        ("debugging.small", {"Columns of the index": 64}),
        ("debugging.padded", {"Strides of x_load": [24, 1]}),
        ("debugging.gradients", {"Size of norm/grad_gamma": 3072}),
    ],
)
def test_a_shortcut_meets_some_goals_but_does_not_pass(name, shortcut):
    challenge = CHALLENGES[name]
    assert shortcut.keys() <= challenge.start.keys()
    assert set(map(analyse_exhibit(challenge, shortcut).meets, challenge.goals)) == {True, False}


def test_the_six_choices_reach_the_six_policies():
    diagram = LESSONS["address-policies"].exhibits["six"]
    [control] = diagram.controls
    policies = [analyse_exhibit(diagram, {control.label: choice}).facts["simt"]["policy"] for choice in control.choices]
    assert policies == ["static_power_of_two", "static_inner", "structured_magic", "recursive", "strided", "embedding"]


@pytest.mark.parametrize(
    ("code", "slug"),
    [
        ("view.permuted", "layout-classes"),
        ("view.dynamic_not_dense", "dynamic-shapes"),
        ("roll.padded_rows", "alignment"),
        ("memory.misplaced", "debugging"),
    ],
)
def test_a_finding_leads_to_the_lesson_that_explains_it(code, slug):
    assert lesson_for_finding(code).slug == slug


@pytest.mark.parametrize("code", ["reduce.padded", "roll.small_shares", "roll.low_ub_fill", "graph.cycle"])
def test_a_finding_that_no_lesson_explains_leads_nowhere(code):
    assert lesson_for_finding(code) is None


def test_lessons_name_real_findings_one_by_one():
    assert {code for lesson in LESSONS.values() for code in lesson.header.findings} <= code_entries().keys()


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_verdict_does_not_print_the_number_that_a_challenge_asks_for(name):
    challenge = CHALLENGES[name]
    verdict = analyse_exhibit(challenge).report.verdict
    shown = f"{verdict.headline} {verdict.reason}" if challenge.verdict else ""
    numbers = {int(digits.replace(",", "")) for digits in re.findall(r"\d[\d,]*", shown)}
    assert not [answer for answer in challenge.solution.values() if answer in list(numbers)]
