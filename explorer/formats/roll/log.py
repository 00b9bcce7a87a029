"""Debug logs of the Roll tiling function: one case for each tiling, with the device's figures as `observed`."""

import re
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from explorer.core.case import InvalidCase
from explorer.core.errors import CaseError
from explorer.core.roll.platform import Platform
from explorer.core.roll.tiling import SMALL_TAIL_KEYS, Key
from explorer.core.roll.tiling_data import WORD_NAMES
from explorer.core.words import counted, shortened
from explorer.formats.log_prefix import unprefixed
from explorer.formats.roll.tiling_string import DTYPE_OF_SIZE, case_of_words

MAX_REFUSAL_LINES = 5
_PLOG_PREFIX = re.compile(
    r"\[(?P<level>[A-Z]+)\] OP\([^()]{0,200}\):\S{0,40} \[[^\]]{0,500}\] ?\[\w+\] ?\[[^\]]{0,200}\] ?"
    r"\[(?P<thread>\d+)\] OpName:\[(?:Roll:)?(?P<node>.{0,1000}?)\] "
)
_TILING_BEGINS = "tiling running."
_DUMP = re.compile(
    r"Start to dump tiling info\. tilingkey:(\d{1,20}), tiling data size:512, content:((?:\d{1,10},){128})"
)
_INPUT_SHAPE = re.compile(r"Input x shape is: (\[[\d, ]{0,500}\])")
_INTEGER = re.compile(r"(?<!mte)-?\d{1,20}")

_NAMED_WORD = re.compile(r"([A-Za-z]\w*(?:\[\d+\])?) (?:=|is:) (-?\d+)")

# Each message has # for its integers. These give one figure, which is kept under a name of ours.
_FIGURE_MESSAGES = {
    "core_num is: #.": "cores",
    "ub_size is: #.": "ub_bytes",
    "cacheLineSize_ is: #": "cache_line_bytes",
    "vectorSize_ is: #": "vector_bytes",
    "useBlockDim_ is: #": "usable_cores",
    "Input x dtype size is: #.": "element_bytes",
    "maxElementSize is: #": "budget_bytes",
    "Roll tilingKey is #": "key",
}
# These name words of the tiling data, less the member that holds them.
_UB_SPLIT = "UbSplitAxis = #, UbCount = #, UbFactor = #, UbTailFactor = #"
_WORD_MESSAGES = {
    "Roll tilingData: blockCount = #, blockFactor = #, blockTailFactor = #, blockSplitAxis = #": "",
    f"Roll tilingData->mainCoreubparam: {_UB_SPLIT}": "mainCoreubparam.",
    f"Roll tilingData->tailCoreubparam: {_UB_SPLIT}": "tailCoreubparam.",
    "Roll tilingData->MoveParam: mte3Count = #, srcOffset[#] = #, blockCount[#] = #, blockLen[#] = #srcStride[#] = #, "
    "dstOffeset[#] = #": "MoveParam.",
    "Roll tilingdata is: needCoreNum = #, dimNum = #, basicElements = #, maxElements = #, perCoreElements = #, "
    "lastCoreElements = #": "",
    "shape[#] is: #, shifts[#] is: #, strides[#] is: #": "",
}
_NEEDED = {
    "cache_line_bytes": "the cache line size",
    "vector_bytes": "the vector size",
    "element_bytes": "the dtype size",
    "key": "the tiling key",
}


@dataclass(slots=True)
class _LoggedTiling:
    line: int
    name: str
    figures: dict[str, int]
    input_shape: str = ""
    dumped: tuple[int, ...] = ()
    errors: list[CaseError] = field(default_factory=list)

    def read_dump(self, key: int, content: str) -> None:
        """Keep the first dump that has this tiling's key: other operators print theirs on the same thread."""
        halves = [int(half) for half in content.split(",")[:-1]]
        if not self.dumped and max(halves) < 2**32 and self.figures.setdefault("key", key) == key:
            self.dumped = struct.unpack("<64q", struct.pack("<128I", *halves))

    @property
    def words(self) -> tuple[int, ...]:
        """The tiling data from the dump, or else from the lines before it. Empty if some of those are missing."""
        figures = self.figures
        if self.dumped or not {"dimNum", "MoveParam.mte3Count"} <= figures.keys():
            return self.dumped
        lists = {"MoveParam.srcOffset": figures["MoveParam.mte3Count"], "shape": figures["dimNum"]}
        printed = [name for name in WORD_NAMES[1:] if "[" not in name]
        printed += [f"{name}[{index}]" for name, length in lists.items() for index in range(min(length, 9))]
        return tuple(figures.get(name, 0) for name in WORD_NAMES) if figures.keys() >= set(printed) else ()

    @property
    def missing(self) -> list[str]:
        missing = [title for name, title in _NEEDED.items() if name not in self.figures]
        return missing if self.words else [*missing, "the tiling data"]


