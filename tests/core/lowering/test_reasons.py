import pytest

from explorer.core.lowering.simt import policy as rules
from explorer.core.symbolic import Truth
from tests.gathers import finding, gather

DECODES = "so each thread decodes every coordinate."


@pytest.mark.parametrize(
    ("arguments", "fields", "policy", "words"),
    [
        (
            (1, [2, 7, 4], [2, 8, 4]),
            {},
            "static_power_of_two",
            "The inner span 4 and the axis span 32 are powers of two",
        ),
        ((1, [2, 7, 3], [2, 8, 3]), {}, "structured_magic", "divides by it and by the axis span 24."),
        ((1, [2, 7, 4], [2, 8, 4], [32, 4, 1]), {}, "strided", f"The input is not dense, {DECODES}"),
        ((1, [2, 7], [2, 8], None, [9, 1]), {}, "strided", f"The index is not dense, {DECODES}"),
        ((1, [3, 7], [2, 8]), {}, "recursive", f"On dim 0 the input has size 3 and the output 2, {DECODES}"),
        ((1, [1, 7], [1, 8]), {"output": {"strides": [5, 1]}}, "recursive", "The output's strides [5, 1] are not"),
        ((0, [1, 3], [2**63 // 3, 3]), {}, "structured_magic", "The inner span 3 is not a power of two"),
        ((0, [1, 3], [2**63 // 3 + 1, 3]), {}, "recursive", f"The axis span {2**63 + 1} is too large"),
        ((0, [1, 4], [2**62, 4]), {}, "structured_magic", "A span is not a constant below 2^64"),
    ],
)
def test_the_verdict_gives_the_reason_of_the_rule_that_chose_the_policy(arguments, fields, policy, words):
    report = gather(*arguments, **fields)
    assert report.result["candidates"]["simt"]["policy"] == policy
    assert words in report.verdict.reason


@pytest.mark.parametrize(
    ("input_sizes", "index_sizes", "words"),
    [
        ([2**32], [8], None),
        ([2**32 + 1], [8], "the input's largest offset, 4,294,967,296, is 2^32 or more"),
        ([8], [2**31 - 1], None),
        ([8], [2**31 + 1], "a size or span that they divide by is 2^31 or more"),
        ([8], ["s0"], "the index's largest offset, s0 - 1, is symbolic"),
        ([2**62, 8], [1, 8], "has no largest offset below 2^64"),
    ],
)
def test_wide_offsets_name_the_limit_that_was_passed(input_sizes, index_sizes, words):
    report = gather(0, input_sizes, index_sizes)
    assert report.result["candidates"]["simt"]["offset_width"] == ("uint64" if words else "uint32")
    assert not words or words in finding(report, "gather.wide_offsets").message


def test_every_step_that_the_policy_diagram_asks_for_is_recorded():
    steps = {step.question: step.outcome for step in gather(1, [2, 7, 3], [2, 8, 3]).steps if step.subject == "simt"}
    asked = (rules.IS_EMBEDDING, rules.IS_IRREGULAR, rules.SHAPES_DIFFER, rules.INNER_IS_POWER)
    assert {steps[question] for question in asked} == {str(Truth.FALSE)}
    assert steps[rules.SPANS_FIT_MAGIC] == str(Truth.TRUE)
