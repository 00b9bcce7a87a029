"""Changes around single nodes, which fix the faults that the checks on every graph find."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from explorer.core.advice import FREE, Proposal
from explorer.core.graph.builder.inference import Dim, Recipe, dims_of, infer_output, packed, view_fields
from explorer.core.graph.builder.propagation import with_followers
from explorer.core.graph.case import GraphCase, Node, Tensor
from explorer.core.graph.checks.faults import Fault
from explorer.core.graph.checks.nodes import Checked, check_nodes
from explorer.core.graph.checks.shapes import sizes_by_axis
from explorer.core.graph.findings import GraphFinding, joined, quoted
from explorer.core.graph.graph import Graph
from explorer.core.graph.operators import is_elementwise
from explorer.core.lowering.advice.casts import Route, plan_casts
from explorer.core.lowering.advice.rewiring import in_gm, namer
from explorer.core.words import counted

# One fix can call for another, as a new Broadcast of bfloat16 does for Casts.
MAX_ROUNDS = 6
MAX_TITLES = 2
IN_KERNEL = "The new nodes run inside the kernel. Nothing more is read from GM."


@dataclass
class Patch:
    """The changes of one round. New nodes stand `before` and `after` a node, and `readers` redirects its consumers."""

    checked: Checked
    fresh: Callable[[str], str]
    before: dict[str, list[Node]] = field(default_factory=dict)
    after: dict[str, list[Node]] = field(default_factory=dict)
    changed: dict[str, Node] = field(default_factory=dict)
    readers: dict[str, str] = field(default_factory=dict)

    @property
    def graph(self) -> Graph:
        return self.checked.graph

    def change(self, name: str, **fields: object) -> None:
        self.changed[name] = self.changed.get(name, self.graph.nodes[name]).model_copy(update=fields)

    def feed(self, name: str, number: int, op: str, tensors: Sequence[Tensor]) -> None:
        """Put a chain of new nodes, which give the tensors, before one input of a node."""
        inputs = list(self.changed.get(name, self.graph.nodes[name]).inputs)
        chain = self._chain(inputs[number], self.graph.producer(name, number), op, tensors)
        self.before.setdefault(name, []).extend(chain)
        inputs[number] = chain[-1].name
        self.change(name, inputs=tuple(inputs))

    def follow(self, name: str, op: str, tensors: Sequence[Tensor]) -> None:
        """Put a chain of new nodes between a node and all its consumers."""
        self.after[name] = self._chain(name, name, op, tensors)
        self.readers[name] = self.after[name][-1].name

    def nodes(self) -> Iterator[Node]:
        for name, node in self.graph.nodes.items():
            for each in (*self.before.get(name, ()), self.changed.get(name, node)):
                inputs = tuple(self.readers.get(source.removesuffix(":0"), source) for source in each.inputs)
                yield each if inputs == each.inputs else each.model_copy(update={"inputs": inputs})
            yield from self.after.get(name, ())

    def _chain(self, source: str, stem: str, op: str, tensors: Sequence[Tensor]) -> list[Node]:
        chain = []
        for tensor in tensors:
            name = self.fresh(f"{stem}_{tensor.dtype if op == 'Cast' else op.lower()}")
            chain.append(Node(name=name, op=op, inputs=(source,), outputs=(tensor,)))
            source = name
        return chain


# The title and the cost of a fix, if there is one.
Words = tuple[str, str] | None


def patch_proposals(case: GraphCase, checked: Checked) -> Iterator[Proposal]:
    """Yield one proposal that fixes every fault that has a fix."""
    fixes: list[tuple[str, str]] = []
    for _ in range(MAX_ROUNDS):
        patch, fixed = Patch(checked, namer(checked.graph)), set()
        for fault in checked.faults:
            if fault.node not in fixed and fault.what in _FIXES and (words := _FIXES[fault.what](patch, fault)):
                fixed.add(fault.node)
                fixes.append(words)
        if not fixed:
            break
        case = with_followers(case, list(patch.nodes()))
        checked = check_nodes(Graph.of(case.nodes), checked.target)
    if fixes:
        first, *others = (title for title, _ in fixes)
        title = "; ".join([first, *(each[0].lower() + each[1:] for each in others[: MAX_TITLES - 1])])
        if more := others[MAX_TITLES - 1 :]:
            title += f"; and {counted(len(more), 'more fix', 'more fixes')}"
        costs = dict.fromkeys(cost for _, cost in fixes if cost != FREE)
        yield Proposal(title, {"nodes": case.nodes}, " ".join(costs) or FREE)


def _cast(patch: Patch, fault: Fault) -> Words:
    graph, name = patch.graph, fault.node
    plan = plan_casts(patch.checked, name)
    # Beside a gather, a Transpose must read its Load directly.
    if not plan or (any(plan.before) and graph.op(name) == "Transpose" and patch.checked.target.has_gather):
        return None

    def casts(tensor: Tensor, route: Route) -> list[Tensor]:
        return [tensor.model_copy(update={"dtype": dtype, "dtype_guessed": False}) for dtype in route]

    for number, route in enumerate(plan.before):
        if route:
            patch.feed(name, number, "Cast", casts(graph.input(name, number), route))
    output = graph.output(name)
    patch.change(name, outputs=(output.model_copy(update={"dtype": plan.row.outputs[0]}),))
    if plan.after:
        patch.follow(name, "Cast", casts(output, plan.after))
    goals = joined(dict.fromkeys(route[-1] for route in plan.before if route))
    title = f"Insert a Cast to {goals or plan.after[-1]} {'before' if goals else 'after'} {graph.label(name)}"
    if graph.op(name) == "Cast":
        title = f"Let {graph.label(name)} go through {goals or plan.row.outputs[0]}"
    elif goals and plan.after:
        title += f", and one to {plan.after[-1]} after it"
    return title, IN_KERNEL + " Integers above 2^24 are rounded, as in PyTorch." * plan.rounds


def _broadcast(patch: Patch, fault: Fault) -> Words:
    op, output = patch.graph.op(fault.node), patch.graph.output(fault.node)
    if not output.has_view or not (op == "Store" or is_elementwise(op)):
        return None
    return _stretch(patch, fault.node, fault.inputs, output), IN_KERNEL


def _stretch(patch: Patch, name: str, numbers: Sequence[int], like: Tensor) -> str:
    graph = patch.graph
    for number in numbers:
        patch.feed(name, number, "Broadcast", [broadcast_like(graph.input(name, number), like)])
    return (
        f"Insert a Broadcast of {joined(quoted(graph.producer(name, at)) for at in numbers)} before {graph.label(name)}"
    )


def broadcast_like(source: Tensor, like: Tensor) -> Tensor:
    """Return the output of a Broadcast of `source` to the sizes of another tensor."""
    dims = packed([dim if dim.is_collapsed else Dim(dim.axis, dim.size) for dim in dims_of(like)])
    return source.model_copy(update=view_fields(dims))


def _widen(patch: Patch, fault: Fault) -> Words:
    """The output was given the sizes of an input that should have been broadcast."""
    graph, name = patch.graph, fault.node
    output, widest = graph.output(name), graph.input(name, fault.inputs[0])
    tensors = {at: each for at, each in enumerate(map(graph.tensor, graph.inputs[name])) if each.has_view}
    if not all(stretches_to(each, widest) for each in (output, *tensors.values())):
        return None
    wide = broadcast_like(output, widest)
    patch.change(name, outputs=(wide,))
    if narrow := [number for number, tensor in tensors.items() if tensor.sizes != widest.sizes]:
        return f"{_stretch(patch, name, narrow, wide)}, and widen its output", IN_KERNEL
    return f"Give {graph.label(name)} the sizes of its input", FREE


def stretches_to(narrow: Tensor, wide: Tensor) -> bool:
    """Tell whether a Broadcast can turn one tensor into the other."""
    sizes = sizes_by_axis(wide)
    is_alike = narrow.has_view and wide.has_view and narrow.axes == wide.axes
    return is_alike and all(size in (1, sizes[axis]) for axis, size in sizes_by_axis(narrow).items())


def _keep_axes(patch: Patch, fault: Fault) -> Words:
    graph, name = patch.graph, fault.node
    source, output = graph.input(name), graph.output(name)
    kept = {dim.axis for dim in dims_of(output) if dim.size != 1 and dim.stride != 0}
    reduced = tuple(axis for axis in source.axes if axis not in kept)
    if not reduced or not kept <= set(source.axes) or not source.has_view:
        return None
    _infer_view(patch, name, Recipe(graph.op(name), collapsed=reduced))
    return f"Keep {joined(map(quoted, reduced))} in {graph.label(name)}, with size 1 and stride 0", FREE


def _move_sizes(patch: Patch, fault: Fault) -> Words:
    graph, name = patch.graph, fault.node
    if sorted(axes := graph.output(name).axes) != sorted(graph.input(name).axes):
        return None
    _infer_view(patch, name, Recipe("Transpose", axes=axes))
    return f"Move the sizes of {graph.label(name)} with their axes", FREE


def _infer_view(patch: Patch, name: str, recipe: Recipe) -> None:
    view = view_fields(dims_of(infer_output(recipe, [patch.graph.input(name)], {})))
    patch.change(name, outputs=tuple(each.model_copy(update=view) for each in patch.graph.nodes[name].outputs))


def _connect(patch: Patch, fault: Fault) -> Words:
    """Offered only where one node lacks an input, and just one tensor is read by nothing."""
    graph, name, checked = patch.graph, fault.node, patch.checked
    if checked.faults[1:]:
        return None
    loose = [each for each in checked.dead if not graph.consumers[each]]
    if len(loose) != 1 or graph.op(loose[0]) == "Store" or name in graph.upstream(loose):
        return None
    patch.change(name, inputs=(*graph.nodes[name].inputs, loose[0]))
    return f"Connect {graph.label(loose[0])} to {graph.label(name)}", FREE


def _load_instead(patch: Patch, fault: Fault) -> Words:
    graph, name = patch.graph, fault.node
    if len(graph.nodes[name].outputs) != 1 or not (output := graph.output(name)).has_view:
        return None
    data = Node(name=patch.fresh(f"{name}_result"), op="Data", outputs=(Tensor(dtype=output.dtype),))
    patch.before[name] = [data]
    patch.change(name, op="Load", inputs=(data.name,), outputs=(in_gm(output),), attrs={})
    return f"Compute {quoted(name)} outside this kernel, and load the result", "One more kernel, whose result is in GM."


_FIXES: dict[GraphFinding, Callable[[Patch, Fault], Words]] = {
    GraphFinding.UNSUPPORTED_NODE: _load_instead,
    GraphFinding.INPUT_COUNT: _connect,
    GraphFinding.DTYPE_UNSUPPORTED: _cast,
    GraphFinding.REDUCE_AXES: _keep_axes,
    GraphFinding.TRANSPOSE_AXES: _move_sizes,
    GraphFinding.SIZE_MISMATCH: _widen,
    GraphFinding.MISSING_BROADCAST: _broadcast,
    GraphFinding.SCALAR_INPUT: _broadcast,
}
