"""The compiler's own names that stand beside a verdict, and in logs and generated code."""

from explorer.core.lowering.templates import TEMPLATE_MEANINGS, TEMPLATE_TITLES
from explorer.core.memory.values import Constraint
from explorer.core.roll.tiling import Key
from explorer.core.roll.verdict import KEY_TITLES
from explorer.core.split.tiling import REFUSAL_QUESTIONS
from explorer.core.split.verdict import REFUSAL_TITLES

_POLICIES = {
    "kEmbedding": "each index picks a contiguous row",
    "kStrided": "the input or the index is not dense. It takes up to one division per dimension",
    "kRecursive": (
        "the input is larger than the output on a dimension other than the axis. It takes one division per dimension"
    ),
    "kStaticPowerOfTwo": "the inner span and the axis span are both powers of two. It takes no division",
    "kStaticInner": "only the inner span is a power of two. It takes one division",
    "kStructuredMagic": "the inner span is not a power of two. It takes two divisions",
}
_KEYS = {
    Key.ONE_AXIS: "one axis is left after adjacent axes are merged",
    Key.WHOLE_PLANES: "a plane fits a buffer, and cores get whole planes",
    Key.WHOLE_ROWS: "the last axis is unshifted, or wraps on a 32-byte block",
    Key.UNALIGNED_ROWS: "the last axis wraps inside a 32-byte block, so each side of the wrap is a tile",
    Key.CUT_ROWS: "a row does not fit a buffer, or there are too few rows for the cores",
    Key.SMALL_TAIL: "the last axis is shifted, and a row is under 64 bytes or a plane is under a cache line",
    Key.SMALL_TAIL_UNSHIFTED: "the last axis is unshifted, and a plane is under a cache line",
    Key.EMPTY: "there is nothing to move",
}
_LAYOUTS = {
    "zero_stride_compact": "a stride of 0, and no gap",
    "strided": "a gap, and no stride of 0",
    "unsupported": "an overlap, a transposition, a negative stride, or a gap together with a stride of 0",
}
_CALLS = {
    "DataCopyPadExtend": "copies bursts between GM and UB, in up to two hardware loops",
    "DataCopyNddma": "loads up to five axes with any strides",
    "DataCopy": "copies whole blocks, as for a broadcast that repeats no axis",
    "Duplicate": "fills a tile with one value",
    "BroadcastExtend": "broadcasts a dense source on Ascend 950. Older chips call Broadcast",
    "TransposeExtend": "gathers through a table of source offsets, for up to four axes",
    "Reduce": "reduces a tile of rows and columns: ReduceSum, ReduceMean, ReduceMax, ReduceMin and so on",
}
COMPILER_NAMES = {
    "E19999": "GE's code for an internal error. A failed continuous-memory check is one: paste its log to see why.",
    **{each.log_name: f"In GE's log, the memory check for {each.title}." for each in Constraint},
    **{name: f"A gather's SIMT address policy when {when}." for name, when in _POLICIES.items()},
    "uint32": "SIMT offsets have 32 bits if every offset is a constant below 2^32, and every divisor is below 2^31.",
    "uint64": "SIMT offsets have 64 bits if a size is symbolic, or an offset or divisor is too large for 32.",
    **{
        each.value: f"The candidate {TEMPLATE_TITLES[each]}. {meaning}"
        for each, meaning in TEMPLATE_MEANINGS.items()
        if each.value != TEMPLATE_TITLES[each].lower()
    },
    **{f"tiling key {key.value}": f"Roll, {KEY_TITLES[key].lower()}: {when}." for key, when in _KEYS.items()},
    **{name: f"The layout class of a view with {what}." for name, what in _LAYOUTS.items()},
    **{name: f"The API call that {does}." for name, does in _CALLS.items()},
    "PaddingMode::Normal": "Each burst of a copy takes whole 32-byte blocks in UB.",
    "PaddingMode::Compact": "The bursts of a copy have no gaps between them in UB.",
    "Pattern::Reduce::AR": "A reduce in which each row gives a result.",
    "Pattern::Reduce::RA": "A reduce in which each column gives a result.",
    "block_dim": "The number of cores that a kernel is launched on.",
    "mode": "How a split cuts: even, into equal sections, or indices, at given cut points.",
    **{
        each.value: f"A split's check. {question} If so, {REFUSAL_TITLES[each].lower()}."
        for each, question in REFUSAL_QUESTIONS.items()
    },
}
