"""The four ways in which the compiler can run a gather."""

from enum import StrEnum


class Template(StrEnum):
    """A candidate. They are built in this order, which also breaks a tie between their scores."""

    SIMD = "simd"
    SIMD_GATHER_API = "simd_gather_api"
    SIMT = "simt"
    SK = "sk"

    @property
    def is_simd(self) -> bool:
        return self in (Template.SIMD, Template.SIMD_GATHER_API)


TEMPLATE_TITLES = {
    Template.SIMD: "SIMD",
    Template.SIMD_GATHER_API: "SIMD Gather API",
    Template.SIMT: "SIMT",
    Template.SK: "SK",
}
TEMPLATE_MEANINGS = {
    Template.SIMD: "Copies a window of the input into UB and selects elements from it with register instructions.",
    Template.SIMD_GATHER_API: "Copies a window of the input into UB and selects elements from it with the Gather API.",
    Template.SIMT: "One thread per output element computes an address and reads GM.",
    Template.SK: "Splits the kernel into stages that pass their results through GM.",
}
