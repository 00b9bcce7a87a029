"""The whole process of `analyze` on one numeric case of each kind, beside a process that only imports NumPy.

pip compiles a package as it installs it, and NumPy is timed so. Where Python may write no bytecode, a checkout is
compiled anew by every run, which the last column shows.
"""

import compileall
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import explorer
from explorer.core.kinds import KINDS
from explorer.formats.samples import sample_paths

REPEATS = 9
SAMPLES = {
    "view": "bert_hidden_states",
    "gather": "pick_three_per_row",
    "graph": "embedding_layer_norm",
    "roll": "small_image_roll",
    "split": "split_columns",
    "copy": "padded_row_load",
    "reduce": "softmax_row_max",
    "transpose": "nchw_to_nhwc",
    "broadcast": "bias_row_broadcast",
    "memory": "gradient_fusion",
}
MODULE = (sys.executable, "-m", "explorer")
SCRIPT = (str(Path(sys.executable).with_name("cann-explorer")),)


def seconds(command: list[str], folder: Path, expected: str = "") -> float:
    """Time a process that takes the package from the folder. It must succeed and print what is expected."""
    environment = os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, env=environment, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode or expected not in done.stdout:
        raise RuntimeError(f"{command} exited with {done.returncode}, and printed:\n{done.stdout}{done.stderr}")
    return elapsed


def main() -> None:
    with TemporaryDirectory() as scratch:
        compiled, source = Path(scratch, "compiled"), Path(scratch, "source")
        for folder in (compiled, source):
            shutil.copytree(explorer.__path__[0], folder / "explorer", ignore=shutil.ignore_patterns("__pycache__"))
        compileall.compile_dir(compiled, quiet=1)
        titles = "".join(f"{title:>12}" for title in ("script", "-m", "--json", "uncompiled"))
        print(f"{'kind':<10}{'numpy s':>8}{titles}   (times NumPy's, median of {REPEATS})")
        for kind in KINDS:
            arguments = ["analyze", str(sample_paths(kind)[SAMPLES[kind]])]
            runs = (
                ([sys.executable, "-c", "import numpy"], compiled, ""),
                ([*SCRIPT, *arguments], compiled, f"({kind})"),
                ([*MODULE, *arguments], compiled, f"({kind})"),
                ([*MODULE, *arguments, "--json"], compiled, f'"kind": "{kind}", "status": "ok"'),
                ([*MODULE, *arguments], source, f"({kind})"),
            )
            floor, *ours = map(median, zip(*([seconds(*run) for run in runs] for _ in range(REPEATS)), strict=True))
            print(f"{kind:<10}{floor:>8.3f}" + "".join(f"{each / floor:>12.2f}" for each in ours))


if __name__ == "__main__":
    main()