def read_roll_log(text: str) -> Iterator[Mapping[str, object] | InvalidCase]:
    """Yield each tiling's case or refusal, in the order in which the tilings began."""
    tilings = _tilings(text)
    unfinished = [tiling for tiling in tilings if tiling.missing and not tiling.errors]
    if len(unfinished) == len(tilings):
        if not tilings:
            raise CaseError(
                "", f"the log has Roll messages, but no {_TILING_BEGINS!r} line, with which a tiling begins"
            )
        raise CaseError(
            f"line {tilings[0].line}",
            f"the Roll tiling that begins here lacks {', '.join(tilings[0].missing)}. The log is cut short, or was not "
            "written at debug level (ASCEND_GLOBAL_LOG_LEVEL=0)",
        )
    lost = ""
    if unfinished:
        lost = f" Left out: {counted(len(unfinished), 'incomplete tiling')}, the first at line {unfinished[0].line}."
    for tiling in tilings:
        try:
            if not tiling.missing:
                yield _case(tiling, lost)
            elif tiling.errors:
                yield InvalidCase(
                    tuple(tiling.errors[:MAX_REFUSAL_LINES]), "roll", tiling.name, "Refused in the logged run"
                )
        except CaseError as error:
            yield InvalidCase((error,), "roll", tiling.name)


def _tilings(text: str) -> list[_LoggedTiling]:
    tilings: list[_LoggedTiling] = []
    running: dict[str, _LoggedTiling] = {}
    prepared: dict[str, int] = {}
    for number, (thread, node, is_error, message) in enumerate(_messages(text), start=1):
        figures = _figures(message)
        if message == _TILING_BEGINS:
            running[thread] = _LoggedTiling(number, node or "roll", dict(prepared))
            tilings.append(running[thread])
        elif figures.keys() & {"cores", "ub_bytes"}:
            prepared |= figures
        elif tiling := running.get(thread):
            if is_error and "key" not in tiling.figures:
                tiling.errors.append(CaseError(f"line {number}", f"Roll refused the call: {shortened(message, 500)}"))
            elif dump := _DUMP.fullmatch(message):
                tiling.read_dump(int(dump[1]), dump[2])
            elif shape := _INPUT_SHAPE.fullmatch(message):
                tiling.input_shape = tiling.input_shape or shape[1]
            elif figures:
                tiling.figures = figures | tiling.figures
    return tilings


def _messages(text: str) -> Iterator[tuple[str, str, bool, str]]:
    """Yield each line's thread, its node, whether it is an error, and its message."""
    lines = text.split("\n")
    plogs = list(map(_PLOG_PREFIX.search, lines))
    others = unprefixed("\n".join("" if plog else line for plog, line in zip(plogs, lines, strict=True)))
    for line, plog, bare, writer in zip(lines, plogs, others.lines, others.writers, strict=True):
        if plog:
            yield plog["thread"], plog["node"], plog["level"] == "ERROR", line[plog.end() :].strip()
        else:
            yield writer, "", "[ERROR]" in line, bare.strip()


def _figures(message: str) -> dict[str, int]:
    if (form := _INTEGER.sub("#", message)) in _WORD_MESSAGES:
        return {_WORD_MESSAGES[form] + name: int(value) for name, value in _NAMED_WORD.findall(message)}
    name, figure = _FIGURE_MESSAGES.get(form), _INTEGER.search(message)
    return {name: int(figure[0])} if name and figure else {}


def _case(tiling: _LoggedTiling, lost: str) -> dict[str, object]:
    figures, words, where = tiling.figures, tiling.words, f"line {tiling.line}"
    element_bytes = figures["element_bytes"]
    if element_bytes not in DTYPE_OF_SIZE:
        raise CaseError(where, f"this tiling's elements have {element_bytes} bytes, and Roll's have 1, 2, 4 or 8")
    dtype = DTYPE_OF_SIZE[element_bytes]
    known = {**figures, "cores": figures["usable_cores"]} if "usable_cores" in figures else figures
    inferred = _inferred_platform(figures, dict(zip(WORD_NAMES, words, strict=True)))
    unlogged = [title for name, title in (("cores", "core count"), ("ub_bytes", "UB size")) if name not in known]
    description = (
        f"The tiling at {where} of a debug log{tiling.input_shape and f', for an input of {tiling.input_shape}'}. "
        f"A log gives the normalised shape and shifts, and only the dtype's size, so {dtype} is assumed."
    )
    if unlogged:
        description += f" The {' and '.join(unlogged)} had to be inferred."
    return case_of_words(words, figures["key"], where) | {
        "name": tiling.name,
        "description": description + lost,
        "dtype": dtype,
        "platform": {name: (inferred | known)[name] for name in Platform.model_fields},
    }


def _inferred_platform(figures: Mapping[str, int], words: Mapping[str, int]) -> dict[str, int]:
    """Return a core count and a UB size that give this tiling, for a log that lacks their lines."""
    key, element_bytes, vector = figures["key"], figures["element_bytes"], figures["vector_bytes"]
    if key == Key.EMPTY:
        return {"cores": Platform().cores, "ub_bytes": Platform().ub_bytes}
    budget = figures.get("budget_bytes", words["maxElements"] * max(element_bytes, 2))
    if key in SMALL_TAIL_KEYS:
        ub_bytes = 4 * (budget + vector) + vector
    else:
        ub_bytes = 2 * element_bytes * words["maxElements"] if key == Key.ONE_AXIS else 2 * budget
    return {"cores": words["needCoreNum"], "ub_bytes": ub_bytes}
