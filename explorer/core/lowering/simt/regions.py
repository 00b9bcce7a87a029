"""The nodes that each SIMT thread runs: the index region, and the chains that lead to its outputs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from explorer.core.errors import CaseError
from explorer.core.graph.findings import GraphFinding, RejectionError
from explorer.core.graph.graph import Graph
from explorer.core.lowering.checks import Gather
from explorer.core.lowering.scheduler.roles import Behaviour, NodePlan, Role
from explorer.core.report import Trace

# Chains may share nodes, so their lists can grow with the square of the graph.
MAX_CHAIN_ENTRIES = 2_000_000

_MADE_IN_THREAD = ("Scalar", "ScalarData", "Arange")
_SCALAR_ROLES = (Role.SIMT_INLINE_TRANSFORM, Role.SIMT_FANOUT_BRANCH)


@dataclass(frozen=True, slots=True)
class OutputChain:
    """The nodes that compute one value of a thread. It goes to a `Store`, or if `local`, to UB for a reduction."""

    nodes: tuple[str, ...]
    result: str
    target: str
    dtype: str
    local: bool = False


@dataclass(frozen=True, slots=True)
class GmTensor:
    """A buffer or scalar that the threads get as an argument."""

    value: str
    source: str
    dtype: str
    scalar: bool


@dataclass(frozen=True, slots=True)
class Regions:
    """Node lists are in graph order. `gm_loads` are the loads that threads make straight from GM, in any region."""

    index_nodes: tuple[str, ...]
    output_nodes: tuple[str, ...]
    output_chains: tuple[OutputChain, ...]
    gm_tensors: tuple[GmTensor, ...]
    gm_loads: frozenset[str]

    @property
    def output_result(self) -> str | None:
        last = self.output_chains[-1]
        return last.result if last.local or len(self.output_chains) == 1 else None

    @property
    def output_dtype(self) -> str:
        return self.output_chains[-1 if self.output_chains[-1].local else 0].dtype


def find_regions(graph: Graph, gather: Gather, plans: Mapping[str, NodePlan], trace: Trace) -> Regions:
    """Return the regions of the SIMT candidate, or raise `RejectionError`: a failure here fails the whole compile."""
    gm_loads = frozenset(graph.names_of("Load")).union(
        name for name in graph.names_of("Nddma") if Behaviour.USES_DIRECT_GM_PIPELINE in plans[name].behaviours
    )
    closures = _Closures(graph, gather.name, gm_loads.union(graph.names_of(*_MADE_IN_THREAD)))
    index_nodes = graph.in_order(closures.checked([graph.producer(gather.name, 1)]))
    reduced = gather.post_reduce_input(graph)
    reduce_region = closures.checked([reduced] if reduced else [])
    chains = _store_chains(graph, gather, closures)
    output_nodes = graph.in_order([*reduce_region, *(name for chain in chains for name in chain.nodes)])

    in_threads = graph.in_order(index_nodes + output_nodes)
    _require_scalar_roles(graph, [name for name in in_threads if name not in closures.sources], plans, trace)
    if reduced:
        chains.append(OutputChain(output_nodes, reduced, reduced, graph.output(reduced).dtype, local=True))
    if not trace.check("Do the threads write anything?", bool(chains), chains=len(chains)):
        reason = "No Store or reduction takes the gather's result, so the threads have nowhere to write."
        raise RejectionError(GraphFinding.NO_OUTPUT_CHAIN, reason, gather.name)
    sources = {name: graph.inputs[name][0].name for name in in_threads if name in gm_loads}
    gm_tensors = tuple(
        GmTensor(name, sources.get(name, name), graph.output(name).dtype, name not in sources)
        for name in in_threads
        if name in sources or graph.op(name) == "ScalarData"
    )
    return Regions(index_nodes, output_nodes, tuple(chains), gm_tensors, frozenset(sources))


@dataclass(frozen=True, slots=True)
class _Closures:
    """Finds what a thread must compute for some nodes: all upstream, up to `sources` and short of the gather."""

    graph: Graph
    gather: str
    sources: frozenset[str]

    def of(self, starts: Iterable[str]) -> list[str]:
        return self.graph.upstream(starts, stop_at=self.sources.__contains__, skip=self.gather.__eq__)

    def checked(self, starts: Iterable[str]) -> list[str]:
        graph, closure = self.graph, self.of(starts)
        if dangling := next((name for name in closure if not graph.inputs[name] and name not in self.sources), None):
            reason = (
                f"A SIMT thread needs the value of {graph.label(dangling)}, but can get values only from a Load, an "
                "Nddma with a SIMT role, a Scalar, a ScalarData or an Arange."
            )
            raise RejectionError(GraphFinding.DANGLING_SOURCE, reason, dangling, *graph.consumers[dangling])
        return closure


def _store_chains(graph: Graph, gather: Gather, closures: _Closures) -> list[OutputChain]:
    is_store = graph.is_op("Store")
    stores = graph.in_order(filter(is_store, graph.downstream([gather.name], stop_at=is_store)))
    needed = closures.checked(map(graph.producer, stores))
    # Ordinary scheduling handles a store that lies behind a reduction.
    reductions = graph.reductions & set(needed) if gather.post_reduce else ()
    reduced = set(graph.downstream(reductions, skip=lambda name: name == gather.name or name in closures.sources))

    def chain(store: str, nodes: tuple[str, ...]) -> OutputChain:
        return OutputChain(nodes, graph.inputs[store][0].name, store, graph.input(store).dtype)

    chains, entries = [], 0
    for store in stores:
        if graph.producer(store) not in reduced:
            closure = needed if len(stores) == 1 else closures.of([graph.producer(store)])
            chains.append(chain(store, graph.in_order(closure)))
            entries += len(chains[-1].nodes)
            if entries > MAX_CHAIN_ENTRIES:
                raise CaseError(
                    "nodes", f"the output chains list over {MAX_CHAIN_ENTRIES:,} nodes in all, which exceeds the limit"
                )
    index = graph.inputs[gather.name][1]
    index_stores = {name for name in graph.consumers[index.node] if is_store(name) and graph.inputs[name][0] == index}
    return chains + [chain(store, ()) for store in graph.in_order(index_stores.difference(stores))]


def _require_scalar_roles(graph: Graph, names: Sequence[str], plans: Mapping[str, NodePlan], trace: Trace) -> None:
    computed = (name for name in names if graph.op(name) not in ("Store", "Transpose"))
    faults = (each for each in computed if plans[each].role not in _SCALAR_ROLES or graph.op(each) == "VectorFunc")
    unfit = next(faults, "")
    if trace.check("Is every node of the regions marked to run in a thread?", not unfit, nodes=len(names)):
        return
    if (role := plans[unfit].role) in _SCALAR_ROLES:
        reason = f"A SIMT thread must compute {graph.label(unfit)}, but a fused vector function has no scalar form."
        raise RejectionError(GraphFinding.VECTOR_FUNC, reason, unfit)
    reason = (
        f"A SIMT thread must compute {graph.label(unfit)}, but its role is {role}, not {' or '.join(_SCALAR_ROLES)}."
    )
    if role is Role.NONE and graph.reductions and len(graph.consumers[unfit]) > 1:
        reason += " A node that also feeds the part after a reduction gets no role: give each branch its own copy."
    raise RejectionError(GraphFinding.NO_SCALAR_ROLE, reason, unfit, *graph.consumers[unfit])
