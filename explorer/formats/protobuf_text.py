"""The parts of GE's protobuf messages that the readers use, and protobuf's text parser with plain errors.

Only what is needed is declared, because other fields change their type between releases.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from operator import length_hint
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format

from explorer.core.errors import CaseError
from explorer.core.words import shortened
from explorer.formats import progress
from explorer.formats.ge.dtypes import DTYPE_ENUM

# protobuf unescapes a run of them in quadratic time.
MAX_BACKSLASHES = 4096
_TOO_MANY_BACKSLASHES = "\\" * (MAX_BACKSLASHES + 1)
_PROGRESS_LINES = 5000

# Each field is `name:type`, and `*` repeats it. Text names its fields, so their numbers do not matter.
_MESSAGES = {
    # A ge_proto file holds a model or one bare graph, and this message takes either.
    "Model": "graph:Graph* name:string op:Op* attr:Entry*",
    "Graph": "name:string op:Op*",
    "Op": "name:string type:string input:string* attr:Entry* id:int64 output_i:int64* input_desc:Desc* "
    "output_desc:Desc* subgraph_name:string*",
    "Desc": "dtype:Dtype shape:Shape layout:string attr:Entry* size:int64 reuse_input:bool reuse_input_index:int64",
    "Shape": "dim:int64*",
    "Entry": "key:string value:Value",
    "Value": "list:List s:bytes i:int64 f:double b:bool list_list_int:Rows expression:bytes",
    "List": "s:bytes* i:int64*",
    "Rows": "list_list_i:Row*",
    "Row": "list_i:int64*",
    "Asc": "asc_graph_attr:AscAttr asc_node:AscNode* graph_name:string",
    "AscAttr": "axis:Axis*",
    "Axis": "id:int64 name:string axis_type:int64 size:string",
    "AscNode": "input_src:Source* outputs:Output* attr:NodeAttr",
    "Source": "src_node_name:string src_out_index:int64",
    "Output": "attr:View",
    "NodeAttr": "name:string type:string ir_attr_def:IrAttrs",
    "IrAttrs": "attr:Entry*",
    "View": "dtype:int64 axis_ids:int64* repeats:string* strides:string* vectorized_axis:int64* "
    "vectorized_strides:string*",
    "Groups": "attr_group_def:Group*",
    "Group": "asc_node_attr_group:NodeAttr asc_tensor_attr_group:View",
    "Onnx": "graph:OnnxGraph",
    "OnnxGraph": "name:string node:OnnxNode*",
    "OnnxNode": "input:string* name:string op_type:string attribute:Attribute*",
    "Attribute": "name:string i:int64 s:bytes g:OnnxGraph ints:int64* strings:bytes*",
}


def parse_message(name: str, lines: Sequence[str]) -> Any:
    """Return the message that the lines spell, or raise the line and the cause."""
    for number, written in enumerate(lines, start=1):
        if _TOO_MANY_BACKSLASHES in written:
            raise CaseError(f"line {number}", f"a run of backslashes exceeds the limit of {MAX_BACKSLASHES:,}")
    message = message_factory.GetMessageClass(_pool().FindMessageTypeByName(name))()
    # Some of the parser's errors carry no line, so count what it has left.
    unread = iter(lines)
    watched = chain.from_iterable(_with_progress(unread, len(lines)))
    try:
        # ParseLines is public, but protobuf's type stubs lack it.
        return text_format.ParseLines(watched, message, allow_unknown_field=True)  # type: ignore[attr-defined]
    except RecursionError:
        raise CaseError(f"line {len(lines) - length_hint(unread)}", "the blocks are nested too deeply") from None
    except (text_format.ParseError, ValueError) as error:
        reached = len(lines) - length_hint(unread)
        last = next((number for number in range(len(lines), 0, -1) if lines[number - 1].strip()), 1)
        line = min((isinstance(error, text_format.ParseError) and error.GetLine()) or reached, last)
        near = repr(shortened(lines[line - 1].strip()))
        if line == last:
            raise CaseError(f"line {line}", f"the dump is cut off or damaged at its end, {near}") from None
        cause = re.sub(r"^\d+:\d+ : ('.*': )?", "", str(error)).rstrip(".")
        raise CaseError(f"line {line}", f"the dump is damaged at {near} ({shortened(cause, 100)})") from None


def _with_progress(lines: Iterator[str], count: int) -> Iterator[Iterator[str]]:
    for done in range(0, count, _PROGRESS_LINES):
        if done:
            progress.advance(done / count)
        yield islice(lines, _PROGRESS_LINES)


def parse_embedded(name: str, text: str, place: str) -> Any:
    """Return a message that stands as text inside another one."""
    try:
        return parse_message(name, text.split("\n"))
    except CaseError as error:
        raise CaseError(place, f"in its {error}") from None


def plain_value(value: Any) -> Any:
    """Return what a `Value` or an `Attribute` holds, as JSON data. None if it is unset, or of a type not declared."""
    for field, content in value.ListFields():
        match field.name:
            case "i" | "b":
                return content
            case "f":
                return content if math.isfinite(content) else str(content)
            case "s" | "expression":
                return _text(content)
            case "ints":
                return list(content)
            case "strings":
                return list(map(_text, content))
            case "list":
                return [*content.i, *map(_text, content.s)]
            case "list_list_int":
                return [list(row.list_i) for row in content.list_list_i]
    return None


def _text(content: bytes) -> str:
    return content.decode(errors="replace")


@cache
def _pool() -> Any:
    field_type = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="dumps.proto")
    dtypes = file.enum_type.add(name="Dtype")
    for number, dtype in enumerate(DTYPE_ENUM):
        dtypes.value.add(name=f"DT_{dtype}", number=number)
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, (field_name, type_name, repeats) in enumerate(re.findall(r"(\w+):(\w+)(\*?)", fields), start=1):
            label = field_type.LABEL_REPEATED if repeats else field_type.LABEL_OPTIONAL
            field = message.field.add(name=field_name, number=number, label=label)
            if type_name.islower():
                field.type = field_type.Type.Value(f"TYPE_{type_name.upper()}")
            else:
                field.type_name = type_name
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool
