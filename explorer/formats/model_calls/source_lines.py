"""Which line of a Python stack is the model's own, and how it is written."""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

_INSTALLED = re.compile(r".*/(?:site|dist)-packages/")
_NOT_THE_MODEL = re.compile(r"(?:^|/)torch(?:_npu)?/|^<(?:eval_with_key|frozen |built-in )")


def model_line(frames: Iterable[tuple[str, int | str]]) -> str:
    """Return the first of the files and lines, from the innermost, that lies outside PyTorch.

    >>> model_line([("/env/site-packages/torch/nn/functional.py", 9), ("/env/site-packages/timm/swin.py", 41)])
    'timm/swin.py:41'
    """
    paths = ((as_imported(path), line) for path, line in frames)
    return next((f"{path}:{line}" for path, line in paths if not _NOT_THE_MODEL.search(path)), "")


def as_imported(path: str) -> str:
    """Return the path of an installed file from its package on, and any other as it is."""
    return _INSTALLED.sub("", path.replace("\\", "/"))


def short_path(file: str) -> str:
    """Return a file of this process as it is imported, so that it is the same on another machine."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if cell := shell and shell.compile.format_code_name(file):
        return " ".join(cell)
    return _from_nearest(file, (str(Path.cwd()), *sys.path))


@lru_cache(maxsize=1024)
def _from_nearest(file: str, roots: tuple[str, ...]) -> str:
    path = Path(file)
    inside = (path.relative_to(root) for root in (Path(each).absolute() for each in roots) if path.is_relative_to(root))
    return min(inside, key=lambda each: len(each.parts), default=path).as_posix()
