"""The loads that SIMT threads make beside the gather's own: the offset that each uses, and the one that it should."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import StrEnum

from explorer.core.graph.case import Tensor
from explorer.core.graph.graph import Graph
from explorer.core.lowering.simt.policy import IndexStrides
from explorer.core.lowering.simt.regions import Regions
from explorer.core.report import Trace
from explorer.core.row_major import Lanes
from explorer.core.symbolic import Expr, is_less
from explorer.core.view.view import View


class AddressSource(StrEnum):
    ZERO_OFFSET = "zero_offset"
    INDEX_OFFSET = "index_offset"
    OUTPUT_OFFSET = "output_offset"


class Addressing(StrEnum):
    """Where a load is really read."""

    ZERO = "at offset 0"
    INDEX_OFFSET = "at the policy's index offset"
    POSITION = "at the output position"
    BY_DIMENSION = "by the output's coordinates, dimension by dimension"
    OTHER_RANK = "by a special form for another rank"


@dataclass(frozen=True, slots=True)
class LoadPlan:
    """`right_strides` give the offset that the load should use from the output's coordinates, matched by axis name.

    They are None where that cannot be told: the load has another rank, or does not run along the output's axes.
    """

    node: str
    for_index: bool
    address_source: AddressSource
    use_logical_offset: bool
    row_broadcast: bool
    view: View
    addressing: Addressing
    right_strides: tuple[Expr, ...] | None


def index_strides(graph: Graph, regions: Regions, index: View, trace: Trace) -> IndexStrides:
    """Return the index as the policy sees it. Strides are borrowed by position, whatever axes their owner names."""
    offers = {name: graph.output(name).strides for name in regions.index_nodes if name in regions.gm_loads}
    offers = {name: strides for name, strides in offers.items() if len(strides) == index.rank}
    if len(set(offers.values())) > 1:
        trace.check("Do all loads of the index have the same strides?", False, loads=len(offers))
        return IndexStrides(index, mixed=True)
    if not offers:
        for name in regions.index_nodes:
            stretches = graph.op(name) == "Broadcast" and len(graph.input(name).strides) == index.rank
            offers[name] = (graph.input(name) if stretches else graph.output(name)).strides
    for name, strides in offers.items():
        if len(strides) == index.rank and 0 in strides:
            trace.decide("Which node's strides does the index use?", name, strides=strides)
            return IndexStrides(View(index.sizes, strides), borrowed_from=name)
    return IndexStrides(index)


def plan_loads(
    graph: Graph, regions: Regions, index: IndexStrides, output: Tensor, row_broadcasts: Set[str]
) -> tuple[LoadPlan, ...]:
    """Return the plans of the index region's loads, and of the output chains'."""

    def plan(name: str, for_index: bool, source: AddressSource, logical: bool) -> LoadPlan:
        tensor = graph.output(name)
        view = tensor.view
        if view.rank and (set(view.strides) == {0} or set(view.sizes) == {1}):
            source = AddressSource.ZERO_OFFSET
        addressing, right = _addressing(view, source, logical, output.sizes), _right_strides(tensor, output)
        return LoadPlan(name, for_index, source, logical, name in row_broadcasts, view, addressing, right)

    index_views, output_views = (
        {name: graph.output(name).view for name in nodes if name in regions.gm_loads}
        for nodes in (regions.index_nodes, regions.output_nodes)
    )
    several, index_is_dense = len(index_views) > 1 or index.mixed, index.view.is_dense
    plans = []
    for name, view in index_views.items():
        logical = several or (index_is_dense and not view.dense_equivalent(output.sizes))
        plans.append(plan(name, True, AddressSource.OUTPUT_OFFSET, logical))
    shared = {view for view in index_views.values() if view.rank}
    for name, view in output_views.items():
        source = AddressSource.INDEX_OFFSET if view in shared else AddressSource.OUTPUT_OFFSET
        plans.append(plan(name, False, source, True))
    return tuple(plans)


def real_offset(
    addressing: Addressing,
    dims: Sequence[tuple[int, int]],
    position: Lanes,
    coordinates: Sequence[Lanes],
    index_offset: Lanes,
) -> Lanes:
    """Return the offset at which a thread reads a load of the output's rank, given as (size, stride) pairs."""
    if addressing is Addressing.BY_DIMENSION:
        return sum(each % size * stride for each, (size, stride) in zip(coordinates, dims, strict=True) if size > 0)
    return {Addressing.ZERO: 0, Addressing.INDEX_OFFSET: index_offset, Addressing.POSITION: position}[addressing]


def _addressing(view: View, source: AddressSource, logical: bool, output_sizes: Sequence[Expr]) -> Addressing:
    if not logical:
        return Addressing.ZERO if source is AddressSource.ZERO_OFFSET else Addressing.INDEX_OFFSET
    if view.dense_equivalent(output_sizes):
        return Addressing.POSITION
    return Addressing.BY_DIMENSION if view.rank == len(output_sizes) else Addressing.OTHER_RANK


def _right_strides(load: Tensor, output: Tensor) -> tuple[Expr, ...] | None:
    if len(load.sizes) != len(output.sizes):
        return None
    strides: list[Expr] = [0] * len(output.sizes)
    for axis, (size, stride) in zip(load.axes, load.view.dims, strict=True):
        if is_less(size, 2):
            continue
        if axis not in output.axes or output.sizes[dim := output.axes.index(axis)] != size:
            return None
        strides[dim] = strides[dim] + stride
    return tuple(strides)
