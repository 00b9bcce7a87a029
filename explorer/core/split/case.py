"""The `split` case."""

from math import prod
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, model_validator

from explorer.core.blocks import BLOCK_BYTES
from explorer.core.case import INT64_MAX, Case, Dtype, Int64, Model
from explorer.core.dtypes import COMMON_DTYPES, dtype_bytes
from explorer.core.errors import CaseError
from explorer.core.presets import PRESET_JSON, TEACHING_CHIP, TEACHING_PRESET, preset_validator
from explorer.core.scope import ASCEND_910B

UINT32_RANGE = 2**32
MAX_SIZES = 25
MAX_ELEMENTS = 2**48
MAX_GIVEN_CUTS = 64
MAX_LIST_LENGTH = 200_000

Uint32 = Annotated[StrictInt, Field(ge=0, lt=UINT32_RANGE)]
Attribute = Annotated[StrictInt, Field(ge=-(2**31), lt=UINT32_RANGE)]


class Platform(Model):
    """Vector cores and unified buffer (UB). The defaults are an Ascend 910B1's."""

    cores: Annotated[StrictInt, Field(ge=1, le=1024)] = 48
    ub_bytes: Annotated[StrictInt, Field(ge=1, le=262_144)] = 196_608


DEFAULT_PRESET = "ascend910b"
PRESETS = {
    DEFAULT_PRESET: Platform(),
    TEACHING_PRESET: Platform(cores=4, ub_bytes=1024),
    "ascend910b4": Platform(cores=40),
}
CHIP_TITLES = {DEFAULT_PRESET: ASCEND_910B, TEACHING_PRESET: TEACHING_CHIP, "ascend910b4": "Ascend 910B4"}
_OTHER_CHIPS = "the community's experimental Split kernel is written for Ascend 910B only"


class Probe(Model):
    """An element to put through the index map: a slice, and a flat index in it."""

    slice: Uint32
    local: Uint32


class Copy(Model):
    """Elements to put through the copy-out rule alone. `address` is the first one's byte in UB."""

    address: Uint32
    count: Uint32
    block_bytes: Annotated[StrictInt, Field(ge=1, le=4096)] = BLOCK_BYTES


class TensorList(Model):
    """The memory image of a list of tensors, as 64-bit words, and the tensor numbers to look up in it."""

    words: Annotated[tuple[Annotated[StrictInt, Field(ge=0, le=INT64_MAX)], ...], Field(max_length=MAX_LIST_LENGTH)]
    lookups: Annotated[tuple[Uint32, ...], Field(max_length=MAX_LIST_LENGTH)] = ()

    @model_validator(mode="after")
    def _require_offset_word(self) -> Self:
        if not self.words:
            raise CaseError("words", "the image needs at least word 0, the byte offset of the address table")
        return self


class SplitCase(Case):
    """Where does each slice's element come from, and how is it copied out?"""

    kind: Literal["split"] = "split"
    shape: Annotated[tuple[Uint32, ...], Field(max_length=MAX_SIZES)]
    axis: Int64 = 0
    sections: Attribute | None = None
    indices: Annotated[tuple[Attribute, ...], Field(max_length=MAX_GIVEN_CUTS)] | None = None
    dtype: Dtype = "float32"
    platform: Annotated[str | Platform, preset_validator(Platform, PRESETS, _OTHER_CHIPS), PRESET_JSON] = DEFAULT_PRESET
    probes: Annotated[tuple[Probe, ...], Field(max_length=MAX_LIST_LENGTH)] = ()
    copies: Annotated[tuple[Copy, ...], Field(max_length=MAX_LIST_LENGTH)] = ()
    tensor_list: TensorList | None = None

    @model_validator(mode="after")
    def _check_ranges(self) -> Self:
        if (self.sections is None) == (self.indices is None):
            raise CaseError("sections", "give exactly one of sections (equal slices) and indices (cut points)")
        if self.dtype not in COMMON_DTYPES:
            raise CaseError("dtype", f"Split does not take {self.dtype}; choose from {', '.join(COMMON_DTYPES)}")
        if (spanned := prod(filter(None, self.shape))) > MAX_ELEMENTS:
            raise CaseError(
                "shape", f"the sizes multiply to {spanned:,}, which exceeds the limit of 2^48 = {MAX_ELEMENTS:,}"
            )
        return self

    @property
    def hardware(self) -> Platform:
        return PRESETS[self.platform] if isinstance(self.platform, str) else self.platform

    @property
    def element_bytes(self) -> int:
        return dtype_bytes(self.dtype)


def uint32(value: int) -> int:
    """Return the value as the kernel's 32-bit arithmetic keeps it."""
    return value % UINT32_RANGE
