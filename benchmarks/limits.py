"""How long input just past each limit takes to be refused, and in how much memory. Each runs in a new process."""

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
from explorer.core.case import MAX_NODES, MAX_RANK
from explorer.formats.case_json import MAX_CASES
from explorer.formats.reading import MAX_FILE_BYTES, MAX_LINES

NODES = MAX_NODES + 1
# A child's own figures. Its rusage would start from the peak memory of this process.
_CHILD = """
import sys, time, pathlib, explorer
error = explorer.analyze(explorer.load(sys.argv[1])[0]).verdict.reason
peak_kib = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(f"{time.process_time():>6.2f}{int(peak_kib) // 1024:>6}  {error.removeprefix(sys.argv[1] + ': ')[-90:]}")
"""


def view(*sizes: object) -> str:
    return json.dumps({"version": 1, "kind": "view", "sizes": sizes})


def graph_case() -> str:
    tensor = {"dtype": "float32", "axes": ["row", "column"], "sizes": [64, 128], "strides": [128, 1]}
    nodes = [{"name": f"n{at}", "op": "Abs", "inputs": [f"n{at - 1}"], "outputs": [tensor]} for at in range(NODES)]
    return json.dumps({"version": 1, "kind": "graph", "nodes": nodes})


def gzip_bomb() -> bytes:
    return gzip.compress(b"a" * 2**24) * 256


def zipped(name: str, data: bytes, copies: int) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(copies):
            archive.writestr(f"{number}/{name}", data)
    return stream.getvalue()


INPUTS: dict[str, Callable[[], str | bytes]] = {
    "file": lambda: b"a" * (MAX_FILE_BYTES + 1),
    "gzip of 4 GiB": gzip_bomb,
    "zip of 1.1 GiB": lambda: zipped("dump.txt", b"a" * 2**27, 9),
    "zip of gzips": lambda: zipped("dump.txt.gz", gzip_bomb(), 20),
    "lines": lambda: "op {\n" + "\n" * MAX_LINES,
    "cases": lambda: f"{view(4, 8)}\n" * (MAX_CASES + 1),
    "nodes, case": graph_case,
    "nodes, ge_proto": lambda: model_dump(NODES),
    "nodes, text dump": lambda: "Graph: g\nNodes:\n" + "  n: Data (0)\n    .y: float16\n" * NODES,
    "nodes, script": lambda: "g = ascir.HintGraph('g')\n" + "n = ascir.ops.Data('n', g)\n" * NODES,
    "link": lambda: "/view?case=" + "A" * 8001,
    "link, unpacked": lambda: b"/view?case=" + base64.urlsafe_b64encode(zlib.compress(b" " * 5 * 2**20)),
    "rank": lambda: view(*[1] * (MAX_RANK + 1)),
    "expression length": lambda: view("1+" * 2000 + "1"),
    "expression depth": lambda: view("-" * 151 + "1"),
    "expression terms": lambda: view("(a+b+c+d+e+f)**16"),
    "expression number": lambda: view("(9**99)**99"),
}


def main() -> None:
    print(f"{'past the limit':<20}{'MB':>5}{'CPU s':>6}{'MiB':>6}  message")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        for name, make in INPUTS.items():
            data = make()
            size_bytes = path.write_bytes(data.encode() if isinstance(data, str) else data)
            print(f"{name:<20}{size_bytes / 1e6:>5.0f}", end="", flush=True)
            subprocess.run([sys.executable, "-c", _CHILD, path], check=True)


if __name__ == "__main__":
    main()
