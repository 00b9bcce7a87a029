"""Whether the last part of a concat or split ends inside the block. GE tests no other part."""

from explorer.core.memory.case import Check, Port
from explorer.core.memory.checks.sizes import checked_sum, known_data_size, offset_of, slice_size
from explorer.core.memory.findings import CheckError, MemoryFinding
from explorer.core.memory.values import Constraint, Extent, Failure
from explorer.core.memory.wiring import Wiring
from explorer.core.report import Trace


def last_part(wiring: Wiring, node: int, constraint: Constraint) -> Port | None:
    return wiring.sources[node][-1] if constraint.on_inputs else Port(node, len(wiring.nodes[node].outputs) - 1)


def nested_in_last_part(wiring: Wiring, node: int, constraint: Constraint) -> int | None:
    part = last_part(wiring, node, constraint)
    return wiring.nested(part, constraint) if part else None


def tail_chain(wiring: Wiring, node: int, constraint: Constraint) -> list[int]:
    """Return the concats or splits from the node down to the one that owns the tail. A cycle ends the chain."""
    chain = {node: None}
    while (inner := nested_in_last_part(wiring, node, constraint)) is not None and inner not in chain:
        chain[node := inner] = None
    return list(chain)


class ExtentCheck:
    """Checks extents. It remembers where each chain of nested nodes ends, since many nodes can share one."""

    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        self._innermost: dict[Constraint, dict[int, int]] = {Constraint.CONCAT: {}, Constraint.SPLIT: {}}

    def run(self, node: int, constraint: Constraint, trace: Trace) -> tuple[Extent | None, Failure | None]:
        wiring, is_concat = self.wiring, constraint.on_inputs
        check = Check.CONCAT_EXTENT if is_concat else Check.SPLIT_EXTENT
        if trace.check("Is the block itself a part of another?", self._is_nested(node, constraint)):
            return None, None
        owner = self._tail_owner(node, constraint)
        subject = tail = last_part(wiring, owner, constraint)
        try:
            if tail is None:
                raise CheckError(MemoryFinding.UNCONNECTED, "ends in an input that is not connected")
            tensor = wiring.tensor(tail)
            tail_start = offset_of(tensor)
            # On an inner dimension a concat's tail counts in full, and a split's only by its first run.
            length = known_data_size(tensor, tensor.shape) if is_concat else slice_size(tensor, wiring.slice_dim(owner))
            tail_end = checked_sum(tail_start, length)
            subject = block = wiring.block(node, constraint)
            if block is None and is_concat:
                raise CheckError(MemoryFinding.OFFSET_MISSING, "has no output to hold its inputs")
            if block is None:
                raise CheckError(MemoryFinding.UNCONNECTED, "has no input 0 to hold its outputs")
            block_start = offset_of(wiring.tensor(block))
            block_end = checked_sum(block_start, wiring.tensor(block).size)
        except CheckError as error:
            trace.decide("Can the extent be computed?", f"no: it {error}")
            return None, Failure(error.finding, check, node, tensor=subject, cause=error.cause)
        extent = Extent(tail, tail_start, tail_end, block, block_start, block_end)
        fits = tail_end <= block_end
        if trace.check("Does the last part end inside the block?", fits, tail_end=tail_end, block_end=block_end):
            return extent, None
        return extent, Failure(MemoryFinding.OVERRUN, check, node, None, tail_end, block_end, tail)

    def _is_nested(self, node: int, constraint: Constraint) -> bool:
        wiring = self.wiring
        if constraint.on_inputs:
            outer = wiring.consumers(Port(node, len(wiring.nodes[node].outputs) - 1))
            return any(wiring.has(port.node, constraint) for port in outer)
        block = wiring.block(node, constraint)
        return block is not None and wiring.has(block.node, constraint)

    def _tail_owner(self, node: int, constraint: Constraint) -> int:
        known, path = self._innermost[constraint], {node: None}
        while node not in known:
            inner = nested_in_last_part(self.wiring, node, constraint)
            if inner is None or inner in path:
                break
            path[node := inner] = None
        owner = known.get(node, node)
        known.update(dict.fromkeys(path, owner))
        return owner
