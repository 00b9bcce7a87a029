"""How long input just past each limit takes to be refused, and in how much memory. Each runs in a new process.

Words after `python -m benchmarks.limits` choose the rows whose names hold one of them.
"""

import base64
import gzip
import io
import json
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from benchmarks.dump_reading import model_dump
from explorer.core.case import MAX_NODES, MAX_RANK, Case
from explorer.course.parsing import MAX_LESSON_LENGTH
from explorer.formats.cases.json_text import MAX_CASES
from explorer.formats.files.listing import MAX_FILES
from explorer.formats.files.unpacking import MAX_FILE_BYTES
from explorer.formats.pasted.lists import MAX_PASTED_VIEWS
from explorer.formats.pasted.reader import MAX_PASTED_LENGTH
from explorer.formats.reading import MAX_LINES
from explorer.formats.roll.tiling_string import MAX_STRINGS
from explorer.formats.samples import load_sample
from explorer.formats.sheets.shapes import MAX_COLUMNS, MAX_ROWS

NODES, VIEWS = MAX_NODES + 1, MAX_PASTED_VIEWS + 1
# A child's own figures. Its rusage would start from the peak memory of this process.
_CHILD = """
import sys, time, pathlib, explorer
name, path = sys.argv[1:]
if name == "lesson":
    from explorer.course.catalogue import lesson_named
    try:
        lesson_named(path)
    except explorer.CaseError as refusal:
        error = refusal.message
else:
    error = explorer.analyze(explorer.load(path)[-1]).verdict.reason
peak_kib = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(f"{time.process_time():>6.2f}{int(peak_kib) // 1024:>6}  {error.removeprefix(path + ': ')[-90:]}")
"""
PROSE = "The size of a café’s table (and its shape) is a matter of taste; its name, however, is not.\n"
OTHER_LOG = "[INFO] GE(7,atc):2026-01-02-03:04:05.006 [pass.cc:54]81 Run: pass [17] done, node name=conv, size 4096\n"
ROLL_HEADER = "testcase_name,op_name,input_dtypes,input_shapes,attributes\n"
ROLL_ROW = """case,roll,"('int8',)","((4, 8),)",{'shifts': 1}\n"""


