"""What the Roll page remembers of its pictures."""

from dataclasses import dataclass

from explorer.core.roll.case import RollCase
from explorer.core.roll.kind import RollDecision
from explorer.ui.state.document import Document


@dataclass(slots=True)
class RollMarks:
    """A clicked `element` is followed until the case's first element to follow is no longer `probe`.

    `tile` is a core and the number of one of its tiles.
    """

    element: int | None = None
    probe: int | None = None
    tile: tuple[int, int] | None = None


RollDocument = Document[RollCase, RollDecision, RollMarks]
