"""A scan, a trace and a profile of a large model, each beside the least that a process must do with it.

The package is compiled to bytecode first, as pip does when it installs it.
"""

import compileall
import csv
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import explorer

REPEATS = 5
TRACE_BYTES, PROFILE_ROWS, DISTINCT = 200_000_000, 20_000, 50
SUMMARY = ("-m", "explorer", "analyze", "--summary", "--fail-on", "never")


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mib: float
    output: str


def cost(*arguments: str | Path) -> Cost:
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed, and printed:\n{output}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def trace_events() -> Iterator[dict[str, object]]:
    """As PyTorch writes them with shapes and stacks. One operator in ten is a gather."""
    for number in count():
        span = {"ph": "X", "pid": 30985, "tid": 30985, "ts": 7492364646150.636 + 20 * number}
        rows = 64 + number // 10 % DISTINCT
        links = {"Python parent id": number, "Python id": number + 1, "Ev Idx": number}
        yield span | {"cat": "python_function", "name": f"model.py({rows}): forward", "dur": 15.5, "args": links}
        arguments = {
            "External id": number,
            "Record function id": 0,
            "Concrete Inputs": ["", "1", "", "False"],
            "Input type": ["float", "Scalar", "long int", "Scalar"],
            "Input Strides": [[512, 1], [], [8, 1], []],
            "Input Dims": [[rows, 512], [], [rows, 8], []],
            "Ev Idx": number,
        }
        name = "aten::addmm" if number % 10 else "aten::gather"
        yield span | {"cat": "cpu_op", "name": name, "dur": 10.25, "args": arguments}


def write_trace(path: Path) -> None:
    events = trace_events()
    with path.open("w") as file:
        size = file.write('{"schemaVersion": 1, "traceEvents": [\n' + json.dumps(next(events)))
        while size < TRACE_BYTES:
            size += file.write(",\n" + json.dumps(next(events)))
        file.write("]}")


def write_profile(path: Path) -> None:
    """Every row is a lookup, which is the most work."""
    counters = [f"aiv_counter_{number}" for number in range(24)]
    operands = ["Input Shapes", "Input Data Types", "Input Formats", "Output Shapes", "Output Data Types"]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Task ID", "Name", "Type", "Start Time(us)", "Duration(us)", *operands, *counters])
        for number in range(PROFILE_ROWS):
            ids = 1024 + 8 * (number % DISTINCT)
            times = [f"{1.7e15 + 40 * number:.3f}\t", 20 + number % 997 / 100]
            shapes = [f'"6400,12288;4,{ids};1"', "FLOAT16;INT32;INT64", "ND;ND;ND", f'"4,{ids},12288"', "FLOAT16"]
            rows.writerow([number, f"layer_{number}/GatherV2", "GatherV2", *times, *shapes, *[0.125] * len(counters)])


def compare(title: str, floor: list[Cost], ours: list[Cost]) -> None:
    (least, least_mib), (took, took_mib) = (
        (median(each.cpu_seconds for each in side), median(each.peak_mib for each in side)) for side in (floor, ours)
    )
    times = f"{took:.2f} s against {least:.2f} s ({took / least:.2f} x)"
    print(f"{title}: {times}, {took_mib:,.0f} MiB against {least_mib:,.0f} MiB ({took_mib / least_mib:.2f} x)")


def compare_summary(title: str, path: Path, floor_code: str) -> None:
    pairs = [(cost("-c", floor_code, path), cost(*SUMMARY, path)) for _ in range(REPEATS)]
    assert all(f"{DISTINCT} cases" in ours.output for _, ours in pairs)
    compare(title, *map(list, zip(*pairs, strict=True)))


def compare_scan() -> None:
    if not find_spec("torch"):
        print("scan: PyTorch is not installed")
        return
    passes = [[cost("-m", "benchmarks._decoder", side) for side in ("bare", "scan")] for _ in range(REPEATS)]
    sides = ([each._replace(cpu_seconds=float(each.output)) for each in side] for side in zip(*passes, strict=True))
    compare("scan, bare fake pass", *sides)


def main() -> None:
    """CPU time and peak memory are those of whole processes. Only the scan's time is that of its call."""
    with TemporaryDirectory() as folder, chdir(folder):
        for package in (Path(explorer.__file__).parent, Path(__file__).parent):
            compileall.compile_dir(shutil.copytree(package, package.name), quiet=1)
        write_profile(profile := Path(folder, "kernel_details.csv"))
        compare_summary("profile, pandas.read_csv", profile, "import pandas, sys; pandas.read_csv(sys.argv[1])")
        write_trace(trace := Path(folder, "trace.json"))
        compare_summary("trace, json.loads", trace, "import json, sys; json.loads(open(sys.argv[1]).read())")
        compare_scan()


if __name__ == "__main__":
    main()
