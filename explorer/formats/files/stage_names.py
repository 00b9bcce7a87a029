"""The kernel or model graph, and the compiler stage, that a dump's file name gives."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from explorer.formats.files.listing import File

SCRIPT_STAGE = "Script"
NAMELESS_MODEL = "model"

_STAGE_END = r"(?:\.txt|\.pbtxt|\.py)+(?:\.gz)?"
_KERNEL_NAMES = (
    rf"ascgraph_(?P<number>[0-9]{{1,18}})_(?P<kernel>.+)_(?P<stage>[^_]+)_\d+{_STAGE_END}",
    rf"ge_onnx_(?P<number>[0-9]{{1,18}})_(?P<kernel>.+)_(?P<stage>[^_]+?){_STAGE_END}",
    rf"py_code_(?P<kernel>.+?){_STAGE_END}",
    rf"(?P<kernel>.+)_graph_builder{_STAGE_END}",
    rf"asc_graph{_STAGE_END}",
)
_MODEL_NAME = rf"ge_(?:proto|onnx)_(?P<number>[0-9]{{1,18}})_(?:(?P<kernel>graph_\d+)_)?(?P<stage>.+?){_STAGE_END}"
_GRAPH_NAME = r'\bgraph \{\s*+name: "([^"\n]++)"'


class Place(NamedTuple):
    """`number` orders the stages of a kernel, or of a model's graph."""

    kernel: str = ""
    stage: str = ""
    number: int = -1
    is_model: bool = False


def place_of(source: str, holds: str | None = None, graph_name: str = "") -> Place:
    """`holds` is "kernel" or "model", where the file's content has shown that."""
    path = PurePosixPath(source)
    model = re.fullmatch(_MODEL_NAME, path.name)
    # A model's ge_proto file also carries kernels, while a kernel's own ge_onnx file is named much like a model's.
    if model and (holds == "model" or path.name.startswith("ge_proto_") or (model["kernel"] and not holds)):
        kernel = graph_name if holds == "kernel" else model["kernel"] or graph_name or NAMELESS_MODEL
        return Place(kernel, model["stage"], int(model["number"]), holds != "kernel")
    for pattern in _KERNEL_NAMES:
        if found := re.fullmatch(pattern, path.name):
            parts, folder = found.groupdict(), path.parent.name
            kernel = parts.get("kernel") or (folder if folder.startswith("autofused") else graph_name)
            return Place(kernel, parts.get("stage", SCRIPT_STAGE), int(parts.get("number", -1)))
    return Place()


def place_unread(file: File) -> Place:
    """Go by the name. Older releases name no graph there, so then the first lines tell whose dump it is."""
    model = re.fullmatch(_MODEL_NAME, file.name.rpartition("/")[2])
    if not model or model["kernel"] or not (head := file.head()):
        return place_of(file.name)
    named = re.search(_GRAPH_NAME, head)
    is_kernel = model[0].startswith("ge_onnx_") and ("asc_tensor_attr_group" in head or 'op_type: "' not in head)
    return place_of(file.name) if is_kernel else place_of(file.name, "model", named[1] if named else "")