def repeated(line: str, megabytes: int) -> str:
    return line * (megabytes * 10**6 // len(line))


def case(kind: str, **fields: object) -> str:
    return json.dumps({"version": 1, "kind": kind, **fields})


def view(*sizes: object) -> str:
    return case("view", sizes=sizes)


def changed(sample: str, **fields: object) -> str:
    found = load_sample(sample)
    assert isinstance(found, Case)
    return json.dumps(found.document() | fields)


def memory_log(*port_counts: int) -> str:
    return "".join(
        f"continuous output node memory check failed. node: n{at}, topo_id: 1, out_index: 1, offset: 0, "
        f"expect_offset: 512\nnode: n{at}, topo_id: 1(Split), ContinuousOutput, output nodes size: {ports}\n"
        for at, ports in enumerate(port_counts)
    )


def generated_code(line: str) -> str:
    """Return a view too many, in code of nearly the greatest length that is read."""
    return (f"{line}  # {PROSE.strip() * 5}"[: MAX_PASTED_LENGTH // VIEWS - 1] + "\n") * VIEWS


def graph_case() -> str:
    tensor = {"dtype": "float32", "axes": ["row", "column"], "sizes": [64, 128], "strides": [128, 1]}
    nodes = [{"name": f"n{at}", "op": "Abs", "inputs": [f"n{at - 1}"], "outputs": [tensor]} for at in range(NODES)]
    return case("graph", nodes=nodes)


def gzipped(mebibytes: int) -> bytes:
    return gzip.compress(b"a" * 2**24) * (mebibytes // 16)


def zipped(name: str, data: bytes, copies: int) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(copies):
            archive.writestr(f"{number}/{name}", data)
    return stream.getvalue()


INPUTS: dict[str, Callable[[], str | bytes]] = {
    "file": lambda: b"a" * (MAX_FILE_BYTES + 1),
    "gzip of 4 GiB": lambda: gzipped(4096),
    "gzip of a dump": lambda: gzip.compress(model_dump(20_000).encode()) * 17,
    "zip of 1.1 GiB": lambda: zipped("dump.txt", b"a" * 2**27, 9),
    "zip, huge gzips": lambda: zipped("dump.txt.gz", gzipped(4096), 20),
    "zip, 1.1 GiB of gzips": lambda: zipped("dump.txt.gz", gzipped(128), 9),
    "zip, files": lambda: zipped("dump.txt", b"a", MAX_FILES + 1),
    "lines": lambda: "op {\n" + "\n" * MAX_LINES,
    "cases, one a line": lambda: f"{view(4, 8)}\n" * (MAX_CASES + 1),
    "cases, list": lambda: f"[{','.join([view(4, 8)] * (MAX_CASES + 1))}]",
    "cases, test sheet": lambda: ROLL_HEADER + ROLL_ROW * (MAX_CASES + 1),
    "cases, memory log": lambda: memory_log(*[1] * (MAX_CASES + 1)),
    "sheet rows": lambda: "name,sizes,strides\n" + 'row,"[4, 8]","[8, 1]"\n' * (MAX_ROWS + 1),
    "sheet columns": lambda: "sizes,strides" + ",#note" * MAX_COLUMNS + "\n" + "4,1\n" * MAX_ROWS,
    "nodes, case": graph_case,
    "nodes, ge_proto": lambda: model_dump(NODES),
    "nodes, text dump": lambda: "Graph: g\nNodes:\n" + "  n: Data (0)\n    .y: float16\n" * NODES,
    "nodes, script": lambda: "g = ascir.HintGraph('g')\n" + "n = ascir.ops.Data('n', g)\n" * NODES,
    "JSON nesting": lambda: view(json.loads("[" * 32 + "]" * 32)),
    "backslashes": lambda: model_dump(10_000) + 'name: "' + "\\" * 4097,
    "link": lambda: "/view?case=" + "A" * 8001,
    "link, unpacked": lambda: b"/view?case=" + base64.urlsafe_b64encode(zlib.compress(b" " * 5 * 2**20)),
    "pasted length": lambda: repeated(PROSE, 21) + "shape=(4, 8)",
    "pasted views, calls": lambda: generated_code("buf = empty_strided((4, 8), (8, 1))"),
    "pasted views, FX": lambda: generated_code('add: "f32[4, 8][8, 1]" = aten.add(x, y)'),
    "tiling strings": lambda: ("0" + " 1" * 63 + "\n") * (MAX_STRINGS + 1),
    "ports of a log": lambda: repeated(OTHER_LOG, 20) + memory_log(*[100_000] * 11),
    "lesson": lambda: "a" * (MAX_LESSON_LENGTH + 1),
    "rank": lambda: view(*[1] * (MAX_RANK + 1)),
    "number": lambda: view(2**63),
    "chain length": lambda: case("view", chain="torch.empty(4)" + " " * 4000 + ".t()"),
    "chain steps": lambda: case("view", chain="torch.empty(4)" + ".t()" * 101),
    "graph axes": lambda: case("graph", nodes=[], axes=[{"name": f"a{at}", "size": 2} for at in range(NODES)]),
    "call axes": lambda: changed("padded_row_load", axes=[f"a{at}" for at in range(17)]),
    "roll shifts": lambda: changed("mixup_batch_roll", shifts=[1] * 10_001),
    "split cuts": lambda: changed("split_columns", sections=None, indices=list(range(65))),
    "ports of a node": lambda: case("memory", nodes=[{"name": "n", "op": "Add", "inputs": ["n"] * 100_001}]),
    "expression length": lambda: view("1+" * 2000 + "1"),
    "expression depth": lambda: view("-" * 151 + "1"),
    "expression terms": lambda: view("(a+b+c+d+e+f)**16"),
    "expression exponent": lambda: view("a**129"),
    "expression number": lambda: view("(9**99)**99"),
    "expression arguments": lambda: view(f"Max({', '.join(f's{at}' for at in range(33))})"),
    "unknown prose": lambda: repeated(PROSE, 100),
    "unknown log": lambda: repeated(OTHER_LOG, 100),
    "unknown log, largest": lambda: repeated(OTHER_LOG, 268),
}


def main(*words: str) -> None:
    print(f"{'past the limit':<22}{'MB':>5}{'CPU s':>6}{'MiB':>6}  message")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.md")  # Only a lesson goes by its name.
        for name, make in INPUTS.items():
            if words and not any(word in name for word in words):
                continue
            data = make()
            size_bytes = path.write_bytes(data.encode() if isinstance(data, str) else data)
            print(f"{name:<22}{size_bytes / 1e6:>5.0f}", end="", flush=True)
            subprocess.run([sys.executable, "-c", _CHILD, name, path], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
