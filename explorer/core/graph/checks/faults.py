"""A node's fault, and how each kind of fault shows when the graph is compiled."""

from dataclasses import dataclass

from explorer.core.graph.findings import GraphFinding
from explorer.core.report import Finding, Severity

SCHEDULING_FAILED = "Optimize fail"
CODEGEN_FAILED = "Codegen generate kernel failed"


@dataclass(frozen=True, slots=True)
class Symptom:
    """`cause` ends a headline. The compile ends in one of the `exceptions`, and its log holds one of `log_words`."""

    question: str
    cause: str
    exceptions: tuple[str, ...]
    log_words: tuple[str, ...]


_DTYPE_EXCEPTIONS = ("Infer dtype failed", "Check dtype failed", CODEGEN_FAILED)
_DTYPE_WORDS = ("Infer dtype failed", "not support dtypes", "Check dtype failed")
_SIZE_WORDS = ("not equal or broadcastable", "is not in output", "check shape consistency failed")
_VALIDATOR_WORDS = "SCHEDULE GRAPH VALIDATION ERROR"

SYMPTOMS = {
    GraphFinding.UNSUPPORTED_NODE: Symptom(
        "Did the front end convert every node?",
        "the front end could not convert a node",
        (SCHEDULING_FAILED,),
        ("contains UnSupported node",),
    ),
    GraphFinding.UNKNOWN_OP: Symptom(
        "Does the chip have every operator?",
        "an operator is unknown on this chip",
        (SCHEDULING_FAILED,),
        ("Cannot find impl for ir type",),
    ),
    GraphFinding.INPUT_COUNT: Symptom(
        "Does each node have its number of inputs?", "a node has the wrong number of inputs", (), ()
    ),
    GraphFinding.DTYPE_UNSUPPORTED: Symptom(
        "Does each operator support its dtypes?",
        "an operator does not support its dtypes",
        _DTYPE_EXCEPTIONS,
        _DTYPE_WORDS,
    ),
    GraphFinding.DTYPE_BY_RELEASE: Symptom(
        "Do both versions of the compiler support them?",
        "only some versions support an operator's dtypes",
        _DTYPE_EXCEPTIONS,
        _DTYPE_WORDS,
    ),
    GraphFinding.REPEATED_AXIS: Symptom(
        "Does each tensor name an axis once?", "a tensor names an axis twice", (SCHEDULING_FAILED,), (_VALIDATOR_WORDS,)
    ),
    GraphFinding.REDUCE_AXES: Symptom(
        "Does each reduction keep its axes and reduce one?",
        "a reduction's axes are wrong",
        (SCHEDULING_FAILED,),
        (_VALIDATOR_WORDS, "REDUCE_AXIS"),
    ),
    GraphFinding.TRANSPOSE_AXES: Symptom(
        "Does each Transpose only reorder its axes?",
        "a Transpose's axes are wrong",
        (SCHEDULING_FAILED,),
        (_VALIDATOR_WORDS, "TRANSPOSE_AXIS"),
    ),
    GraphFinding.SIZE_MISMATCH: Symptom(
        "Do the inputs' sizes fit each output?", "an input's sizes do not fit", (CODEGEN_FAILED,), _SIZE_WORDS
    ),
    GraphFinding.MISSING_BROADCAST: Symptom(
        "Is each size 1 on a vectorized axis broadcast?", "a Broadcast may be missing", (CODEGEN_FAILED,), _SIZE_WORDS
    ),
    GraphFinding.SCALAR_INPUT: Symptom(
        "Does each scalar go to an input that accepts a scalar?",
        "an input cannot be a scalar",
        (CODEGEN_FAILED,),
        ("support scalar input", "support first input scalar"),
    ),
    GraphFinding.OUTPUT_WIRING: Symptom(
        "Is each Output the last node of its path?", "an Output is not connected properly", (), ()
    ),
}


@dataclass(frozen=True, slots=True)
class Fault:
    """`inputs` are at fault, and `sources` feed them. A fault that `is_guessed` rests on a guessed dtype."""

    what: GraphFinding
    node: str
    reason: str
    inputs: tuple[int, ...] = ()
    sources: tuple[str, ...] = ()
    is_guessed: bool = False

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.is_guessed else self.what.severity

    @property
    def symptom(self) -> Symptom:
        return SYMPTOMS[self.what]

    @property
    def finding(self) -> Finding:
        words = ", ".join(f'"{each}"' for each in self.symptom.log_words)
        message = f"{self.reason} Search the compiler's log for {words}." if words else self.reason
        return Finding(self.what.code, self.severity, message, self.node, self.sources)
