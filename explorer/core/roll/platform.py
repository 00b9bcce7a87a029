"""The figures of a device that the tiling reads."""

from typing import Annotated

from pydantic import Field, StrictInt

from explorer.core.case import Model
from explorer.core.presets import PRESET_JSON, preset_validator


class Platform(Model):
    """Vector cores, usable unified buffer (UB), cache line and vector register. The defaults are an Ascend 950's."""

    cores: Annotated[StrictInt, Field(ge=0, le=1024)] = 64
    ub_bytes: Annotated[StrictInt, Field(ge=0, le=2**24)] = 253_952
    cache_line_bytes: Annotated[StrictInt, Field(ge=0, le=4096)] = 256
    vector_bytes: Annotated[StrictInt, Field(ge=0, le=4096)] = 256


DEFAULT_PRESET = "ascend950"
PRESETS = {
    DEFAULT_PRESET: Platform(),
    "unit_test": Platform(ub_bytes=262_144),
    "teaching": Platform(cores=4, ub_bytes=2560),
}


PresetOrPlatform = Annotated[str | Platform, preset_validator(Platform, PRESETS), PRESET_JSON]
