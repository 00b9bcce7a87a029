"""What is drawn, and what a click on it means. All text is plain."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from explorer.core.dtypes import UNDEFINED


@dataclass(frozen=True, slots=True)
class Group:
    """A colour and its line in the legend. The symbol stands in the boxes too, so colour is not the only carrier."""

    title: str
    colour: str
    symbol: str = ""


@dataclass(frozen=True, slots=True)
class Node:
    """A box. `key` is unique, `outputs` has a label of one or two lines for each, and `mark` colours a ring."""

    key: str
    op: str
    name: str
    group: Group
    outputs: tuple[str, ...] = ()
    hover: tuple[str, ...] = ()
    mark: str | None = None


@dataclass(frozen=True, slots=True)
class Edge:
    """An arrow between two keys. `port` names the input that it feeds. A source that is no node is drawn as missing."""

    source: str
    target: str
    output: int = 0
    port: str = ""
    mark: str | None = None


@dataclass(frozen=True, slots=True)
class Network:
    """A graph to draw. The legend follows the order of `groups`, and leaves out those that no node has."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    groups: tuple[Group, ...] = ()


class Gesture(StrEnum):
    CHOOSE = "choose"
    GO_TO = "go"


@dataclass(frozen=True, slots=True)
class Pick:
    """A click: on a box or a label, which chooses the node, or on the overview or a stub, which also goes there.

    >>> Pick.read(str(Pick(Gesture.CHOOSE, "a:b", 1)))
    Pick(gesture=<Gesture.CHOOSE: 'choose'>, key='a:b', output=1)
    """

    gesture: Gesture
    key: str
    output: int = 0

    def __str__(self) -> str:
        return f"{self.gesture}:{self.output}:{self.key}"

    @classmethod
    def read(cls, customdata: str) -> Self:
        gesture, output, key = customdata.split(":", 2)
        return cls(Gesture(gesture), key, int(output))


def short_dtype(dtype: str) -> str:
    """Return a dtype as it stands on an edge, such as `bf16`."""
    return "" if dtype == UNDEFINED else re.sub(r"^(bf|f|i|u)(?:loat|i?nt)(\d+)$", r"\1\2", dtype)
