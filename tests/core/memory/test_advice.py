from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.core.analysis import analyze
from explorer.core.memory.case import (
    CONTINUOUS_FLAGS,
    CONTINUOUS_INPUT,
    NO_PADDING_INPUT,
    NO_PADDING_OUTPUT,
)
from explorer.core.suggestions import suggest
from explorer.formats.files.opening import read_paths
from tests.conformance import DUMPS, needs_dumps, read_vectors

MISMATCH, OVERRUN = "memory.offset_mismatch", "memory.overrun"


def node(name, offsets, size=64, inputs=(), flags=()):
    outputs = [{"dtype": "int8", "shape": [size], "size": size, "offset": offset} for offset in offsets]
    return {"name": name, "op": "Op", "inputs": inputs, "outputs": outputs, "attrs": dict.fromkeys(flags, True)}


def memory(*nodes, **fields):
    return analyze({"version": 1, "kind": "memory", "nodes": nodes} | fields)


def failure_codes(report):
    return {failure["code"] for failure in report.result["failures"]}


def offsets(case):
    return {each.name: each.outputs[0].offset for each in case.nodes}


def computation(case, count):
    """What the first nodes read and make, seen through any copies."""
    copied = {each.name: each.inputs[0] for each in case.nodes[count:]}

    def original(name):
        return original(copied[name]) if name in copied else name

    return [
        (each.name, each.op, [*map(original, each.inputs)], [(out.dtype, out.shape) for out in each.outputs])
        for each in case.nodes[:count]
    ]


@st.composite
def shared_and_nested_layouts(draw):
    nodes, tensors = [], []
    for number in range(draw(st.integers(2, 7))):
        flags = draw(st.sets(st.sampled_from(CONTINUOUS_FLAGS), max_size=2)) if tensors else ()
        counts = (1, 1) if NO_PADDING_OUTPUT in flags else (2, 3)
        inputs = [draw(st.sampled_from(tensors)) for _ in range(draw(st.integers(*counts)))] if tensors else []
        outputs = 1 if NO_PADDING_INPUT in flags and len(inputs) > 1 else draw(st.integers(1, 3))
        starts = [64 * draw(st.integers(0, 24)) for _ in range(outputs)]
        nodes.append(node(f"n{number}", starts, draw(st.sampled_from([64, 512, 4096])), inputs, flags))
        tensors += [f"n{number}:{port}" if port else f"n{number}" for port in range(outputs)]
    return nodes


@settings(max_examples=120)
@given(shared_and_nested_layouts())
def test_mismatches_are_always_mended_and_the_graph_computes_the_same(nodes):
    report = memory(*nodes)
    suggestions, count = suggest(report), len(report.case.nodes)
    assert bool(suggestions) == bool(failure_codes(report))
    for suggestion in suggestions:
        assert analyze(suggestion.case).status == "ok"
        assert computation(suggestion.case, count) == computation(report.case, count)


def test_only_the_misplaced_first_tensor_moves():
    parts = node("a", [7]), node("b", [1024]), node("c", [1536])
    [suggestion] = suggest(memory(*parts, node("sum", [0], inputs=["a", "b", "c"], flags=[CONTINUOUS_INPUT])))
    assert suggestion.title == "Move a to 512"


def test_a_nested_concat_takes_its_parts_along():
    inner = node("inner", [1000], 128, ["a", "b"], [NO_PADDING_INPUT])
    outer = node("outer", [0], 2048, ["c", "d", "e", "inner"], [NO_PADDING_INPUT])
    parts = node("a", [1000]), node("b", [1064]), node("c", [0]), node("d", [64]), node("e", [128])
    [suggestion] = suggest(memory(*parts, inner, outer))
    assert offsets(suggestion.case) == {"a": 192, "b": 256, "c": 0, "d": 64, "e": 128, "inner": 192, "outer": 0}


def test_a_block_gets_the_size_that_it_needs():
    [suggestion] = suggest(
        memory(node("a", [0]), node("b", [64]), node("cat", [0], 100, ["a", "b"], [NO_PADDING_INPUT]))
    )
    assert (suggestion.title, suggestion.cost) == ("Give cat 128 B instead of 100", "28 B more of device memory.")


def test_a_tensor_that_is_needed_twice_is_copied():
    [suggestion] = suggest(memory(node("a", [0]), node("sum", [4096], inputs=["a", "a"], flags=[CONTINUOUS_INPUT])))
    assert suggestion.title == "Give sum its own copy of a"
    assert offsets(suggestion.case) == {"a": 0, "sum": 4096, "a_copy1": 512}


def test_a_log_that_was_cut_short_is_mended_by_its_headline():
    logged = {"code": MISMATCH, "check": "continuous_input", "node": "sum", "index": 1, "actual": 9, "expected": 512}
    reader = node("sum", [None], inputs=["a", "b"], flags=[CONTINUOUS_INPUT])
    [suggestion] = suggest(memory(node("a", [None]), node("b", [None]), reader, logged=logged))
    assert suggestion.title == "Move b to 512"


def assert_mended_where_possible(cases):
    reports = [report for report in map(analyze, cases) if report.status == "rejected"]
    mendable = [report for report in reports if failure_codes(report) <= {MISMATCH, OVERRUN}]
    assert {analyze(suggest(report)[0].case).status for report in mendable} == {"ok"}


def test_every_vector_with_only_mismatches_and_overruns_is_mended():
    assert_mended_where_possible(vector["case"] for vector in read_vectors("memory"))


@needs_dumps
def test_logs_are_mended():
    assert_mended_where_possible(read_paths(sorted((DUMPS / "memory-logs").glob("*.log"))))
