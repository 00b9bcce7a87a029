"""The catalogue of findings on API calls, and the refusal that ends an analysis."""

from explorer.core.report import FindingType, Severity


class ApiFinding(FindingType):
    UNSUPPORTED_DTYPE = "api.unsupported_dtype", Severity.ERROR, "The dtype has no C type in the generator."
    OVERWRITES = "api.overwrites", Severity.WARNING, "The destination's strides give several elements one address."
    MISPLACED = "api.misplaced", Severity.WARNING, "The call reads or writes addresses that do not match the strides."
    NEGATIVE_GAP = "copy.negative_gap", Severity.ERROR, "A gap between bursts is negative, and wraps around."
    WRONG_ELEMENTS = (
        "copy.wrong_elements",
        Severity.ERROR,
        "The descriptor moves elements that do not match the strides.",
    )
    UB_UNALIGNED = (
        "copy.ub_unaligned",
        Severity.ERROR,
        "A loop starts bursts at a UB address that is not 32-byte aligned.",
    )
    LIMIT = "copy.limit", Severity.WARNING, "A field of the descriptor exceeds the documented limit of DataCopyPad."
    ELEMENT_BURSTS = "copy.element_bursts", Severity.WARNING, "Each burst moves a single element."
    OUTER_LOOPS = "copy.outer_loops", Severity.INFO, "The copy has more axes than one call takes, so it is looped."
    BAD_INPUT = (
        "reduce.bad_input",
        Severity.ERROR,
        "A list is empty, or the input's sizes and strides differ in number.",
    )
    NO_PLAN = "reduce.no_plan", Severity.WARNING, "The axes cannot be folded."
    INTERLEAVED = "reduce.interleaved", Severity.ERROR, "Kept and reduced axes alternate, so two axes cannot hold them."
    PATTERN_MISMATCH = "reduce.pattern_mismatch", Severity.ERROR, "The pattern reduces an axis that should be kept."
    NOTHING_REDUCED = (
        "reduce.nothing_reduced",
        Severity.WARNING,
        "Every axis should be kept, but the call still reduces.",
    )
    ZERO_LAST = "reduce.zero_last", Severity.ERROR, "The folded tile's rows have length 0."
    ROW_PITCH = "reduce.row_pitch", Severity.WARNING, "The rows do not have the aligned pitch that the call assumes."
    PADDED = "reduce.padded", Severity.INFO, "Rows are padded to whole 32-byte blocks."
    INDEX_OVERFLOW = "transpose.index_overflow", Severity.WARNING, "A size or stride does not fit the index type."
    STRIDED_OUTPUT = "transpose.strided_output", Severity.ERROR, "The output's last stride is ignored."
    TAIL_PACKED = "transpose.tail_packed", Severity.WARNING, "The last tile's rows are packed closer than their stride."
    RANK = "broadcast.rank", Severity.ERROR, "The ranks of source and result differ, or are too high."
    GROUPS = "broadcast.groups", Severity.ERROR, "The axes form no group, or more than four."
    SOURCE_NOT_ONE = "broadcast.source_not_one", Severity.ERROR, "A broadcast axis has a source size other than 1."
    SOURCE_STRIDE = "broadcast.source_stride", Severity.WARNING, "The source's strides do not match its shape."
    NOTHING_STRETCHED = "broadcast.nothing_stretched", Severity.WARNING, "Source and result have the same sizes."


WRONG_DATA_WARNINGS = (
    ApiFinding.MISPLACED,
    ApiFinding.NOTHING_REDUCED,
    ApiFinding.ROW_PITCH,
    ApiFinding.INDEX_OVERFLOW,
    ApiFinding.TAIL_PACKED,
    ApiFinding.SOURCE_STRIDE,
    ApiFinding.NOTHING_STRETCHED,
)


class RefusedError(Exception):
    """The generator emits no call for the case."""

    def __init__(self, what: ApiFinding, reason: str) -> None:
        super().__init__(reason)
        self.what = what
