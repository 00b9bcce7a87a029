"""Which line of a Python stack is the model's own, and how it is written."""

import re
from collections.abc import Iterable

_INSTALLED = re.compile(r".*/(?:site|dist)-packages/")
_NOT_THE_MODEL = re.compile(r"(?:^|/)torch(?:_npu)?/|^<(?:eval_with_key|frozen |built-in )")


def model_line(frames: Iterable[tuple[str, int | str]]) -> str:
    """Return the first of the files and lines, from the innermost, that lies outside PyTorch.

    >>> model_line([("/env/site-packages/torch/nn/functional.py", 9), ("/env/site-packages/timm/swin.py", 41)])
    'timm/swin.py:41'
    """
    paths = ((_INSTALLED.sub("", path.replace("\\", "/")), line) for path, line in frames)
    return next((f"{path}:{line}" for path, line in paths if not _NOT_THE_MODEL.search(path)), "")
