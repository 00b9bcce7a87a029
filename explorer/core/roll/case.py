"""The `roll` case."""

from math import prod
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, StrictStr, model_validator

from explorer.core.case import Case, Dtype, Implied, Int64, Model
from explorer.core.dtypes import COMMON_DTYPES
from explorer.core.errors import CaseError
from explorer.core.roll.platform import DEFAULT_PRESET, PRESETS, Platform, PresetOrPlatform
from explorer.core.roll.tiling_data import parse_words
from explorer.core.words import counted

MAX_SIZES = 25
MAX_ELEMENTS = 2**40
MAX_LIST_LENGTH = 10_000

Shape = Annotated[tuple[Annotated[StrictInt, Field(ge=0, le=MAX_ELEMENTS)], ...], Field(max_length=MAX_SIZES)]
Integers = Annotated[tuple[Int64, ...], Field(max_length=MAX_LIST_LENGTH)]


class Observed(Model):
    """What a device or a unit test gave for the same call."""

    tiling_key: Int64 | None = None
    tiling_data: StrictStr | None = None

    @model_validator(mode="after")
    def _check_contents(self) -> Self:
        if self.tiling_data is not None:
            parse_words(self.tiling_data, "tiling_data")
        elif self.tiling_key is None:
            raise CaseError("", "give a tiling_key, a tiling_data string, or both")
        return self


class RollCase(Case):
    """How is this roll split over cores and unified-buffer tiles?"""

    kind: Literal["roll"] = "roll"
    shape: Shape
    shifts: Integers
    dims: Integers = ()
    dtype: Dtype
    platform: PresetOrPlatform = DEFAULT_PRESET
    output_shape: Shape | None = None
    probes: Integers = ()
    observed: Observed | None = None

    @model_validator(mode="after")
    def _check_ranges(self) -> Self:
        if self.dtype not in COMMON_DTYPES:
            raise CaseError("dtype", f"Roll does not take {self.dtype}; choose from {', '.join(COMMON_DTYPES)}")
        if (spanned := prod(filter(None, self.shape))) > MAX_ELEMENTS:
            raise CaseError(
                "shape", f"the sizes multiply to {spanned:,}, which exceeds the limit of 2^40 = {MAX_ELEMENTS:,}"
            )
        elements = prod(self.shape)
        for index, probe in enumerate(self.probes):
            if not 0 <= probe < elements:
                raise CaseError(f"probes[{index}]", f"{probe} is not among the tensor's {counted(elements, 'element')}")
        return self

    @property
    def sizes(self) -> tuple[int, ...]:
        """The shape as the tiling reads it: a scalar has one axis."""
        return self.shape or (1,)

    @property
    def output_sizes(self) -> tuple[int, ...]:
        return self.sizes if self.output_shape is None else self.output_shape or (1,)

    def implied(self) -> dict[str, Implied]:
        return {"output_shape": Implied(self.output_sizes, self.sizes)}

    @property
    def hardware(self) -> Platform:
        return PRESETS[self.platform] if isinstance(self.platform, str) else self.platform

    @property
    def exact_shifts(self) -> tuple[int, ...]:
        """Each axis's shift as NumPy takes it, for a call that has dims and is accepted."""
        totals = [0] * len(self.sizes)
        for shift, dim in zip(self.shifts, self.dims, strict=True):
            totals[dim] += shift
        return tuple(total % size for total, size in zip(totals, self.sizes, strict=True))
