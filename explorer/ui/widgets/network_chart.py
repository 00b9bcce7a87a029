"""The layered drawing on a page, with what it remembers: the chosen node, and the place that it last went to."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.figures.network.excerpt import is_drawn_whole
from explorer.figures.network.figure import FULL_WIDTH, network_figure
from explorer.figures.network.model import Gesture, Network, Pick
from explorer.figures.theme import PICTURE_HEIGHT
from explorer.ui.widgets import chart


@dataclass(slots=True)
class Cursor:
    """Choosing a node leaves pan and zoom alone, and going to one moves the drawing."""

    chosen: str | None = None
    output: int = 0
    focus: tuple[str, ...] = ()
    moves: int = 0

    def go_to(self, keys: Sequence[str]) -> None:
        """Choose the first of the nodes, and bring into view as many as fit."""
        if keys:
            self.chosen, self.output, self.focus = keys[0], 0, tuple(keys)
            self.moves += 1

    def follow(self, click: chart.Pick) -> None:
        pick = Pick.read(click.data)
        if pick.gesture is Gesture.GO_TO:
            self.go_to([pick.key])
        self.chosen, self.output = pick.key, pick.output


def neighbourhood_note(network: Network) -> str:
    """Return what to tell of a network that is too big to be drawn whole, and otherwise nothing."""
    note = "one neighbourhood is drawn. Click the strip beside it, or a grey box, to see other nodes."
    return "" if is_drawn_whole(network) else f"Of {len(network.nodes):,} nodes, {note}"


def show_network(
    network: Network, cursor: Cursor, name: str, revision: object, width: int = FULL_WIDTH, height: int = PICTURE_HEIGHT
) -> None:
    """Draw the network. Pan and zoom start afresh when `revision` changes, or the cursor goes somewhere."""
    revision = f"{revision} {cursor.moves}"
    figure = network_figure(network, cursor.chosen, cursor.focus, revision=revision, width=width, height=height)
    chart.show_chart(figure, name, cursor.follow, scroll_zoom=True)
