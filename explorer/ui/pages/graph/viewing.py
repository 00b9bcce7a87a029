"""What the Graph page remembers of its drawing, for the picture, the inspector and the builder to share."""

from dataclasses import dataclass, field

from explorer.core.graph.case import GraphCase
from explorer.core.lowering.decision import GraphDecision
from explorer.core.lowering.templates import Template
from explorer.core.report import Finding
from explorer.figures.graph.scene import Scene
from explorer.ui.pages.gather.pictures import GatherMarks
from explorer.ui.state.document import Document
from explorer.ui.widgets.network_chart import Cursor


@dataclass(slots=True)
class GraphMarks(GatherMarks):
    """What differs from how the graph opens: the chosen node, the candidate, and whether it is shown rewritten."""

    node: str | None = None
    candidate: Template | None = None
    rewritten: bool = False


GraphDocument = Document[GraphCase, GraphDecision, GraphMarks]


@dataclass(slots=True)
class Viewing:
    scene: Scene
    cursor: Cursor = field(default_factory=Cursor)

    @property
    def position(self) -> int | None:
        """Where the chosen node stands in the graph as written, which is the one that the builder edits."""
        keys = list(Scene(self.scene.report).nodes if self.scene.rewritten else self.scene.nodes)
        return keys.index(self.cursor.chosen) if self.cursor.chosen in keys else None

    def show_finding(self, finding: Finding) -> None:
        self.scene = self.scene.on_finding(finding)
        self.cursor.go_to(self.scene.guilty)

    def show_candidate(self, template: Template) -> None:
        self.scene = self.scene.on_candidate(template)
        self.cursor.go_to(self.scene.guilty)

    def show_rewritten(self, rewritten: bool) -> None:
        scene = self.scene = Scene(self.scene.report, self.scene.template, self.scene.finding, rewritten)
        self.cursor.go_to([*filter(scene.nodes.__contains__, scene.changes), *scene.start])

    def show_next_match(self, found: list[str]) -> None:
        chosen = self.cursor.chosen
        after = found.index(chosen) + 1 if chosen in found else 0
        self.cursor.go_to(found[after:] + found[:after])


def viewing_of(document: GraphDocument) -> Viewing:
    """A new case opens on its first error. After an edit the chosen node stays, with any failing ones beside it.

    Pan and zoom stay too, if the edit leaves the wiring alone and nothing fails.
    """
    marks, opening = (
        document.marks,
        document.memo("opening scene", lambda: Scene.opening(document.pictured), document.pictured),
    )
    viewing = document.memo("viewing", lambda: _as_marked(opening, marks))
    cursor = viewing.cursor
    if viewing.scene.report is not opening.report:
        earlier, viewing.scene, output = viewing.scene, opening, cursor.output
        is_kept = cursor.chosen in opening.nodes
        if opening.guilty or not is_kept or _wiring(earlier) != _wiring(opening):
            cursor.go_to([cursor.chosen or "", *opening.guilty] if is_kept else opening.start)
        cursor.output = output if is_kept else 0
    marks.node = None if cursor.chosen == next(iter(opening.start), None) else cursor.chosen
    marks.candidate = None if viewing.scene.template == opening.template else viewing.scene.template
    marks.rewritten = viewing.scene.rewritten
    return viewing


def _wiring(scene: Scene) -> list[object]:
    return [(key, node.inputs) for key, node in scene.nodes.items()]


def _as_marked(opening: Scene, marks: GraphMarks) -> Viewing:
    viewing = Viewing(opening)
    viewing.cursor.go_to(opening.start)
    if marks.candidate and marks.candidate in opening.candidates:
        viewing.show_candidate(marks.candidate)
    if marks.rewritten and viewing.scene.changes:
        viewing.show_rewritten(True)
    if marks.node and marks.node in viewing.scene.nodes:
        viewing.cursor.go_to([marks.node])
    return viewing
