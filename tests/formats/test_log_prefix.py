import pytest

from explorer.formats.log_prefix import unprefixed
from explorer.formats.reading import read_text
from tests.formats.texts import NESTED, VIEW, document_of, graph, op

CODE = "def f(x):\n    y = x[:, :4]\n\n    return y\nE = 8\n[a, b] = f(z)\nDEBUG = True"
SCRIPT = (
    'RuntimeError: Failed to execute graph code:\ng = ascir.HintGraph("g")\nx = ascir.ops.Data("x", g)\ng.f()\n no good'
)
# {n} is the line's number, and {level} changes from line to line.
PREFIXES = [
    "[rank3]: ",
    "[rank0]:",
    "[default0]:[rank0]: ",
    "[rank0]:E0211 09:15:{n:02}.{n}00000 4242 torch/_dynamo/utils.py:1{n}] [0/0] ",
    "(Worker_TP3 pid=4242) {level} 02-11 09:15:{n:02} [worker_pool.py:{n}] ",
    "(EngineCore_DP0 pid=7) (RayWorkerWrapper pid=42, ip=10.0.0.1) {level} 02-11 09:15:03 [a.py:77] ",
    "(raylet) ",
    "E       ",
    "E   ",
    "E ",
    "> ",
    "> > ",
    "> [rank1]: E   ",
    "2026-02-11T09:15:{n:02}.1234567Z ",
    "2026-02-11T09:15:{n:02}.123456789+08:00 stderr F ",
    "build\tRun tests\t2026-02-11T09:15:{n:02}.1234567Z E       ",
    "[2026-02-11 09:15:03,{n}] [{level}] [engine.py:{n}:step] ",
    "2026-02-11 09:15:03,{n} - model.loader - {level} - ",
    "2026-02-11 09:15:03.{n} | {level:8} | train:main:{n} - ",
    "{level}:root:",
    "[09:15:{n:02}] ",
    "[{n:5}.123456] ",
    "Feb 11 09:15:{n:02} gpu-host python[812]: ",
    "trainer-1  | ",
    "trainer  | ",
    "#12 {n}.45 ",
    "[1,0]<stderr>:",
    "10.0.0.7: ",
    "node-a: [rank2]: ",
    "3: ",
    "{n:3} ",
    "{n:3} | ",
    "[pod/train-0/main] ",
    "[训练] ",
    "[{level}] GE(71,python3):2026-06-07-23:31:05.{n} [dump.cc:{n}]71 Dump:",
]


def logged(text, prefix):
    levels = ["INFO", "WARNING", "ERROR"]
    lines = enumerate(text.split("\n"), start=7)
    return "\n".join(f"{prefix.format(n=n, level=levels[n % 3])}{line}".rstrip() for n, line in lines)


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_prefix_is_dropped_and_the_indentation_stays(prefix):
    assert unprefixed(logged(CODE, prefix)).text == CODE


@pytest.mark.parametrize("prefix", PREFIXES)
def test_every_reader_gets_the_text_without_its_prefix(prefix):
    for text in (SCRIPT, NESTED, graph("g", op("a"), op("b")), "x.shape: (4, 8)\nx.stride(): (1, 4)\ndone"):
        assert read_text(logged(text, prefix)) == read_text(text)


@pytest.mark.parametrize(
    "text",
    [
        CODE,
        "x = a.t()\nx = x[1:]\nx = x.clone()",
        "import os\nimport re",
        "    y = 1\n    z = 2",
        ">>> x = 1\n>>> y = 2",
        "In [1]: x = 1\nIn [2]: y = 2",
        "# one thing\n# another",
        "n1: int = 4\nn2: int = 8",
        'view_1: "f32[4]" = f(a)\nview_2: "f32[4]" = f(b)',
        "x1: [4, 8]\nx2: [4, 2]",
        "input shape: (4, 8)\ninput stride: (8, 1)",
        "[4, 8] [8, 1]\n[4, 2] [2, 1]",
        "[s0] / [1]",
        "0 1 2\n0 3 4",
        "dim: 4\ndim: 8",
    ],
)
def test_code_and_data_stay_as_they_are(text):
    assert unprefixed(text).text == text


def test_prose_around_a_fenced_log_stays():
    post = "It fails.\nI tried twice.\nHere is the log:\n```\n{}\n```\nAny idea?"
    assert unprefixed(post.format(logged("a = 1\nb = 2", "job: "))).text == post.format("a = 1\nb = 2")


def test_pytest_s_failing_line_stays_in_its_block():
    text = "    def test():\n        x = 1\n>       f(x)\nE       KeyError"
    assert unprefixed(text).lines == ["    def test():", "        x = 1", "        f(x)", "KeyError"]


def test_a_sheet_keeps_its_first_column_and_loses_a_prefix():
    sheet = "name\tsizes\tstrides\nlayer 1\t4\t1\nlayer 2\t8\t1\n[rank0] q\t8\t1"
    assert [case.name for case in read_text(sheet)] == ["layer 1", "layer 2", "[rank0] q"]
    assert document_of("> name,sizes,strides\n> q,4,1")["name"] == "q"


def test_of_several_ranks_a_whole_dump_is_read():
    whole, cut = logged(NESTED, "[rank0]: ").split("\n"), logged(NESTED[:-50], "[rank1]: ").split("\n")
    mixed = [line for pair in zip(whole, ["", "", "", "", *cut], strict=False) for line in pair]
    assert document_of("\n".join(mixed)) == document_of(NESTED)


@pytest.mark.parametrize("text", [SCRIPT, NESTED, VIEW])
def test_a_dump_is_read_from_its_fence_in_a_post(text):
    assert document_of(f"It's broken:\n\n```text\n{text}\n```\n\nMy setup:\n```\npip list\n```") == document_of(text)
