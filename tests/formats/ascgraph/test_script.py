import pytest

from explorer.formats.reading import read_text
from tests.formats.texts import document_of, error_of, nodes_of

START = """\
g = ascir.HintGraph("kernel")
a = ascir.ops.Data("half", g)
a.y.dtype = ascir.dtypes.float16
b = ascir.ops.Data("long", g)
b.y.dtype = ascir.dtypes.int64
"""
END = "g.infer_dtypes()\n"


def script(*lines):
    return START + "".join(f"{line}\n" for line in lines) + END


def test_axes_nodes_and_symbols_are_named_by_their_strings():
    document = document_of(
        script(
            'rows = g.create_size("s0")',
            "twice = rows * 2",
            'z = g.create_axis("outer", ascir.SizeExpr([twice, 3]))',
            "a.y.axis = [z]",
            "a.y.size = [ascir.Max(rows, 1) // 4]",
            "a.y.strides = [ascir.SizeExpr()]",
            "a.attr.ir_attr.offset = twice",
            "a.attr.ir_attr.scale = -0.5",
            "a.attr.sched.axis = [nothing.known]",
            "b.y.axis = a.y.axis",
        )
    )
    first, second = document["nodes"]
    assert document["axes"] == [{"name": "outer", "size": "6*s0"}]
    assert first["attrs"] == {"offset": "2*s0", "scale": -0.5}
    assert first["outputs"] == [
        {"dtype": "float16", "axes": ["outer"], "sizes": ["floor(Max(1, s0)/4)"], "strides": [1]}
    ]
    assert second["outputs"][0]["axes"] == ["outer"]


def test_numbered_ports_go_by_number_and_others_as_written():
    nodes = nodes_of(
        script(
            's = ascir.ops.Split("s")',
            "s.x = [b, a.y]",
            "s.y[1].dtype = ascir.dtypes.int8",
            'm = ascir.ops.Moments("m")',
            "m.mean.dtype = ascir.dtypes.bf16",
            "m.var.dtype = ascir.dtypes.float32",
            'n = ascir.ops.Mix("n")',
            "n.x2 = s.y[1]",
            "n.x1 = a",
            "n.weight = m.var",
            "n.bias = m.mean",
        )
    )
    assert nodes["s"]["inputs"] == ["long", "half"]
    assert nodes["s"]["outputs"] == [{"dtype": "int64", "dtype_guessed": True}, {"dtype": "int8"}]
    assert nodes["n"]["inputs"] == ["half", "s:1", "m:1", "m"]


@pytest.mark.parametrize(
    ("op", "dtype"),
    [("Gt", "uint8"), ("LogicalNot", "uint8"), ("IsFinite", "uint8"), ("Where", "int64"), ("Gelu", "float16")],
)
def test_missing_dtype_is_guessed_and_said_to_be(op, dtype):
    text = script('r = ascir.ops.Abs("reader")', f'n = ascir.ops.{op}("n")', "n.x1 = a", "n.x2 = b", "r.x = n.y")
    guess = {"dtype": dtype, "dtype_guessed": True}
    assert [nodes_of(text)[name]["outputs"] for name in ("reader", "n")] == [[guess]] * 2
    assert "no dtype for 2 tensors" in document_of(text)["description"]


def test_node_without_a_typed_input_is_float32():
    nodes = nodes_of(script('s = ascir.ops.Scalar("lone")', 'c = ascir.ops.Abs("cycle")', "c.x = c.y"))
    assert nodes["lone"]["outputs"] == nodes["cycle"]["outputs"] == [{"dtype": "float32", "dtype_guessed": True}]


def test_each_hint_graph_is_a_case_and_the_wrapper_is_skipped():
    wrapper = 'f = ascir.FusedGraph("f")\nw = ascir.ops.Data("wrapper", f)\nw.x = whatever()\n'
    in_function = "def build():\n" + "".join(f"    {line}\n" for line in START.splitlines()) + "    return g\n"
    cases = read_text(START + wrapper + in_function.replace("kernel", "second"))
    assert [(case.name, len(case.nodes)) for case in cases] == [("kernel", 2), ("second", 2)]


