"""The tiling data: 64 int64 words, in the order of upstream's unit-test strings."""

import re
from dataclasses import dataclass

from explorer.core.errors import CaseError
from explorer.core.roll.tiling import Tiling
from explorer.core.words import shortened

MAX_AXES = 8
MAX_MOVES = 4


@dataclass(frozen=True, slots=True)
class DataField:
    """A member of the tiling struct, under the name that logs give it. A list takes several words."""

    group: str
    name: str
    meaning: str
    length: int = 1

    @property
    def word_names(self) -> list[str]:
        return [self.name] if self.length == 1 else [f"{self.name}[{index}]" for index in range(self.length)]


def _ub_fields(group: str, member: str) -> tuple[DataField, ...]:
    return (
        DataField(group, f"{member}.UbSplitAxis", "the axis that tiles cut"),
        DataField(group, f"{member}.UbCount", "tiles along that axis"),
        DataField(group, f"{member}.UbFactor", "steps of that axis in a tile"),
        DataField(group, f"{member}.UbTailFactor", "steps in the last tile"),
    )


FIELDS = (
    DataField("Unused", "isShiftW", "never set"),
    DataField("Core split", "blockCount", "cores used"),
    DataField("Core split", "blockFactor", "units for each core"),
    DataField("Core split", "blockTailFactor", "units for the last core"),
    DataField("Core split", "blockSplitAxis", "the axis of a unit; -1 without a core split"),
    *_ub_fields("UB split", "mainCoreubparam"),
    *_ub_fields("UB split, last core", "tailCoreubparam"),
    DataField("Moves", "MoveParam.mte3Count", "rectangles in a plane; 1 if none is used"),
    DataField("Moves", "MoveParam.srcOffset", "where each starts in UB", MAX_MOVES),
    DataField("Moves", "MoveParam.blockCount", "its rows", MAX_MOVES),
    DataField("Moves", "MoveParam.blockLen", "its elements in a row", MAX_MOVES),
    DataField("Moves", "MoveParam.srcStride", "the padded row in UB", MAX_MOVES),
    DataField("Moves", "MoveParam.dstOffeset", "where it lands in the output plane", MAX_MOVES),
    DataField("Flat split", "needCoreNum", "cores used"),
    DataField("Flat split", "perCoreElements", "elements for each core"),
    DataField("Flat split", "lastCoreElements", "elements for the last core"),
    DataField("Flat split", "basicElements", "1 if the last axis is shifted"),
    DataField("Buffer", "maxElements", "elements that fit one buffer"),
    DataField("Tensor", "dimNum", "axes after normalising"),
    DataField("Tensor", "shape", "their sizes", MAX_AXES),
    DataField("Tensor", "strides", "their strides", MAX_AXES),
    DataField("Tensor", "shifts", "their shifts", MAX_AXES),
)
WORD_NAMES = tuple(name for field in FIELDS for name in field.word_names)
_WORD = re.compile(r"[-+]?[0-9]{1,20}")


def tiling_words(tiling: Tiling) -> tuple[int, ...]:
    axes, cores, main, tail, flat = tiling.axes, tiling.core_split, tiling.main_ub, tiling.tail_ub, tiling.flat_split
    moves = [0] * (5 * MAX_MOVES)
    for index, move in enumerate(tiling.moves):
        moves[index::MAX_MOVES] = move.src_offset, move.rows, move.length, move.src_stride, move.dst_offset
    padding = (0,) * (MAX_AXES - axes.rank)
    return (
        *(0, cores.count, cores.factor, cores.tail_factor, cores.axis),
        *(main.axis, main.count, main.factor, main.tail_factor),
        *(tail.axis, tail.count, tail.factor, tail.tail_factor),
        *(len(tiling.moves) or 1, *moves),
        *(flat.cores, flat.per_core, flat.last_core, flat.basic, tiling.max_elements, axes.rank),
        *(axes.sizes + padding + axes.strides + padding + axes.shifts + padding),
    )


def words_text(words: tuple[int, ...]) -> str:
    return ("%d " * len(words) % words)[:-1]


def parse_words(text: str, where: str = "") -> tuple[int, ...]:
    """Return the words of a tiling string. Raises `CaseError` at `where`."""
    words = text.split()
    for index, word in enumerate(words):
        if not _WORD.fullmatch(word):
            raise CaseError(where, f"word {index} of the tiling string, {shortened(word)!r}, is not a 64-bit integer")
    if len(words) != len(WORD_NAMES):
        raise CaseError(where, f"a Roll tiling string has {len(WORD_NAMES)} words, not {len(words):,}")
    return tuple(map(int, words))
