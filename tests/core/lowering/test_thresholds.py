"""Each threshold that was only read in the compiler's source, from both sides."""

import pytest

from explorer.core.lowering.templates import Template
from tests.gathers import gather, graph, node


def lookup(rows, width, dtype="float32"):
    return gather(0, [100, width], [rows, width], index_strides=[1, 0], input={"dtype": dtype})


def codes(report):
    return [finding.code for finding in report.findings]


@pytest.mark.parametrize(
    ("width", "dtype", "obstacle"),
    [
        (32, "float32", "a row has only 32 elements, and more than 32 are needed"),
        (40, "float32", None),
        (40, "float16", "a row's 80 bytes are not a multiple of 32"),
        (48, "float16", None),
        (49_088, "float32", None),
        (49_096, "float32", "a row's 196,384 bytes exceed 196,352"),
        (64, "int8", "int8 does not have 2 or 4 bytes"),
        (64, "int64", "int64 does not have 2 or 4 bytes"),
    ],
)
def test_rows_are_copied_whole_only_within_the_limits(width, dtype, obstacle):
    report = lookup(8, width, dtype)
    assert report.result["candidates"]["simt"]["row_copy"] is (obstacle is None)
    assert report.verdict.reason.endswith(
        f"Rows cannot be copied whole, because {obstacle}." if obstacle else "Rows are copied whole."
    )


@pytest.mark.parametrize(
    ("rows", "width", "dtype", "scores"),
    [
        (32, 512, "float32", (2, 1)),
        (31, 512, "float32", (1, 2)),
        (32, 1024, "float16", (2, 1)),
        (32, 1023, "float16", (1, 2)),
    ],
)
def test_simd_is_favoured_from_32_lookups_of_2048_bytes(rows, width, dtype, scores):
    candidates = lookup(rows, width, dtype).result["candidates"]
    assert (candidates["simd"]["score"], candidates["simt"]["score"]) == scores


@pytest.mark.parametrize(
    ("dtype", "refused"),
    [
        ("int8", ["simd", "simd_gather_api", "sk"]),
        ("bool", ["simd", "simd_gather_api", "sk"]),
        ("int16", []),
        ("int32", []),
        ("int64", ["sk"]),
        ("uint64", ["sk"]),
        ("float64", []),
    ],
)
def test_the_narrowest_and_the_widest_dtypes_refuse_candidates(dtype, refused):
    candidates = gather(1, [4, 8], [4, 3], input={"dtype": dtype}).result["candidates"]
    assert [name for name, each in candidates.items() if each["refusal"] == "gather.dtype_refused"] == refused


@pytest.mark.parametrize(
    ("input_rows", "output_rows", "expected"),
    [
        (5, 4, []),
        (4, 4, []),
        (3, 4, ["gather.input_too_small"]),
        (5, 3, ["gather.index_shape"]),
        (5, 5, ["gather.index_shape"]),
    ],
)
def test_the_index_has_the_outputs_sizes_and_the_input_at_least_those(input_rows, output_rows, expected):
    assert codes(gather(1, [input_rows, 2], [4, 3], output={"sizes": [output_rows, 3]})) == expected


@pytest.mark.parametrize(("rank", "refusal"), [(63, None), (64, "gather.rank_limit")])
def test_simt_takes_63_dimensions(rank, refusal):
    assert gather(0, [1] * rank, [1] * rank).result["candidates"]["simt"]["refusal"] == refusal


@pytest.mark.parametrize(("rows", "wraps"), [(1_073_741_824, False), (1_073_741_825, True)])
def test_a_division_by_3_wraps_once_its_sum_reaches_32_bits(rows, wraps):
    # The sum is n + n * 1431655766 // 2^32, which is 2^32 for n = 3 * 2^30, the first element of row 2^30.
    assert ("gather.division_wraps" in codes(gather(1, [rows, 2], [rows, 3]))) is wraps


@pytest.mark.parametrize(("columns", "hoisted"), [(3, ("abs",)), (2, ())])
def test_simd_hoists_unless_the_output_is_the_larger(columns, hoisted):
    view = ((4, columns), (columns, 1))
    decision = graph(
        node("x", "Data"),
        node("x_load", "Load", "x", view=view),
        node("abs", "Abs", "x_load", view=view),
        node("ids", "Data"),
        node("ids_load", "Load", "ids"),
        node("gather", "IndirectLoad", "abs", "ids_load", axis=1),
        node("store", "Store", "gather"),
    ).decision
    assert decision.candidates[Template.SIMD].rewrite.hoisted == hoisted
    assert decision.candidates[Template.SIMT].rewrite.hoisted == ("abs",)


@pytest.mark.parametrize(
    ("axis", "sizes", "strides", "refusal"),
    [
        (1, (2, 1, 2), (2, 0, 1), None),
        (2, (2, 1, 2), (2, 0, 1), "graph.reduce_before_axis"),
        (0, (2, 2, 1), (2, 1, 0), None),
        (0, (2, 1, 2), (2, 0, 1), "graph.reduce_layout"),
    ],
)
def test_simd_reduces_from_the_axis_on_and_changes_sides_once(axis, sizes, strides, refusal):
    cube = {"view": ((2, 2, 2), (4, 2, 1)), "axes": ("row", "column", "row")}
    reduced = cube | {"view": (sizes, strides)}
    report = graph(
        node("x", "Data"),
        node("x_load", "Load", "x", **cube),
        node("ids", "Data"),
        node("ids_load", "Load", "ids", **cube),
        node("gather", "IndirectLoad", "x_load", "ids_load", **cube, axis=axis),
        node("sum", "Sum", "gather", **reduced),
        node("store", "Store", "sum", **reduced),
    )
    assert report.result["candidates"]["simd"]["refusal"] == refusal
