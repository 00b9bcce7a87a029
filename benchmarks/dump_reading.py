"""Reading and checking a GE dump, beside protobuf's parse of it alone. Run `python -m benchmarks.dump_reading`."""

import io
import time
from collections.abc import Callable

from explorer.core.analysis import analyze
from explorer.core.report import Status
from explorer.formats.files.opening import open_files
from explorer.formats.protobuf_text import parse_message

NODE_COUNTS = (1_000, 10_000)
FUSED_GRADIENTS = 9
STRIDE_BYTES = 3072
REPEATS = 3

_TENSOR = """\
      dtype: DT_FLOAT
      shape {
        dim: 64
        dim: 10
      }
      layout: "ND"
      attr {
        key: "origin_format"
        value {
          s: "ND"
        }
      }
      size: 2592
      device_type: "NPU"
"""
_CONTINUOUS = """\
    attr {
      key: "continuous_input"
      value {
        b: true
      }
    }
"""


def model_dump(node_count: int) -> str:
    """Return a chain in which every tenth node is an all-reduce of the nine before it, which lie back to back."""
    ops = []
    for number in range(node_count):
        is_all_reduce = number % (FUSED_GRADIENTS + 1) == FUSED_GRADIENTS
        inputs = range(max(number - (FUSED_GRADIENTS if is_all_reduce else 1), 0), number)
        ops.append(
            f'  op {{\n    name: "node_{number}"\n    type: "{"HcomAllReduce" if is_all_reduce else "MatMul"}"\n'
            + "".join(f'    input: "node_{source}:0"\n' for source in inputs)
            + _CONTINUOUS * is_all_reduce
            + f"    id: {number}\n    output_i: {number * STRIDE_BYTES}\n"
            + f"    input_desc {{\n{_TENSOR}    }}\n" * len(inputs)
            + f"    output_desc {{\n{_TENSOR}    }}\n  }}\n"
        )
    return f'graph {{\n  name: "model"\n{"".join(ops)}}}\n'


def read_and_check(text: str) -> None:
    [case] = open_files([("ge_proto.txt", io.BytesIO(text.encode()))]).cases
    report = analyze(case)
    if report.status is not Status.OK or not report.result["layouts"]:
        raise RuntimeError(report.verdict.reason)


def parse_alone(text: str) -> None:
    parse_message("Model", text.split("\n"))


def cpu_seconds(work: Callable[[str], None], text: str) -> float:
    start = time.process_time()
    work(text)
    return time.process_time() - start


def main() -> None:
    read_and_check(model_dump(FUSED_GRADIENTS + 1))
    print(f"CPU seconds, best of {REPEATS}\n{'nodes':>7} {'MB':>5} {'protobuf alone':>15} {'read and check':>15} ratio")
    totals = []
    for node_count in NODE_COUNTS:
        text = model_dump(node_count)
        runs = [(cpu_seconds(parse_alone, text), cpu_seconds(read_and_check, text)) for _ in range(REPEATS)]
        alone, whole = map(min, zip(*runs, strict=True))
        totals.append(whole)
        print(f"{node_count:>7,} {len(text) / 1e6:>5.1f} {alone:>15.2f} {whole:>15.2f} {whole / alone:>5.2f}")
    print(f"{NODE_COUNTS[1] // NODE_COUNTS[0]} times the nodes take {totals[1] / totals[0]:.1f} times as long")


if __name__ == "__main__":
    main()