def test_comment_sign_is_no_log_prefix():
    assert document_of(script('# g = ascir.HintGraph("old")'))["name"] == "kernel"


def test_script_is_never_run(tmp_path):
    mark = tmp_path / "ran"
    assert list(nodes_of(script(f"f = open({str(mark)!r}, 'w')"))) == ["half", "long"]
    assert not mark.exists()


def test_traceback_is_read_from_its_last_script_to_its_message():
    earlier = f"Failed to execute graph code:\n{START.replace('kernel', 'earlier')}"
    lines = f"{earlier}RuntimeError: Failed to execute graph code:\n{script()}It failed badly\nit's (over".splitlines()
    document = document_of("".join(f"[rank1]: {line} ?\n[rank0]: {line}\n" for line in lines))
    assert (document["name"], len(document["nodes"])) == ("kernel", 2)
    assert '"It failed badly"' in document["description"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (script("a.y.size = [4, 1.5]"), "line 6: '1.5' is not an integer expression"),
        (script("n = Sqrt(4)", "a.y.size = [2 * n]"), "line 6: 'Sqrt(4)' is not an integer expression"),
        (script("a.x = gone.y"), "line 6: no line before this one builds the node 'gone'"),
        (script("gone.x = a.y"), "line 6: no line before this one builds the node 'gone'"),
        (script("a.x = b.y[2]"), "line 6: an input reads output y[2] of 'long'"),
        (script("a.y.axis = [z9]"), "line 6: 'z9' is not made by create_axis"),
        (script("for i in range(2):", "    n = ascir.ops.Abs('n')"), "line 6: nodes are built in a loop"),
        (script("for each in (a, b):", "    each.y.size = [4]"), "line 6: nodes are built in a loop"),
        (START + "a.y.size = [4,", "line 6: the script is cut off or damaged"),
        (START + "n = g.create_size('n')", "line 6: the text is cut off"),
        (START, "line 5: the text is cut off"),
        (f"Failed to execute graph code:\n{START}a.y.size = [4,", "line 6: the text is cut off"),
        ("RuntimeError: Failed to execute graph code:\nfrom autofuse", "line 1: the traceback is cut off"),
        (f"from x import Autofuser\n{START}o = ascir.ops.Output('o')\no.x = a", "line 8: the script is cut off"),
    ],
)
def test_damage_gets_its_line_and_cause(text, error):
    assert error_of(text).startswith(error)


def test_graphs_in_functions_are_read_after_a_wrapper_of_the_same_name():
    body = "".join(f"    {line}\n" for line in START.splitlines())
    stages = (
        f"def get{n}():\n{body.replace('kernel', f'part{n}')}    return g\n"
        f'stage{n} = ascir.ops.AscBackend("stage{n}", get{n}(), g)\nstage{n}.x = [feed.y]\n'
        for n in range(2)
    )
    wrapper = 'g = ascir.FusedGraph("outer")\nfeed = ascir.ops.Data("feed", g)\n'
    cases = read_text(f'{wrapper}{"".join(stages)}out = ascir.ops.Output("out")\nout.x = stage1.y[0]\n')
    assert [(case.name, len(case.nodes)) for case in cases] == [("part0", 2), ("part1", 2)]


def test_a_cast_s_dst_type_is_its_output_s_dtype():
    text = script('c = ascir.ops.Cast("cast", g)\nc.x = a.y\nc.dst_type = ascir.dtypes.int8')
    assert nodes_of(text)["cast"]["outputs"] == [{"dtype": "int8"}]


@pytest.mark.parametrize(
    "text",
    [
        'a.y.size = [4, 8]\na.y.strides = [8, 1]\nb = ascir.ops.Store("b", g)',
        "[rank0]: a.y.axis = [z0, z1]\n[rank0]: a.y.size = [4, 8]\n[rank0]: a.y.strides = [8, 1]",
        f'b = ascir.ops.Store("b", lost)\n{script()}',
    ],
)
def test_a_script_that_lost_its_top_is_cut_off(text):
    assert "cut off at its top" in error_of(text)
