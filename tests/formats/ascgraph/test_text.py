import pytest

from explorer.formats.reading import read_text
from tests.formats.texts import NESTED, document_of, error_of, nodes_of

FLAT = """\
Graph: pair
Sizes:
Axis:
  t(0) : Min(n, 8), TILE_IN, align: 1, from: {a, b, }
Nodes:
  net.in: Data (0)
    .ir_attr =  {.index = i: 0
.value = s: "a}.b = c"
    }
    .axis = {loop, }
    .api:
      .unit = pretend.y
    .lo.dtype = int64_t
    .lo.axis = {t, }
    .lo.repeats = {Max(n, 2), }
    .lo.strides = {1, }
    .lo.vectorized_axis = {t, }
    .lo.vectorized_strides = {1, }
    .lo.mem:
      .strides = {9, }
    .hi.dtype = bool
    .hi.vectorized_strides = {}
  out: Output (1)
    .exec_order = 7
    .x1 = nil
    .x2 = net.in.hi
    .bias = net.in.lo
    .tmp_buf = {
    size: 8192
    }
    .y.dtype = half
    .y.vectorized_strides = {}
"""
RULE = "=" * 20
VIEWS = f"""\
Graph: title
VIEW 1: Loop Execution
for %a in a_size {{
VIEW 2: Graph Structure
--------
Graph: halves
Axis:
  a(0) : ORIGINAL, size:8
Nodes:
  [0] in : ascir.ops.Data
        .ir_attr.scale = f: 0.1
        .y[0]: bf16
        .y[1]: u8
            .vectorized = {{a:Ceiling((Rational(1 , 8) * n))}}
            .mem = UB[tensor_id=1]
  [1] out : ascir.ops.Output
        .x = {{in.y[1], nil, in.y[0]}}
        .y: f32
{RULE}
End of Dump
"""


def test_flat_dump_keeps_views_and_skips_loops_and_placement():
    document = document_of(FLAT)
    source, sink = document["nodes"]
    assert document["axes"] == [{"name": "t", "size": "Min(8, n)", "type": "tile_inner"}]
    assert source["attrs"] == {"index": 0, "value": "a}.b = c"}
    view = {"axes": ["t"], "sizes": ["Max(2, n)"], "strides": [1], "vectorized_axes": ["t"], "vectorized_strides": [1]}
    assert source["outputs"] == [{"dtype": "int64", **view}, {"dtype": "bool"}]
    assert sink["inputs"] == ["net.in:1", "net.in"]


def test_nested_attributes_need_no_separator():
    attrs = '.ir_attr =  {.axis = i: -1.eps = f: 1e-05.one = f: 1.on = b: false.max = expression: "(2 * n)".s = s: "x"}'
    node = nodes_of(NESTED.replace(".axis = {row, }", attrs))["ld"]
    assert node["attrs"] == {"axis": -1, "eps": 1e-05, "one": 1.0, "on": False, "max": "2*n", "s": "x"}


def test_only_a_scheduled_dump_is_said_to_be_one():
    vectorized = NESTED.replace(".strides = (1)", ".strides = (1)\n        .vectorized_strides = {row:8}")
    assert nodes_of(vectorized)["ld"]["outputs"][0]["vectorized_strides"] == [8]
    assert "already scheduled" in document_of(vectorized)["description"]
    assert "already scheduled" in document_of(NESTED.replace("ORIGINAL", "MERGED"))["description"]
    assert "already scheduled" not in document_of(NESTED)["description"]


def test_views_dump_is_read_from_its_structure_view():
    document = document_of(VIEWS)
    source, sink = document["nodes"]
    assert (document["name"], source["attrs"], sink["inputs"]) == ("halves", {"scale": 0.1}, ["in:1", "in"])
    assert source["outputs"][1] == {"dtype": "uint8", "vectorized_axes": ["a"], "vectorized_strides": ["ceiling(n/8)"]}


def test_dumps_are_found_among_a_log_s_other_lines():
    log = f"starting\n[INFO] before: {NESTED}done\n[INFO] after: {NESTED.replace('copy', 'second')}bye\n"
    assert [case.name for case in read_text(log)] == ["copy", "second"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (NESTED.replace("(n)", "(Log(n))"), "line 14: 'Log(n)' is not an integer expression"),
        (NESTED.replace("(n)", "(1.5)"), "line 14: '1.5' is not an integer expression"),
        (NESTED.replace("src.y", "gone.y"), "line 11: an input reads 'gone'"),
        (NESTED.replace("src.y", "src.y[1]"), "line 11: an input reads output y[1] of 'src', which has 1 output"),
        (NESTED.replace("ld: Load (1)", "ld: Lo"), "line 9: the dump is damaged"),
        (NESTED.replace(".axis = {row, }", ".ir_attr = {.axis = i: }"), "line 10: the attribute axis has no whole"),
        (NESTED.partition("Nodes")[0], "line 5: the text is cut off before"),
        (NESTED.partition("  dst")[0], "line 15: the text is cut off: it ends at 'ld' (Load)"),
        (NESTED.partition("        .strides")[0], "line 14: the text is cut off inside the node 'ld'"),
        (NESTED.partition("    .x = ld")[0], "line 16: the text is cut off inside the node 'dst'"),
        (NESTED.partition("row}")[0], "line 13: the dump is cut off: the brackets"),
        (FLAT.partition("    .y.vec")[0], "line 31: the text is cut off inside the node 'out'"),
        (VIEWS.partition(RULE)[0], "line 18: the dump is cut off before the end of 'VIEW 2"),
        (VIEWS.partition("VIEW 2")[0], "line 3: the dump is cut off before the end of 'VIEW 2"),
    ],
)
def test_damage_gets_its_line_and_cause(text, error):
    assert error_of(text).startswith(error)


def test_unread_input_at_the_end_is_kept_with_a_warning():
    assert "may be cut off" in document_of(NESTED + "  spare: Data (3)\n    .y: f32\n")["description"]


def test_a_dump_that_lost_its_top_is_cut_off():
    assert "cut off at its top" in error_of(NESTED.partition("Nodes:")[2])
