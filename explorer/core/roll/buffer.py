"""What one tile takes of the unified buffer."""

from dataclasses import dataclass
from typing import Self

from explorer.core.blocks import whole_blocks
from explorer.core.roll.cutting import Tile
from explorer.core.roll.plan import REGISTER_BYTES, Plan
from explorer.core.roll.tiling import Key


@dataclass(frozen=True, slots=True)
class LoadedTile:
    """A tile in its buffer: runs that each start on a 32-byte block, and the room kept for realigning each."""

    runs: int
    run_bytes: int
    scratch_bytes: int = 0

    @classmethod
    def of(cls, plan: Plan, tile: Tile) -> Self:
        axes = plan.tiling.axes
        if plan.tiling.key in (Key.WHOLE_PLANES, Key.WHOLE_ROWS):
            return cls(tile.length // axes.row, axes.row_bytes, REGISTER_BYTES if axes.needs_realignment else 0)
        return cls(tile.rows, tile.length * axes.element_bytes)

    @property
    def padding_bytes(self) -> int:
        """The padding after each run."""
        return whole_blocks(self.run_bytes) - self.run_bytes

    @property
    def total_bytes(self) -> int:
        return self.runs * (self.run_bytes + self.padding_bytes + self.scratch_bytes)
