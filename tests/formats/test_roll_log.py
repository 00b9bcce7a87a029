import json

import pytest

from explorer.core.analysis import analyze
from explorer.core.case import Case, InvalidCase
from explorer.formats.reading import read_text
from tests.conformance import DUMPS, differences, faults, needs_dumps

SAVED_AS = {
    "clean": lambda text: text,
    "bom_and_crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "rank_prefix": lambda text: "".join(f"[rank0]: {line}" for line in text.splitlines(keepends=True)),
    "time_prefix": lambda text: "".join(
        f"2026-06-01 10:00:{n % 60:02},{n} INFO {line}" for n, line in enumerate(text.splitlines(keepends=True))
    ),
}
# A roll of 1,000 floats by 7 on 8 cores.
ONE_AXIS = """tiling running.
cacheLineSize_ is: 256
vectorSize_ is: 256
Input x dtype size is: 4.
Roll tilingKey is 10000
Roll tilingData: blockCount = 0, blockFactor = 0, blockTailFactor = 0, blockSplitAxis = -1
Roll tilingData->mainCoreubparam: UbSplitAxis = 0, UbCount = 0, UbFactor = 0, UbTailFactor = 0
Roll tilingData->tailCoreubparam: UbSplitAxis = 0, UbCount = 0, UbFactor = 0, UbTailFactor = 0
Roll tilingData->MoveParam: mte3Count = 1, srcOffset[0] = 0, blockCount[0] = 0, blockLen[0] = 0srcStride[0] = 0, \
dstOffeset[0] = 0
Roll tilingdata is: needCoreNum = 8, dimNum = 1, basicElements = 1, maxElements = 320, perCoreElements = 125, \
lastCoreElements = 125
shape[0] is: 1000, shifts[0] is: 7, strides[0] is: 1
"""


def plog(messages, thread=1, node="Roll:shift[0]", level="DEBUG"):
    prefix = f"[{level}] OP(1,python3):2026-01-01-00:00:00.000.000 [roll.cpp:1][OPS_MATH][F][{thread}] OpName:[{node}]"
    return "".join(f"{prefix} {message}\n" for message in messages.splitlines())


def codes(case):
    return {finding.code for finding in analyze(case).findings}


@needs_dumps
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_every_dump_gives_its_cases_and_refusals(saved_as):
    for name, expected in json.loads((DUMPS / "roll" / "expected.json").read_text()).items():
        read = read_text(SAVED_AS[saved_as]((DUMPS / "roll" / name).read_text()))
        cases = [case for case in read if isinstance(case, Case)]
        errors = [error.message for case in read if isinstance(case, InvalidCase) for error in case.errors]
        assert errors == [f"Roll refused the call: {text}" for text in expected["errors"]], name
        assert differences([entry["case"] for entry in expected["cases"]], [case.document() for case in cases]) == []
        for case, entry in zip(cases, expected["cases"], strict=True):
            assert faults(entry["expect"], analyze(case).document()) == []


def test_a_platform_that_is_not_logged_is_inferred_and_said():
    [case] = read_text(ONE_AXIS)
    assert (case.shape, case.shifts, case.hardware.cores, case.hardware.ub_bytes) == ((1000,), (7,), 8, 2560)
    assert "The core count and UB size had to be inferred." in case.description
    assert "roll.observed_matches" in codes(case)


def test_platform_lines_hold_for_later_tilings_on_any_thread():
    log = plog(ONE_AXIS) + plog("core_num is: 9.\nub_size is: 2600.", thread=2) + plog(ONE_AXIS, thread=3)
    first, second = read_text(log)
    assert (first.name, first.hardware.cores, second.hardware.cores) == ("shift[0]", 8, 9)
    assert "roll.observed_differs" in codes(second)


def test_another_operators_dump_on_the_same_thread_is_not_taken():
    dump = f"Start to dump tiling info. tilingkey:7, tiling data size:512, content:{'1,' * 128}"
    [case] = read_text(plog(ONE_AXIS + dump))
    assert case.shape == (1000,)


def test_a_refusal_keeps_its_text_line_and_node():
    log = plog("tiling running.") + plog("no such dim", level="ERROR") + plog(ONE_AXIS) + plog("later", level="ERROR")
    refused, accepted = read_text(log)
    assert (refused.name, str(refused.errors[0])) == ("shift[0]", "line 2: Roll refused the call: no such dim")
    assert analyze(refused).verdict.headline == "Refused in the logged run"
    assert isinstance(accepted, Case)


def test_a_log_that_is_cut_short_says_what_is_missing():
    cut = ONE_AXIS[: ONE_AXIS.index("shape[0]")]
    [invalid] = read_text(f"\n{cut}")
    assert str(invalid.errors[0]).startswith("line 2: the Roll tiling that begins here lacks the tiling data.")
    [case] = read_text(ONE_AXIS + cut)
    assert "Left out: 1 incomplete tiling, the first at line 12." in case.description


def test_an_impossible_dtype_size_does_not_stop_the_other_tilings():
    invalid, case = read_text(ONE_AXIS.replace("size is: 4.", "size is: 3.") + ONE_AXIS)
    assert "3 bytes" in invalid.errors[0].message
    assert case.dtype == "float32"
