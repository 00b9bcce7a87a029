"""The calls of an `ExportedProgram`, whose nodes already carry their fake tensors and source lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import torch
from torch.export import ExportedProgram
from torch.utils._pytree import tree_leaves

from explorer.core.case import checked_expression
from explorer.core.symbolic import substitute, symbols_in
from explorer.core.view.chain.calls import Call
from explorer.core.words import counted, listed, named_values
from explorer.formats.live.operators import live_call, operator_name
from explorer.formats.model_calls.folding import Sighting, symbols_of, with_values
from explorer.formats.model_calls.source_lines import model_line, short_path

_FRAME = re.compile(r'File "(.*)", line (\d+)')


def exported_sightings(
    program: ExportedProgram, arguments: Sequence[object], keywords: Mapping[str, object]
) -> Iterator[Sighting]:
    """Yield the calls. Dynamic sizes are those of the inputs if any are given, and else symbols."""
    names = program.graph_signature.user_inputs
    values = {node.name: node.meta.get("val") for node in program.graph.nodes if node.op == "placeholder"}
    inputs = [values[name] for name in names if isinstance(values.get(name), torch.Tensor)]
    sizes = [size for tensor in inputs for size in tensor.shape]
    examples = _solved(sizes, [size if isinstance(size, int) else size.node.hint for size in sizes])
    given = _given_sizes(program, inputs, arguments, keywords) if arguments or keywords else {}
    graphs = (each.graph for each in program.graph_module.modules() if isinstance(each, torch.fx.GraphModule))
    for node in (node for graph in graphs for node in graph.nodes if node.op == "call_function"):
        if name := operator_name(node.target):
            call = live_call(name, *torch.fx.node.map_arg((node.args, node.kwargs), lambda each: each.meta["val"]))
            notes: tuple[str, ...] = ()
            if isinstance(call, Call):
                call = with_values(call, given)
                # A roll is tiled for its numbers, so a symbol cannot stand in it.
                if name == "roll" and (used := {each: examples[each] for each in symbols_of(call) if each in examples}):
                    call, notes = with_values(call, used), (f"As in the export's example, {named_values(used)}.",)
            frames = reversed(_FRAME.findall(node.meta.get("stack_trace") or ""))
            line = model_line((short_path(file), number) for file, number in frames)
            *_, (module, _) = (node.meta.get("nn_module_stack") or {"": ("", "")}).values()
            yield Sighting(name, call, line=line, module=module, notes=notes, values=examples)


def _given_sizes(
    program: ExportedProgram, inputs: list[torch.Tensor], arguments: Sequence[object], keywords: Mapping[str, object]
) -> dict[str, int]:
    order = program.call_spec.in_spec.child(1).context
    leaves = tree_leaves((arguments, [keywords[name] for name in order if name in keywords]))
    tensors = [each for each in leaves if isinstance(each, torch.Tensor)]
    if [each.dim() for each in tensors] == [each.dim() for each in inputs]:
        sizes, numbers = ([size for tensor in each for size in tensor.shape] for each in (inputs, tensors))
        values = _solved(sizes, numbers)
        if [substitute(checked_expression(str(size)), values) for size in sizes] == numbers:
            return values
    takes = f"{counted(len(inputs), 'tensor')}, of sizes {', '.join(listed(each.shape) for each in inputs)}"
    raise ValueError(f"the program was exported for {takes}; give such inputs, or none")


def _solved(sizes: Sequence[Any], numbers: Sequence[int]) -> dict[str, int]:
    """Return the symbols at which the sizes are the numbers. PyTorch allows only the form `a*s + b` in an input."""
    values = {}
    for size, number in zip(map(checked_expression, map(str, sizes)), numbers, strict=True):
        for name in symbols_in([size]):
            at_0, at_1 = (substitute(size, {name: value}) for value in (0, 1))
            if isinstance(at_0, int) and isinstance(at_1, int) and at_0 != at_1 and number is not None:
                values[name] = (number - at_0) // (at_1 - at_0)
    return values
