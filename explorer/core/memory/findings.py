"""The catalogue of memory findings, and the fault that ends one check."""

from explorer.core.report import FindingType, Severity

ERROR_CODE = "E19999"
_ERROR, _WARNING, _INFO = Severity.ERROR, Severity.WARNING, Severity.INFO


class MemoryFinding(FindingType):
    OFFSET_MISMATCH = "memory.offset_mismatch", _ERROR, "A tensor does not start where GE expects it."
    OVERRUN = "memory.overrun", _ERROR, "The last part of a concat or split ends past the block."
    INPUT_ATTRS_CONFLICT = "memory.input_attrs_conflict", _ERROR, "A concat's producers disagree on offset lists."
    OUTPUT_ATTRS_CONFLICT = "memory.output_attrs_conflict", _ERROR, "A split's consumers disagree on offset lists."
    SPLIT_ARITY = "memory.split_arity", _ERROR, "A split does not have exactly one input."
    CONCAT_ARITY = "memory.concat_arity", _ERROR, "A concat does not have exactly one output."
    UNCONNECTED = "memory.unconnected", _ERROR, "An input that a check reads is not connected."
    OFFSET_MISSING = "memory.offset_missing", _ERROR, "A tensor that a check reads has no offset."
    BAD_SIZE = "memory.bad_size", _ERROR, "A recorded size cannot be rounded up to 512 bytes."
    NO_LIST_ENTRY = "memory.no_list_entry", _ERROR, "An offset list or a list of fusion strides is too short."
    NEGATIVE_BASE = "memory.negative_base", _ERROR, "The first offset is below its entry in the offset list."
    BAD_DIM_INDEX = "memory.bad_dim_index", _ERROR, "The slice dimension is not a dimension of the tensor."
    UNKNOWN_SIZE = "memory.unknown_size", _ERROR, "The size of a tensor's data cannot be computed."
    UNSUPPORTED_FORMAT = "memory.unsupported_format", _ERROR, "GE computes no size for a tensor's format."
    OVERFLOW = "memory.overflow", _ERROR, "A size or an address overflows int64."
    MISPLACED = "memory.misplaced", _WARNING, "A tensor that must move to remove the mismatches."
    UNSATISFIABLE = "memory.unsatisfiable", _WARNING, "A tensor is needed at two addresses, so no move helps."
    UNCHECKED_FAULT = "memory.unchecked_fault", _WARNING, "A layout that GE skips would fail its check."
    OVERLAP = "memory.overlap", _WARNING, "The data of two tensors share bytes."
    OUTSIDE_BLOCK = "memory.outside_block", _WARNING, "A part of a concat or split starts outside the block."
    LOG_INCOMPLETE = "memory.log_incomplete", _WARNING, "The log's tables do not reproduce its first error line."
    ROWS_UNKNOWN = "memory.rows_unknown", _WARNING, "The log's table stops before its last row."
    UNMATCHED_NAMES = "memory.unmatched_names", _WARNING, "A log names nodes that are not in the open dump."
    BUFFER_POOL_SKIP = "memory.buffer_pool_skip", _INFO, "GE does not check a node that is in a buffer pool."
    FFTS_SKIP = "memory.ffts_skip", _INFO, "GE checks no offsets from the first FFTS call on."
    FLAG_IGNORED = "memory.flag_ignored", _INFO, "A continuous flag has no effect with fewer than two ports."
    INTERLEAVED = "memory.interleaved", _INFO, "The parts of a concat or split are interleaved in memory."
    NO_OFFSETS = "memory.no_offsets", _INFO, "The dump was made before offsets were assigned."


class CheckError(Exception):
    """Something that a check needs is missing or unusable. `cause` is a clause that can follow a tensor's name."""

    def __init__(self, finding: MemoryFinding, cause: str) -> None:
        super().__init__(cause)
        self.finding = finding
        self.cause = cause
