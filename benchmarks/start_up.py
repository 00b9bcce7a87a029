"""The whole process of `analyze` on one numeric case, beside a process that only imports NumPy."""

import subprocess
import sys
import time
from statistics import median

from explorer.formats.samples import sample_paths

REPEATS = 9
SAMPLES = ("bert_hidden_states", "pick_three_per_row", "small_image_roll", "split_columns", "misplaced_gradient")


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=False)
    return time.perf_counter() - start


def main() -> None:
    print(f"{'kind':<8}{'numpy s':>9}{'ours s':>9}{'ratio':>7}   (median of {REPEATS})")
    for path in (sample_paths()[name] for name in SAMPLES):
        pairs = [
            (seconds("-c", "import numpy"), seconds("-m", "explorer", "analyze", str(path))) for _ in range(REPEATS)
        ]
        floor, ours = map(median, zip(*pairs, strict=True))
        print(f"{path.parent.name:<8}{floor:>9.3f}{ours:>9.3f}{ours / floor:>7.2f}")


if __name__ == "__main__":
    main()
