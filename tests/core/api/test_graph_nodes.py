import pytest

from explorer.core.analysis import analyze, replay
from explorer.formats.files.opening import read_paths
from tests.conformance import DUMPS, needs_dumps, read_vectors, same_values

AXES = [
    {"name": "z0T", "size": 5, "type": "tile_outer"},
    {"name": "z0t", "size": "t", "type": "tile_inner"},
    {"name": "z1", "size": 20},
]
TILED = {
    "dtype": "float32",
    "axes": ["z0T", "z0t", "z1"],
    "sizes": [5, "t", 20],
    "strides": ["20*t", 20, 1],
    "vectorized_axes": ["z0t", "z1"],
    "vectorized_strides": [24, 1],
}
COLUMN_SUMS = TILED | {"sizes": [1, 1, 20], "strides": [0, 0, 1], "vectorized_strides": [0, 1]}


def graph(load=TILED, attrs=None, more=(), **fields):
    nodes = [
        {"name": "x", "op": "Data", "outputs": [{"dtype": "float32"}]},
        {"name": "load", "op": "Load", "inputs": ["x"], "outputs": [load], "attrs": attrs or {}},
        {"name": "sum", "op": "Sum", "inputs": ["load"], "outputs": [COLUMN_SUMS]},
        *more,
    ]
    return analyze({"version": 1, "kind": "graph", "axes": AXES, "nodes": nodes, **fields})


def test_a_loads_offset_adds_its_loop_axes_to_its_own():
    entry = graph(attrs={"offset": "s0 + 4"}, values={"t": 6, "unused": 1}).result["api_params"]["load"]
    assert same_values(entry["case"]["offset"], "s0 + 4 + 20*t*z0T")
    assert (entry["case"]["tile_inner"], entry["case"]["values"]) == (["z0t"], {"t": 6})


def test_a_loop_axis_with_any_name_gives_a_case_that_opens():
    entry = graph(TILED | {"axes": ["0-outer", "z0t", "z1"]}).result["api_params"]["load"]
    assert analyze(entry["case"]).case.symbols() == ["_0_outer", "t"]


def test_a_reduce_over_the_loop_axis_takes_passes_and_reuses_only_an_input_of_its_own():
    alone = graph().result["api_params"]["sum"]["result"]
    assert (alone["merge_times"], alone["combine"], alone["reuse_source"]) == (5, "Add", True)
    shared = graph(more=[{"name": "abs", "op": "Abs", "inputs": ["load:0"], "outputs": [TILED]}])
    assert shared.result["api_params"]["sum"]["result"]["reuse_source"] is False


@pytest.mark.parametrize(
    "change", [{"vectorized_axes": []}, {"vectorized_strides": [1]}, {"vectorized_axes": ["z0t", "z9"]}, {"sizes": []}]
)
def test_a_node_that_lacks_something_has_no_entry(change):
    assert graph(TILED | change).result["api_params"] == {}


@pytest.mark.parametrize(
    ("change", "status"), [({"vectorized_strides": [-24, 1]}, "invalid"), ({"dtype": "float64"}, "rejected")]
)
def test_a_faulty_call_leaves_the_graphs_own_report_alone(change, status):
    with_call, without_call = graph(TILED | change), graph(TILED | change | {"vectorized_axes": []})
    assert with_call.result["api_params"]["load"]["status"] == status
    assert "load" not in without_call.result["api_params"]
    assert (with_call.status, with_call.findings) == (without_call.status, without_call.findings)


def test_each_entrys_case_gives_its_result_when_opened_alone():
    graphs = [vector["case"] for vector in read_vectors("api-params") if vector["case"]["kind"] == "graph"]
    entries = [entry for case in graphs for entry in analyze(case).result["api_params"].values()]
    assert {entry["kind"] for entry in entries} == {"copy", "reduce", "transpose", "broadcast"}
    assert [analyze(entry["case"]).result for entry in entries] == [entry["result"] for entry in entries]


@needs_dumps
def test_a_real_scheduled_dump_has_its_load_and_store():
    (case,) = read_paths([DUMPS / "ascgraph" / "ascgraph_00012_split_add_AfterDoTiling_0.txt"])
    entries = analyze(case).result["api_params"]
    bursts = {name: (each["result"]["block_count"], each["result"]["block_len"]) for name, each in entries.items()}
    assert bursts == {"load": ("z0t_actual_size", "2*s1"), "store": ("z0t_actual_size", "s1")}
    assert [replay(analyze(entry["case"])).mismatches for entry in entries.values()] == [0, 0]
