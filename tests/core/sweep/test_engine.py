import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.errors import CaseError
from explorer.core.kinds import KINDS
from explorer.core.sweep.engine import MAX_CELLS, Landscape
from explorer.core.sweep.readings import INVALID
from explorer.formats.samples import load_sample, sample_paths


def around(kind, **fields):
    return Landscape.around(analyze({"version": 1, "kind": kind, **fields}))


def case_at(landscape, settings):
    return landscape.case_at({landscape.knobs[name]: value for name, value in settings.items()}).document()


def cells(sweep):
    header, *rows = sweep.table()
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("dtype", ["int8", "float32"])
def test_roll_cells_equal_single_analyses(dtype):
    roll = {"shifts": [1, 3], "dims": [1, 2], "dtype": dtype}
    landscape = around("roll", shape=[70, 9, 40], **roll)
    lengths = [0, 1, 2, 3, 8, 35, 67, 1000, 4099, 70_000]
    axes = [landscape.axis("size of dim 2", lengths), landscape.axis("size of dim 1", lengths)]
    keys = set()
    for cell in cells(landscape.sweep(axes, depth=1)):
        shape = [70, cell["size of dim 1"], cell["size of dim 2"]]
        result = analyze({"version": 1, "kind": "roll", "shape": shape, **roll}).result
        plan = result["plan"] or {"tiles": None, "ub_bytes": None, "core_tiles": [None]}
        assert cell["Tiling key"].endswith(f"({result['tiling_key']})")
        assert cell["Cores used"] == result["block_dim"]
        assert (cell["Tiles"], cell["UB reserved, bytes"]) == (plan["tiles"], plan["ub_bytes"])
        assert cell["Tiles on the busiest core"] == max(plan["core_tiles"])
        keys.add(result["tiling_key"])
    assert len(keys) == 8


def test_a_roll_that_crashes_the_tiling_is_rejected_in_its_cell():
    landscape = around("roll", shape=[64, 100], shifts=[3], dims=[1], dtype="float32")
    sweep = landscape.sweep([landscape.axis("core count", [0, 4, 5000])])
    assert [each.label for each in sweep.values("Tiling key")] == ["Rejected", "Unaligned rows (30001)", INVALID.label]
    assert sweep.values("Cores used") == [None, 4, None]


def assert_cell_equals_analysis(cell, report):
    simt = report.result.get("candidates", {}).get("simt")
    if not simt:
        assert cell["SIMT policy"] == "Rejected: " + report.findings[0].code.split(".")[1].replace("_", " ")
        return
    first = {"simd": "SIMD if it fits", "simt": "SIMT", "sk": "SK if it fits", None: "Nothing fits UB"}
    expected = first[report.result["choice"]] if report.status == "ok" else "Rejected"
    if "exceeds UB at the example values" in report.verdict.headline:
        expected = "SIMT as the fallback" if simt["accepted"] else "Nothing fits UB"
    assert cell["Candidate that runs"].partition(":")[0] == expected
    if simt["accepted"]:
        assert f"({cell['SIMT policy']} offsets)" in report.verdict.headline
        assert cell["Offset width"] == f"{report.decision.simt.policy.offset_bits}-bit"
    else:
        assert cell["SIMT policy"] == "No SIMT: " + simt["refusal"].split(".")[1].replace("_", " ")
    titles = {"zero_stride_compact": "Compact broadcast"}
    for name in ("input", "index"):
        assert cell[f"Layout of the {name}"] == titles.get(simt[name]["layout"], simt[name]["layout"].capitalize())


def test_the_choice_changes_where_the_windows_pass_ub():
    landscape = around("gather", axis=1, input={"sizes": [8, 100]}, index={"sizes": [8, 1]})
    # A row of 63,487 float32 and one output element make 253,952 bytes.
    sweep = landscape.sweep([landscape.axis("input size of dim 1", [63_487, 63_488])])
    assert [each.label for each in sweep.values("Candidate that runs")] == [
        "SIMD if it fits: register gather",
        "SIMT: Static power of two · 32-bit",
    ]


