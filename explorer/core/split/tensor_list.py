"""The lookup of an output tensor's address in a tensor list (`split_utils.h`)."""

from collections.abc import Sequence
from dataclasses import dataclass

WORD_BYTES = 8
TENSOR_NUMBERS = 2**16


@dataclass(frozen=True, slots=True)
class Lookup:
    """`table_word` is where the addresses begin, and `word` the one that is read. Past the image is no address."""

    tensor: int
    table_word: int
    word: int
    address: int | None

    @property
    def wraps(self) -> bool:
        return self.tensor >= TENSOR_NUMBERS


def look_up(words: Sequence[int], tensor: int) -> Lookup:
    """Return the tensor's address. The offset's low three bits and the number's high ones are dropped.

    >>> look_up([16, 0, 4096, 8192], 1).address, look_up([16, 0, 4096, 8192], 65536).address
    (8192, 4096)
    """
    table_word = words[0] // WORD_BYTES
    word = table_word + tensor % TENSOR_NUMBERS
    return Lookup(tensor, table_word, word, words[word] if word < len(words) else None)
