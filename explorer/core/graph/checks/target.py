"""The chip that a graph is checked for, and the tables of operators that apply."""

from dataclasses import dataclass
from typing import Self

from explorer.core.graph.case import GraphCase
from explorer.core.graph.operators import GATHER
from explorer.core.graph.signatures import RENAMED, Release, Signature, operator_named

CHIP_TITLES = {"ascend950": "Ascend 950", "ascend910b": "Ascend 910B"}


@dataclass(frozen=True, slots=True)
class Target:
    """`releases` are all of the chip's tables. A gather exists as it is modelled only in the first."""

    title: str
    releases: tuple[Release, ...]
    has_gather: bool

    @classmethod
    def of(cls, case: GraphCase) -> Self:
        is_950 = case.platform == "ascend950"
        releases = (Release.ASCEND950, Release.ASCEND950_JULY) if is_950 else (Release.ASCEND910B,)
        return cls(CHIP_TITLES[case.platform], releases, any(node.op == GATHER for node in case.nodes))

    @property
    def judges(self) -> tuple[Release, ...]:
        """The releases that may compile the graph."""
        return self.releases[:1] if self.has_gather else self.releases

    def signatures(self, op: str) -> dict[Release, Signature]:
        """Return the operator's signature in each release that has it and may compile the graph."""
        known = operator_named(RENAMED.get(op, op) if self.has_gather else op)
        return {each: known.signatures[each] for each in self.judges if each in known.signatures} if known else {}
