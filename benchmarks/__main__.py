import subprocess
import sys
from pathlib import Path
from pkgutil import iter_modules

for module in iter_modules([str(Path(__file__).parent)]):
    if not module.name.startswith("_"):
        print(f"\n== {module.name}", flush=True)
        # A process each, so that none inherits another's caches or heap.
        subprocess.run([sys.executable, "-m", f"benchmarks.{module.name}"], check=True)
