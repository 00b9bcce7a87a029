"""How tensors are named: `"node"` is a node's output 0, and `"node:1"` its output 1."""

import re
from collections.abc import Container

_NUMBERED = re.compile(r"(.*):([0-9]{1,18})", re.DOTALL)


def tensor_name(node: str, output: int) -> str:
    return f"{node}:{output}" if output else node


def split_tensor_name(tensor: str, nodes: Container[str]) -> tuple[str, int]:
    """Return the node and the output that a name stands for. A node's own name wins, even if it ends in `:1`.

    >>> split_tensor_name("split:1", {"split"}), split_tensor_name("load", {"load"})
    (('split', 1), ('load', 0))
    """
    if tensor not in nodes and (numbered := _NUMBERED.fullmatch(tensor)):
        return numbered[1], int(numbered[2])
    return tensor, 0
