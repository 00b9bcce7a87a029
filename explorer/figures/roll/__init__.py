"""Pictures of a roll: elements, cores, tiles, the unified buffer, moves and tiling data."""
