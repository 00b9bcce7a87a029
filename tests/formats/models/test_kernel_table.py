import csv
import io

import pytest

from explorer.formats.format import NotModelled
from explorer.formats.reading import read_text
from tests.formats.models.outcomes import briefs

DETAILS = ["Name", "Type", "Duration(us)", "Input Shapes", "Input Data Types", "Input Formats", "Output Shapes"]
SUMMARY = ["Op Name", "OP Type", "Task Duration(us)", *DETAILS[3:]]
LOOKUP = "float16 [500, 64] / [64, 1] along 0 by [18, 64] / [1, 0]"


def kernel(kind="GatherV2", shapes="500,64;18;1", output="18,64", time="2.5", name="node", layout="ND"):
    return [name, kind, time, f'"{shapes}"', "FLOAT16;INT32;INT64", f"{layout};ND;ND", f'"{output}"']


def table(*rows, header=DETAILS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        table(kernel(), kernel("Add"), kernel(time="1000.5\t"), kernel("hcom_allGather_", "N/A")),
        table(kernel(), kernel(shapes="500,64;2,9;", output="2,9,64", time="1,000.5"), header=SUMMARY),
        "Run 7\n\n" + table(kernel(time="2,5"), [], kernel(time="1.000,5"), delimiter=";") + "Exported today\n",
        table(kernel(time="3000"), kernel(time="1e6"), header=[each.replace("us", "ns").upper() for each in SUMMARY]),
    ],
)
def test_repeats_fold_with_their_durations(text):
    [case] = read_text(text)
    assert (briefs(text), case.usage.calls, case.usage.time_us) == ([LOOKUP], 2, 1003)
    assert "row-major" in case.description


@pytest.mark.parametrize(
    ("row", "axis"),
    [
        (kernel(shapes="6400,12288;4,1024;1", output="4,1024,12288"), 0),
        (kernel("GatherV3", "8,8,5;3;1", "8,3,5"), 1),
        (kernel(shapes="4,7,5;;1", output="4,5"), 1),
        (kernel(shapes="8,64;8;1", output="8,64", name="aclnnEmbedding_GatherV2AiCore_GatherV2"), 0),
        (kernel("GatherElements", "40,8;40,3", "40,3"), 1),
        (kernel("GatherElements", "40,8;50,3", "50,3"), 0),
    ],
)
def test_the_axis_follows_from_the_shapes(row, axis):
    [case] = read_text(table(row))
    assert case.axis == axis


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (kernel(shapes="8,8;8;1", output="8,8"), "the shapes fit any of [0, 1]"),
        (kernel("GatherElements", "40,8;40,8", "40,8"), "the shapes fit any of [0, 1]"),
        (kernel("GatherElements", "40,8;30,3", "30,3"), "the shapes fit any of [0, 1]"),
        (kernel(shapes="4,50,6;4,3;1", output="4,3,6"), "batch_dims"),
        (kernel(shapes="-1,64;18;1"), "dynamic"),
        (kernel(shapes="N/A"), "Level1"),
        (kernel(layout="FRACTAL_NZ"), "FRACTAL_NZ"),
        (kernel("Roll", "4,8", "4,8"), "shifts"),
        (kernel("ScatterElements"), "a scatter"),
        (kernel("GatherNd"), "several index tensors"),
    ],
)
def test_what_is_not_modelled_is_listed_with_its_count_and_time(row, reason):
    _, left = read_text(table(row, kernel(), row))
    assert isinstance(left, NotModelled)
    assert reason in left.errors[0].message
    assert (left.usage.calls, left.usage.time_us) == (2, 5)


@pytest.mark.parametrize(
    ("row", "cause"),
    [(kernel(shapes="5e2,64;18"), "expected shapes"), (kernel(time="1,234"), "comma"), (kernel()[:3], "cut short")],
)
def test_a_bad_row_names_its_line_and_spares_the_others(row, cause):
    case, message = briefs(table(kernel(), row))
    assert case == LOOKUP
    assert message.startswith("line 3")
    assert cause in message


def test_a_profile_without_shapes_says_how_to_record_them():
    [message] = briefs(table(kernel()[:3], header=DETAILS[:3]))
    assert "Level1" in message


def test_a_missing_duration_is_said():
    [case] = read_text(table(kernel(), kernel(time="N/A")))
    assert (case.usage.time_us, "leaves out 1 call" in case.description) == (2.5, True)


def test_a_stray_quote_in_the_header_names_the_column():
    [message] = briefs(table(kernel()).replace("(us)", '(us)"'))
    assert "no column Duration(us)" in message