def test_gather_cells_equal_single_analyses():
    landscape = around("gather", axis=1, input={"sizes": [8, 1024, 64]}, index={"sizes": [8, 100, 64]})
    lengths = [1, 2, 3, 48, 64, 100, 2**20]
    sweep = landscape.sweep([landscape.axis("size of dim 2", lengths), landscape.axis("index size of dim 1", lengths)])
    for cell in cells(sweep):
        inner, picks = cell["size of dim 2"], cell["index size of dim 1"]
        operands = {"input": {"sizes": [8, 1024, inner]}, "index": {"sizes": [8, picks, inner]}}
        assert_cell_equals_analysis(cell, analyze({"version": 1, "kind": "gather", "axis": 1, **operands}))
    assert len(set(sweep.values("SIMT policy"))) >= 6


@st.composite
def operands(draw, sizes):
    strides, span = [], 1
    for size in reversed(sizes):
        strides.insert(0, draw(st.sampled_from([span, span, span, span, 0, 0, 2 * span, 1])))
        span = max(span, strides[0] * size)
    return {"sizes": sizes, "strides": strides, "broadcast": draw(st.booleans())}


@st.composite
def gathers(draw):
    size = st.sampled_from([1, 1, 2, 3, 8, 48, 2**17])
    sizes = draw(st.lists(size, min_size=1, max_size=3))
    source = [draw(st.one_of(st.just(each), st.just(each), size)) for each in sizes]
    source += draw(st.sampled_from([[]] * 9 + [[2]]))
    dtype = draw(st.sampled_from(["float16", "int8", "int64"]))
    axis = draw(st.integers(-len(sizes), len(sizes)))
    return {"axis": axis, "input": draw(operands(source)) | {"dtype": dtype}, "index": draw(operands(sizes))}


@settings(max_examples=250)
@given(gathers())
def test_the_short_path_agrees_with_the_whole_analysis_on_any_gather(fields):
    landscape = around("gather", **fields)
    knob = landscape.controls.knobs[0]
    sweep = landscape.sweep([landscape.axis(knob.name, [knob.value, 64])])
    for place, cell in zip(sweep.places, cells(sweep), strict=True):
        assert_cell_equals_analysis(cell, analyze(landscape.case_at(sweep.settings(place))))


@pytest.mark.parametrize("name", sample_paths("gather"))
def test_the_short_path_agrees_with_the_whole_analysis_on_a_sample(name):
    landscape = Landscape.around(report := analyze(load_sample(name)))
    knob = next(knob for knob in landscape.controls.knobs if not knob.symbol)
    assert_cell_equals_analysis(cells(landscape.sweep([landscape.axis(knob.name, [knob.value])]))[0], report)


@pytest.mark.parametrize("kind", KINDS)
def test_a_knob_at_its_own_value_changes_no_verdict(kind):
    for name in list(sample_paths(kind))[::3]:
        if (report := analyze(load_sample(name))).status != "invalid":
            landscape = Landscape.around(report)
            for knob in [knob for knob in landscape.controls.knobs if not knob.symbol][:8]:
                again = analyze(landscape.case_at({knob: knob.value}))
                assert again.verdict.headline == report.verdict.headline, (name, knob.name)


@pytest.mark.parametrize(
    ("sizes", "strides", "settings", "expected"),
    [
        ([2, 3, 4], [12, 4, 1], {"size of dim 2": 5, "size of dim 1": 7}, [35, 5, 1]),
        ([2, 1, 4], [4, 4, 1], {"size of dim 1": 3}, [12, 4, 1]),
        ([2, 3, 4, 5], [60, 1, 15, 3], {"size of dim 1": 8}, [160, 1, 40, 8]),
        ([2, 3, 4], [24, 8, 1], {"size of dim 2": 6, "size of dim 1": 5}, [40, 8, 1]),
        ([2, 3, 4], [4, 0, 1], {"size of dim 2": 6}, [6, 0, 1]),
        ([2, 3, 4], [12, 4, 1], {"stride of dim 1": 10, "size of dim 2": 6}, [30, 10, 1]),
        (["s0", "s1", 4], ["4*s1", 4, 1], {"s1": 3, "size of dim 2": 5}, [15, 5, 1]),
    ],
)
def test_contiguous_strides_follow_and_others_stay(sizes, strides, settings, expected):
    assert case_at(around("view", sizes=sizes, strides=strides), settings)["strides"] == expected


