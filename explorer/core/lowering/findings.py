"""What a user should know about a gather."""

from explorer.core.report import FindingType, Severity


class GatherFinding(FindingType):
    BAD_AXIS = "gather.bad_axis", Severity.ERROR, "The axis is missing, or is not a dimension of the output."
    RANK_MISMATCH = "gather.rank_mismatch", Severity.ERROR, "The input, the index and the output differ in rank."
    INDEX_SHAPE = "gather.index_shape", Severity.ERROR, "The index does not have the output's sizes."
    INPUT_TOO_SMALL = (
        "gather.input_too_small",
        Severity.ERROR,
        "The input is smaller than the output on a non-gather dim.",
    )
    OUTPUT_NOT_DENSE = "gather.output_not_dense", Severity.ERROR, "The output is not row-major."
    NO_CANDIDATE = "gather.no_candidate", Severity.ERROR, "Every candidate is refused."
    DTYPE_REFUSED = "gather.dtype_refused", Severity.INFO, "A candidate does not support the input's dtype."
    LAYOUT_REFUSED = "gather.layout_refused", Severity.WARNING, "An operand's layout is unsupported for a candidate."
    RANK_LIMIT = "gather.rank_limit", Severity.WARNING, "SIMT takes at most 63 dimensions."
    WINDOW_EXCEEDS_UB = "gather.window_exceeds_ub", Severity.INFO, "A candidate's windows exceed UB, so it is dropped."
    NOTHING_FITS_UB = "gather.nothing_fits_ub", Severity.WARNING, "SIMT is not available, and the others exceed UB."
    DIVISION_WRAPS = "gather.division_wraps", Severity.ERROR, "A 32-bit magic division overflows: addresses are wrong."
    WIDE_OFFSETS = "gather.wide_offsets", Severity.INFO, "SIMT computes its offsets in 64 bits."
    EMBEDDING_UNPROVEN = (
        "gather.embedding_unproven",
        Severity.WARNING,
        "A symbolic row pitch prevents the embedding policy.",
    )
    PADDING_UNPROVEN = "gather.padding_unproven", Severity.WARNING, "Symbolic UB rows are assumed to have no padding."
    NEGATIVE_AXIS = "gather.negative_axis", Severity.INFO, "SK never finds the index invariant for a negative axis."
