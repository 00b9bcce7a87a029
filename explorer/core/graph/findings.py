"""What a user should know about a graph, and the objection by which a rule stops a candidate or the whole case."""

from collections.abc import Iterable
from dataclasses import dataclass

from explorer.core.report import FindingType, Severity
from explorer.core.words import shortened

MAX_NAMES_IN_A_MESSAGE = 5


class GraphFinding(FindingType):
    REPEATED_NAME = "graph.repeated_name", Severity.ERROR, "Several nodes have the same name."
    UNKNOWN_INPUT = "graph.unknown_input", Severity.ERROR, "An input refers to a tensor that does not exist."
    CYCLE = "graph.cycle", Severity.ERROR, "A node depends on its own output."
    UNKNOWN_AXIS = "graph.unknown_axis", Severity.ERROR, "A node names an axis that the graph does not declare."
    LENGTHS_DIFFER = "graph.lengths_differ", Severity.ERROR, "A tensor's axes, sizes and strides differ in length."
    BAD_ANNOTATION = "graph.bad_annotation", Severity.ERROR, "A role, template or other annotation is not understood."

    COMPILE_FAILED = "graph.compile_failed", Severity.ERROR, "The graph comes from the traceback of a failed compile."
    FAILURE_UNEXPLAINED = "graph.failure_unexplained", Severity.WARNING, "No known rule explains the failed compile."

    UNSUPPORTED_NODE = "graph.unsupported_node", Severity.ERROR, "The front end could not convert an operation."
    UNKNOWN_OP = "graph.unknown_op", Severity.WARNING, "The chip does not have an operator. A release may add it."
    INPUT_COUNT = "graph.input_count", Severity.ERROR, "A node has too few or too many inputs for its operator."
    DTYPE_UNSUPPORTED = "graph.dtype_unsupported", Severity.ERROR, "An operator does not support a node's dtypes."
    DTYPE_BY_RELEASE = (
        "graph.dtype_by_release",
        Severity.WARNING,
        "Only some compiler versions support a node's dtypes.",
    )
    REPEATED_AXIS = "graph.repeated_axis", Severity.ERROR, "A tensor names the same axis twice."
    REDUCE_AXES = "graph.reduce_axes", Severity.ERROR, "A reduction drops or resizes an axis, or reduces none."
    TRANSPOSE_AXES = "graph.transpose_axes", Severity.ERROR, "A Transpose does more than reorder its axes."
    SIZE_MISMATCH = "graph.size_mismatch", Severity.ERROR, "An input's size is neither the output's nor 1."
    MISSING_BROADCAST = (
        "graph.missing_broadcast",
        Severity.WARNING,
        "An operator does not broadcast an input of size 1.",
    )
    SCALAR_INPUT = "graph.scalar_input", Severity.WARNING, "A scalar feeds an input that must be a tensor."
    OUTPUT_WIRING = "graph.output_wiring", Severity.WARNING, "An Output has no input, or another node computes on it."
    DEAD_NODE = "graph.dead_node", Severity.WARNING, "A node reaches no Output, so the compiler removes it."

    NO_INDIRECT_LOAD = "graph.no_indirect_load", Severity.INFO, "There is no gather, so there are no candidates."
    MULTIPLE_INDIRECT_LOADS = "graph.multiple_indirect_loads", Severity.ERROR, "The kernel has several gathers."
    UNSUPPORTED_OP = "graph.unsupported_op", Severity.ERROR, "An operator cannot be fused with a gather."
    BAD_ARITY = (
        "graph.bad_arity",
        Severity.ERROR,
        "A node is missing an input or an output, or a reduction changes the rank.",
    )

    REDUCE_BEFORE_AXIS = "graph.reduce_before_axis", Severity.WARNING, "A dimension before the axis is reduced."
    BROADCAST_SHARED = "graph.broadcast_shared", Severity.WARNING, "A Broadcast cannot be folded into the gather."
    REDUCE_ENDING = "graph.reduce_ending", Severity.WARNING, "What follows a reduction is not a supported pattern."
    REDUCE_LAYOUT = "graph.reduce_layout", Severity.WARNING, "The reduced dimensions are not a supported pattern."
    SIMT_INPUT = "graph.simt_input", Severity.WARNING, "SIMT needs an input that is in GM."
    SIMT_REGION = "graph.simt_region", Severity.WARNING, "The nodes around the gather cannot run in its threads."
    NO_SCALAR_FORM = "graph.no_scalar_form", Severity.WARNING, "A SIMT thread cannot compute an operator."
    SK_TOPOLOGY = "graph.sk_topology", Severity.INFO, "The graph cannot be cut into SK stages."

    NO_TEMPLATE_AXES = "graph.no_template_axes", Severity.ERROR, "The candidate has no outer axis."
    DANGLING_SOURCE = "graph.dangling_source", Severity.ERROR, "A thread needs a value that nothing loads."
    NO_SCALAR_ROLE = "graph.no_scalar_role", Severity.ERROR, "A thread needs a node that is not marked to run in it."
    VECTOR_FUNC = "graph.vector_func", Severity.ERROR, "A thread needs a fused vector function."
    NO_OUTPUT_CHAIN = "graph.no_output_chain", Severity.ERROR, "No node stores the threads' results."

    LOAD_ADDRESS_MISMATCH = "graph.load_address_mismatch", Severity.ERROR, "A load is read at the wrong offset."
    INPUT_VIEW_MISMATCH = "graph.input_view_mismatch", Severity.ERROR, "The input is read with another node's strides."
    ARANGE_HIDES_VARIATION = (
        "graph.arange_hides_variation",
        Severity.WARNING,
        "An index that varies is treated as constant.",
    )
    SCALAR_FORM_UNTESTED = (
        "graph.scalar_form_untested",
        Severity.WARNING,
        "SIMT is accepted, but cannot compute a node.",
    )
    INDEX_DTYPE = "graph.index_dtype", Severity.WARNING, "The gather's index is neither int32 nor int64."


@dataclass(frozen=True, slots=True)
class Objection:
    """Why a rule said no. `nodes` are the causes, the most likely first.

    A shape check also gives the `dims` at fault, and the `field` of a `gather` case in which to mend them.
    """

    what: FindingType
    reason: str
    nodes: tuple[str, ...]
    field: str | None = None
    dims: tuple[int, ...] = ()


class ObjectionError(Exception):
    def __init__(
        self, what: FindingType, reason: str, *nodes: str, field: str | None = None, dims: Iterable[int] = ()
    ) -> None:
        super().__init__(reason)
        self.objection = Objection(what, reason, tuple(dict.fromkeys(nodes)), field, tuple(dims))


class RefusalError(ObjectionError):
    """One candidate is refused. The others are still tried."""


class RejectionError(ObjectionError):
    """The whole compile fails."""


def quoted(name: str) -> str:
    return f"'{shortened(name)}'"


def joined(phrases: Iterable[str]) -> str:
    """Return the phrases as a list in a sentence, cut short if they are many.

    >>> joined("ab"), joined("abc"), joined("abcdefgh")
    ('a and b', 'a, b and c', 'a, b, c, d, e and 3 more')
    """
    items = list(phrases)
    if len(items) > MAX_NAMES_IN_A_MESSAGE:
        items[MAX_NAMES_IN_A_MESSAGE:] = [f"{len(items) - MAX_NAMES_IN_A_MESSAGE:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def named(names: Iterable[str]) -> str:
    return joined(map(quoted, names)) or "nothing"
