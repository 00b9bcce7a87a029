"""A call as Ascend C text, with what each argument means."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from explorer.core.api.broadcast import Branch, BroadcastPlan
from explorer.core.api.call import Call, Operand, counter_name
from explorer.core.api.case import BroadcastCase, CopyCase, ReduceCase, TransposeCase
from explorer.core.api.copy import CopyPlan, PaddingMode
from explorer.core.api.reduce import SHAPE_ARRAY, Pattern, ReducePlan, neutral_value
from explorer.core.api.transpose import TransposePlan
from explorer.core.report import AnyReport
from explorer.core.words import counted

LINE_WIDTH = 100
INDENT = "  "


@dataclass(frozen=True, slots=True)
class Argument:
    name: str
    text: str
    meaning: str


@dataclass(frozen=True, slots=True)
class CallText:
    """The code, and its template arguments and arguments in the order written."""

    code: str
    arguments: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class _Parts:
    """What a kind adds to the record: the name and meaning of each template argument, and its own arguments."""

    templates: tuple[tuple[str, str], ...]
    arguments: list[Argument]
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


_ELEMENT_TYPE = "element type", "The C name of the dtype."
_TMP_BUFFER = Argument("tmp buffer", "tmp_buf", "Scratch space in UB.")


def call_text(report: AnyReport) -> CallText | None:
    """Return the call of an API case, or None if the generator emits none.

    >>> from explorer.core.analysis import analyze
    >>> fill = {"version": 1, "kind": "broadcast", "dtype": "half", "dst_sizes": [4, 10], "dst_strides": [16, 1]}
    >>> call_text(analyze(fill)).code
    'Duplicate(dst[0], src, 58);'
    """
    if not (report.decision and report.decision.call):
        return None
    call: Call = report.decision.call
    parts = _PARTS[report.case.kind](report.case, report.decision)
    head = call.api_name + (f"<{', '.join(call.template_params)}>" if call.template_params else "")
    texts = [argument.text for argument in parts.arguments]
    statement = [f"{head}({', '.join(texts)});"]
    if len(statement[0]) > LINE_WIDTH:
        statement = [f"{head}(", *(f"{INDENT * 2}{line}" for line in _wrapped(texts))]
    lines = [*parts.before, *statement, *parts.after]
    for loop, trips in reversed(list(enumerate(call.outer_loops))):
        counter = counter_name(loop)
        lines = [f"for (int {counter} = 0; {counter} < {trips}; {counter}++) {{", *(INDENT + x for x in lines), "}"]
    templates = [
        Argument(name, text, meaning)
        for (name, meaning), text in zip(parts.templates, call.template_params, strict=True)
    ]
    return CallText("\n".join(lines), (*templates, *parts.arguments))


def _wrapped(texts: list[str]) -> list[str]:
    lines = [""]
    for position, text in enumerate(texts, start=1):
        if lines[-1] and len(lines[-1]) + len(text) > LINE_WIDTH - 10:
            lines.append("")
        lines[-1] += f"{text}{');' if position == len(texts) else ', '}"
    return [line.rstrip() for line in lines]


def _braced(values: Iterable[object]) -> str:
    return f"{{{', '.join(map(str, values))}}}"


def _operand(operand: Operand, role: str, memory: str) -> Argument:
    if not operand.is_tensor:
        return Argument(role, operand.name, "The one value, as a scalar.")
    meaning = f"The tensor in {memory}, from the offset in brackets, which counts elements."
    return Argument(role, f"{operand.name}[{operand.offset}]", meaning)


def _operands(call: Call, target_memory: str = "UB", source_memory: str = "UB") -> list[Argument]:
    return [_operand(call.outputs[0], "destination", target_memory), _operand(call.inputs[0], "source", source_memory)]


def _copy_parts(case: CopyCase, plan: CopyPlan) -> _Parts:
    source, target = ("UB", "GM") if case.op == "Store" else ("GM", "UB")
    arguments = _operands(plan.call, target, source)
    if not (descriptor := plan.descriptor):
        sizes, gm_strides, ub_strides = zip(*((a.size, a.gm_stride, a.ub_stride) for a in plan.nddma_axes), strict=True)
        arguments += [
            Argument("sizes", _braced(sizes), "Five axes, outermost first; unused ones at the front have size 1."),
            Argument("UB strides", _braced(ub_strides), "Elements from one index of each axis to the next, in UB."),
            Argument("GM strides", _braced(gm_strides), "The same in GM. A stride of 0 repeats the data."),
        ]
        return _Parts((), arguments)
    gaps = {"GM": str(descriptor.gm_gap), "UB": str(descriptor.ub_gap)}
    gap_meaning = "Elements from the end of one burst to the start of the next, in {}."
    gap_meanings = {"GM": gap_meaning.format("GM"), "UB": f"{gap_meaning.format('UB')} Only whole blocks count."}
    mode_meaning = "Each burst takes whole 32-byte blocks of UB; a load pads the rest."
    if descriptor.padding_mode is PaddingMode.COMPACT:
        mode_meaning = "The bursts have no gaps in UB; only the end of the last one is padded."
    arguments += [
        Argument("block_count", str(descriptor.block_count), "The number of bursts."),
        Argument("block_len", str(descriptor.block_len), "Contiguous elements in one burst."),
        Argument("src_stride", gaps[source], gap_meanings[source]),
        Argument("dst_stride", gaps[target], gap_meanings[target]),
    ]
    if loops := descriptor.loops:
        steps = [{"GM": loop.gm_stride_bytes, "UB": loop.ub_stride_bytes} for loop in loops]
        values = [*(loop.size for loop in loops), *(step[memory] for step in steps for memory in (source, target))]
        meaning = (
            "The sizes of loop 1 (inner) and loop 2; then loop 1's source and destination strides and loop 2's, in "
            "bytes from start to start."
        )
        arguments.append(Argument("loop mode", _braced(values), meaning))
    return _Parts((_ELEMENT_TYPE, ("padding mode", mode_meaning)), arguments)


def _reduce_parts(case: ReduceCase, plan: ReducePlan) -> _Parts:
    assert plan.call
    assert plan.shape
    pattern = "Kept × reduced: each row" if plan.pattern is Pattern.AR else "Reduced × kept: each column"
    reuse = (
        "Nothing else reads the input, so the call may overwrite it."
        if case.reuse_source
        else "The input must not be overwritten."
    )
    before = [f"uint32_t {SHAPE_ARRAY}[] = {_braced(plan.shape)};"]
    if fill := plan.pad_fill:
        neutral = neutral_value(case.op, case.dtype)
        before.append(f"// ReduceInit pads with {neutral}: inner length {fill.inner}, row length {fill.last_actual}")
    after = []
    if plan.combine:
        after.append(f"// Pass 0 copies tmp_reduce to dst; later ones do dst = {plan.combine}(dst, tmp_reduce)")
    elif case.op == "Mean":
        after.append("// dst is then multiplied by 1 / (the product of the reduced axes' untiled sizes)")
    arguments = [
        *_operands(plan.call),
        *[_TMP_BUFFER] * plan.call.tmp_buffer,
        Argument(
            "shape",
            SHAPE_ARRAY,
            f"The folded tile: {counted(plan.shape[0], 'row')} of {counted(plan.shape[1], 'element')}.",
        ),
        Argument("aligned rows", "true", "Each row of the source is padded to whole 32-byte blocks."),
    ]
    templates = _ELEMENT_TYPE, ("pattern", f"{pattern} gives one result."), ("reuse source", reuse)
    return _Parts(templates, arguments, tuple(before), tuple(after))


def _transpose_parts(_: TransposeCase, plan: TransposePlan) -> _Parts:
    templates = (
        ("inner axes", "The last output axes, which the offset table covers and which are written consecutively."),
        ("total axes", "The axes that one call takes, and so the length of the three lists."),
    )
    cast = f"Cast to {plan.index_dtype}."
    arguments = [
        *_operands(plan.call),
        Argument(
            _TMP_BUFFER.name, _TMP_BUFFER.text, "Takes the offset table: one source offset for each inner element."
        ),
        Argument("output_dims", _braced(plan.output_dims), f"Sizes in the output's order. {cast}"),
        Argument("input_strides", _braced(plan.input_strides), f"The source stride of each output axis. {cast}"),
        Argument("output_strides", _braced(plan.output_strides), f"Those of the inner axes are not used. {cast}"),
    ]
    return _Parts(templates, arguments)


def _broadcast_parts(_: BroadcastCase, plan: BroadcastPlan) -> _Parts:
    arguments, buffer = _operands(plan.call), [_TMP_BUFFER] * plan.call.tmp_buffer
    if not (plan.src_shape and plan.dst_shape):
        meaning = "Elements from the tile's first to its last"
        meaning += ", rounded up to whole blocks." if plan.broadcast_type is Branch.COPY else ", gaps included."
        return _Parts((), [*arguments, Argument("count", str(plan.call.count), meaning), *buffer])
    result_meaning = "The result as a dense block. Its last size is the row pitch, so it holds the padding."
    source_meaning = "The source as a dense block: the result's shape, with 1 on each broadcast axis."
    if plan.broadcast_type is Branch.SHAPED:
        arguments += [
            Argument("dst_shape", _braced(plan.dst_shape), result_meaning),
            Argument("src_shape", _braced(plan.src_shape), source_meaning),
        ]
        return _Parts((_ELEMENT_TYPE, ("rank", "The length of both shapes.")), arguments)
    arguments += [
        Argument(
            "src_shape",
            ", ".join(map(str, plan.src_shape)),
            f"{source_meaning} A 0 at the end means that there is no axis.",
        ),
        Argument("dst_shape", ", ".join(map(str, plan.dst_shape)), f"{result_meaning} One size for each group."),
        *buffer,
        Argument("last_dim_stride", str(plan.last_dim_stride), "Above 1, the distance between the source's values."),
    ]
    return _Parts((), arguments)


_PARTS: dict[str, Callable[[Any, Any], _Parts]] = {
    "copy": _copy_parts,
    "reduce": _reduce_parts,
    "transpose": _transpose_parts,
    "broadcast": _broadcast_parts,
}
