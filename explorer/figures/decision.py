"""A chain of the compiler's tests as a diagram, with the path taken lit and the recorded numbers on each test."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from textwrap import wrap
from typing import Any

from explorer.core.report import Step
from explorer.core.symbolic import Truth
from explorer.core.words import named_values, shortened
from explorer.figures.figure import Figure, scatter, shape
from explorer.figures.theme import DATA_ALTERNATE, FAINT, GOOD, HIDDEN_AXIS, INK, MUTED, TEXT, new_figure, plain

LINE_PIXELS = 23  # With its share of the gap between rows.
LINE_CHARACTERS = 150  # Across the whole figure.
COLUMN_GAP = 0.055
OUTCOME_WIDTH = 0.27
HALF_BOX = 0.36


@dataclass(frozen=True, slots=True)
class Leaf:
    title: str
    note: str = ""
    colour: str = GOOD


@dataclass(frozen=True, slots=True)
class Question:
    """A test, by the words of its recorded step. "Yes" leads to the right, and "no" or "unknown" down."""

    text: str
    yes: Question | Leaf
    no: Question | Leaf


def first_yes(answers: Mapping[str, Question | Leaf], otherwise: Question | Leaf) -> Question:
    """Return a chain of tests, in which each "no" leads to the next."""
    (text, yes), *rest = answers.items()
    return Question(text, yes, first_yes(dict(rest), otherwise) if rest else otherwise)


def decision_figure(root: Question, steps: Iterable[Step]) -> Figure:
    """Return the diagram. The path is read from `steps`, so the picture cannot disagree with the decision."""
    drawing = _Drawing({step.question: step for step in steps}, _question_columns(root))
    rows = drawing.add(root, 0, 0, is_reached=True)
    traces = [
        scatter("lines", drawing.edges[is_taken], line={"color": colour, "width": width})
        for is_taken, colour, width in ((False, MUTED, 1), (True, TEXT, 3))
    ]
    most_lines = max(2, *(1 + label["text"].count("<br>") for label in drawing.labels))
    return new_figure(
        traces,
        rows * most_lines * LINE_PIXELS + 20,
        shapes=drawing.boxes,
        annotations=drawing.labels,
        xaxis=HIDDEN_AXIS | {"range": [-0.005, 1.005]},
        yaxis=HIDDEN_AXIS | {"range": [rows - 0.5, -0.5]},
        margin={"t": 10, "b": 10, "l": 0, "r": 0},
        showlegend=False,
    )


def _question_columns(node: Question | Leaf) -> int:
    return 0 if isinstance(node, Leaf) else max(1 + _question_columns(node.yes), _question_columns(node.no))


@dataclass(slots=True)
class _Drawing:
    steps: dict[str, Step]
    columns: int
    boxes: list[dict[str, Any]] = field(default_factory=list)
    labels: list[dict[str, Any]] = field(default_factory=list)
    edges: dict[bool, list[tuple[float | None, float | None]]] = field(default_factory=lambda: {False: [], True: []})

    def add(self, node: Question | Leaf, column: int, row: int, *, is_reached: bool) -> int:
        """Draw the node and all below it, and return the next free row."""
        left, right = self._span(node, column)
        if isinstance(node, Leaf):
            self._box(left, right, row, node.title, node.note, node.colour if is_reached else None, 3.5)
            return row + 1
        step = self.steps.get(node.text) if is_reached else None
        numbers, fill = (named_values(step.values), DATA_ALTERNATE) if step else ("", None)
        self._box(left, right, row, node.text, numbers, fill)
        went_yes = step is not None and step.outcome == Truth.TRUE
        went_no = step is not None and not went_yes

        self._edge([(right, row), (self._span(node.yes, column + 1)[0], row)], went_yes)
        self._answer("yes", right + COLUMN_GAP / 2, row - 0.2, "center", went_yes)
        next_row = self.add(node.yes, column + 1, row, is_reached=went_yes)

        down = left + 0.03
        ends_here = isinstance(node.no, Leaf)
        end = [(down, next_row), (1 - OUTCOME_WIDTH, next_row)] if ends_here else [(down, next_row - HALF_BOX)]
        self._edge([(down, row + HALF_BOX), *end], went_no)
        self._answer(step.outcome if step and went_no else "no", down + 0.005, row + 0.5, "left", went_no)
        return self.add(node.no, column, next_row, is_reached=went_no)

    def _span(self, node: Question | Leaf, column: int) -> tuple[float, float]:
        if isinstance(node, Leaf):
            return 1 - OUTCOME_WIDTH, 1
        pitch = (1 - OUTCOME_WIDTH) / self.columns
        # A test that leads straight to an outcome has the rest of its row.
        end = self.columns if isinstance(node.yes, Leaf) else column + 1
        return column * pitch, end * pitch - COLUMN_GAP

    def _box(
        self, left: float, right: float, row: int, title: str, note: str, fill: str | None, rim: float = 1
    ) -> None:
        line = {"color": TEXT if fill else MUTED, "width": rim if fill else 0.5}
        down = row - HALF_BOX, row + HALF_BOX
        self.boxes.append(shape("rect", (left, right), down, fillcolor=fill or FAINT, line=line, layer="below"))
        characters = int(LINE_CHARACTERS * (right - left))
        titles = wrap(title, characters, max_lines=2, placeholder="…")
        notes = wrap(note, characters, max_lines=3 - len(titles), placeholder=" …")
        lines = [f"<b>{plain(text)}</b>" if fill else plain(text) for text in titles] + list(map(plain, notes))
        label = {"text": "<br>".join(lines), "x": (left + right) / 2, "y": row}
        hover = {"hovertext": "<br>".join(map(plain, wrap(shortened(note, 600), 80)))} if note else {}
        self.labels.append(label | hover | {"font": {"color": INK if fill else TEXT, "size": 12}})

    def _edge(self, points: list[tuple[float, float]], is_taken: bool) -> None:
        self.edges[is_taken] += [*points, (None, None)]

    def _answer(self, text: str, x: float, y: float, anchor: str, is_taken: bool) -> None:
        font = {"size": 12, "color": TEXT if is_taken else MUTED}
        shown = f"<b>{plain(text)}</b>" if is_taken else text
        self.labels.append({"text": shown, "x": x, "y": y, "xanchor": anchor, "font": font})
