"""What the Graph page remembers of its drawing, for the picture, the inspector and the builder to share."""

from dataclasses import dataclass, field

from explorer.core.lowering.templates import Template
from explorer.core.report import Finding
from explorer.figures.graph.colouring import Colouring, best_colouring, colourings
from explorer.figures.graph.scene import Scene
from explorer.ui.state.workspace import Workspace
from explorer.ui.widgets.network_chart import Cursor


@dataclass(slots=True)
class Viewing:
    """`wanted` is the colouring that the user asked for. Until there is one, the scene picks."""

    scene: Scene
    cursor: Cursor = field(default_factory=Cursor)
    wanted: Colouring | None = None
    search: str = ""

    @property
    def colouring(self) -> Colouring:
        return self.wanted if self.wanted and self.wanted in colourings(self.scene) else best_colouring(self.scene)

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

    def show_next_match(self) -> None:
        found, chosen = self.scene.search(self.search), self.cursor.chosen
        after = found.index(chosen) + 1 if chosen in found else 0
        self.cursor.go_to(found[after:] + found[:after])


def viewing_of(workspace: Workspace) -> Viewing:
    """A new case opens on its first error. After an edit the chosen node stays, with any guilty ones beside it."""
    viewing: Viewing | None = workspace.marks.get("viewing")
    if viewing and viewing.scene.report is workspace.pictured:
        return viewing
    scene = Scene.opening(workspace.pictured)
    viewing = workspace.marks["viewing"] = viewing or Viewing(scene)
    viewing.scene, cursor = scene, viewing.cursor
    if cursor.chosen and cursor.chosen in scene.nodes:
        output = cursor.output
        cursor.go_to([cursor.chosen, *scene.guilty])
        cursor.output = output
    else:
        cursor.go_to(scene.start)
    return viewing