def test_a_cell_has_no_chain_description_or_fixed_symbol():
    landscape = around("view", chain="torch.empty(s0, s1, dtype=torch.half).t()", values={"s0": 3, "s1": 5}, name="x")
    view = {"sizes": [6, "s0"], "strides": [1, 6], "dtype": "float16", "values": {"s0": 3}}
    assert case_at(landscape, {"s1": 6}) == {"version": 1, "kind": "view", **view}


def test_a_gathers_sizes_off_the_axis_move_together():
    landscape = around(
        "gather",
        axis=0,
        input={"sizes": [50, 16]},
        index={"sizes": [50, 16], "strides": [1, 0]},
        output={"sizes": [50, 16], "strides": [16, 1]},
    )
    case = case_at(landscape, {"size of dim 1": 24, "index size of dim 0": 7})
    assert case["input"] == {"sizes": [50, 24]}
    assert case["index"] == {"sizes": [7, 24], "strides": [1, 0]}
    assert case["output"] == {"sizes": [7, 24], "strides": [24, 1]}


def test_a_preset_keeps_its_name_until_one_of_its_figures_is_swept():
    landscape = around("split", shape=[8, 16], sections=2, platform="teaching")
    assert case_at(landscape, {"size of dim 0": 4})["platform"] == "teaching"
    assert case_at(landscape, {"core count": 2})["platform"] == {"cores": 2, "ub_bytes": 1024}


def test_rows_in_ub_stay_aligned_and_a_pitch_in_gm_stays():
    landscape = around("copy", op="Load", dtype="float16", sizes=[4, 100], gm_strides=[256, 1], ub_strides=[112, 1])
    case = case_at(landscape, {"size of z1": 20})
    assert (case["gm_strides"], case["ub_strides"]) == ([256, 1], [32, 1])
    assert case_at(landscape, {"size of z1": 20, "UB stride of z0": 48})["ub_strides"] == [48, 1]


def test_lists_of_unequal_length_stay_so():
    landscape = around("reduce", op="Sum", dtype="float32", sizes=[2], src_strides=[3, 1], dst_strides=[0])
    assert case_at(landscape, {"size of z0": 4, "source stride of 1": 2})["src_strides"] == [3, 2]


def test_a_graphs_axis_resizes_the_tensors_on_it():
    gather = analyze(
        {"version": 1, "kind": "gather", "axis": 1, "input": {"sizes": [4, 9]}, "index": {"sizes": [4, 3]}}
    )
    landscape = Landscape.around(analyze(gather.case.as_graph()))
    sweep = landscape.sweep([landscape.axis("size of axis y1", [3, 4])])
    assert [each.label for each in sweep.values("SIMT policy")] == [
        "Static inner · 32-bit",
        "Static power of two · 32-bit",
    ]


def test_only_the_right_offset_passes_a_memory_check():
    def feed(name, offset):
        return {"name": name, "op": "Data", "outputs": [{"dtype": "int8", "shape": [9], "size": 600, "offset": offset}]}

    fused = {"name": "fused", "op": "HcomAllReduce", "inputs": ["a", "b"], "attrs": {"continuous_input": True}}
    landscape = around("memory", nodes=[feed("a", 0), feed("b", 4096), fused])
    sweep = landscape.sweep(
        [landscape.axis("offset of b", [512, 1024]), landscape.axis("recorded size of a", [512, 513])]
    )
    assert sweep.values("Failed checks") == [0, 1, 1, 0]


def test_progress_is_told_and_size_is_limited():
    landscape, told = around("roll", shape=[64, 100], shifts=[3], dims=[1], dtype="float32"), []
    landscape.sweep([landscape.axis("size of dim 1", range(1, 2501))], progress=lambda *counts: told.append(counts))
    assert len(told) > 1
    assert told == sorted(told)
    assert {total for _, total in told} == {2500}
    with pytest.raises(CaseError, match=f"{MAX_CELLS:,} cells, not 201 × 200"):
        landscape.sweep([landscape.axis("size of dim 1", range(201)), landscape.axis("size of dim 0", range(200))])
    with pytest.raises(CaseError, match="two different ones"):
        landscape.sweep([landscape.axis("size of dim 1", [1])] * 2)
    with pytest.raises(CaseError, match="did you mean 'core count'"):
        landscape.axis("cores", [1])
