"""The figures that a device gave, against ours."""

from dataclasses import dataclass

from explorer.core.roll.case import Observed
from explorer.core.roll.tiling import Tiling
from explorer.core.roll.tiling_data import WORD_NAMES, parse_words, tiling_words

KEY_NAME = "tilingKey"


@dataclass(frozen=True, slots=True)
class Compared:
    name: str
    observed: int
    ours: int

    @property
    def differs(self) -> bool:
        return self.observed != self.ours


def compare(observed: Observed, tiling: Tiling) -> list[Compared]:
    """Return the key and each word, as far as they were observed."""
    fields = [] if observed.tiling_key is None else [Compared(KEY_NAME, observed.tiling_key, int(tiling.key))]
    if observed.tiling_data is not None:
        fields += map(Compared, WORD_NAMES, parse_words(observed.tiling_data), tiling_words(tiling))
    return fields
