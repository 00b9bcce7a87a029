"""What the user is looking at: a node, one of its layouts, and a tensor. The form and every picture share it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.core.memory.case import MemoryCase, Port
from explorer.core.memory.decision import LayoutKey, MemoryDecision
from explorer.core.memory.values import Constraint, Layout
from explorer.figures.memory.address_map import lanes_around
from explorer.figures.memory.lanes import Lane, Lanes, lanes_of
from explorer.figures.memory.layout_status import LayoutStatus, layout_statuses
from explorer.ui.state.document import Document
from explorer.ui.widgets.network_chart import Cursor


@dataclass(slots=True)
class MemoryMarks:
    """The node by name, its layout's flag and the lane, once they are not those that the case opens on."""

    node: str | None = None
    constraint: str | None = None
    lane: int | None = None


MemoryDocument = Document[MemoryCase, MemoryDecision, MemoryMarks]


@dataclass(slots=True)
class _Choice:
    """What outlasts a rerun. `cursor` is the choice in the neighbourhood, and `whole` that in the whole graph."""

    node: int | None = None
    constraint: Constraint | None = None
    lane: int | None = None
    shown: range = range(0)
    cursor: Cursor = field(default_factory=Cursor)
    whole: Cursor = field(default_factory=Cursor)
    opening: MemoryMarks | None = None


class Focus:
    """The marks, brought in line with the present case and with the last click in a graph."""

    def __init__(self, document: MemoryDocument) -> None:
        self._document = document
        self.decision: MemoryDecision = document.pictured.decision
        self.wiring = self.decision.wiring
        self.statuses: Mapping[LayoutKey, LayoutStatus] = document.cached(
            "statuses", lambda: layout_statuses(self.decision)
        )
        self.marks: _Choice = document.memo("focus", _Choice)
        marks = self.marks
        # The whole graph's cursor has the node by name, so it also tells when an undo has brought another graph back.
        node = self.wiring.positions.get(marks.whole.chosen or "")
        if not self.wiring.nodes:
            marks.node = marks.lane = None
        elif node is None:
            failing = self.decision.failures[0].node if self.decision.failures else 0
            self.choose_node(*next(iter(self.statuses), (failing, None)))
        elif node != marks.node:
            self.choose_node(node, None, moves_whole=False)
        else:
            self._follow_cursor()
        if marks.opening is None:
            marks.opening = self._marked()
            self._go_to(document.marks)
        document.marks = MemoryMarks() if self._marked() == marks.opening else self._marked()

    def _marked(self) -> MemoryMarks:
        marks = self.marks
        return MemoryMarks(marks.whole.chosen, marks.constraint.flag if marks.constraint else None, marks.lane)

    def _go_to(self, marked: MemoryMarks) -> None:
        if (node := self.wiring.positions.get(marked.node or "")) is not None:
            self.choose_node(node, next((each for each in Constraint if each.flag == marked.constraint), None))
            if marked.lane in range(len(self.unfolded.lanes)):
                self.choose_lane(marked.lane)

    @property
    def layout(self) -> Layout | None:
        node = self.marks.node
        if node is None or not (constraints := self.wiring.constraints.get(node)):
            return None
        layouts = [self.decision.layouts[node, each] for each in constraints]
        return next((layout for layout in layouts if layout.constraint is self.marks.constraint), layouts[0])

    @property
    def unfolded(self) -> Lanes:
        if (layout := self.layout) is None:
            return Lanes((), ())
        return self._document.cached(f"lanes {layout.key}", lambda: lanes_of(self.decision, self.statuses, layout))

    @property
    def lane(self) -> Lane | None:
        return None if self.marks.lane is None else self.unfolded.lanes[self.marks.lane]

    def lit_lanes(self) -> list[int]:
        """Return the lanes of the tensor that is chosen in the graph, or else those that the chosen node reads."""
        cursor, lanes = self.marks.cursor, self.unfolded.lanes
        if (node := self.wiring.positions.get(cursor.chosen or "")) is None:
            return []
        own = [number for number, lane in enumerate(lanes) if lane.row.tensor == Port(node, cursor.output)]
        touched = {*self.wiring.outputs(node), *filter(None, self.wiring.sources[node])}
        return own or [number for number, lane in enumerate(lanes) if lane.row.tensor in touched]

    def choose_node(self, node: int, constraint: Constraint | None, *, moves_whole: bool = True) -> None:
        marks, name = self.marks, self.wiring.nodes[node].name
        marks.node, marks.constraint, marks.shown = node, constraint, range(0)
        if moves_whole:
            marks.whole.go_to([name])
        culprit, lanes = self.unfolded.culprit, self.unfolded.lanes
        first_row = next((number for number, lane in enumerate(lanes) if lane.index is not None), None)
        self.choose_lane(first_row if culprit is None else culprit)

    def choose_lane(self, number: int | None) -> None:
        marks = self.marks
        self._set_lane(number)
        tensor = self.lane and self.lane.row.tensor
        nodes = [*([tensor.node] if tensor else []), marks.node or 0]
        marks.cursor.go_to([self.wiring.nodes[node].name for node in nodes])
        marks.cursor.chosen, marks.cursor.output = (marks.cursor.chosen, tensor.number) if tensor else (None, 0)

    def _set_lane(self, number: int | None) -> None:
        marks, count = self.marks, len(self.unfolded.lanes)
        marks.lane = number
        wanted = lanes_around(count, number)
        if number not in marks.shown or len(marks.shown) != len(wanted) or marks.shown.stop > count:
            marks.shown = wanted

    def _follow_cursor(self) -> None:
        marks, count, lit = self.marks, len(self.unfolded.lanes), self.lit_lanes()
        if lit and marks.lane not in lit:
            self._set_lane(lit[0])
        else:
            self._set_lane(min(marks.lane or 0, count - 1) if count else None)
