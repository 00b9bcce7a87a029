"""The figures of a device that the tiling reads."""

from typing import Annotated

from pydantic import Field, StrictInt

from explorer.core.case import Model
from explorer.core.presets import PRESET_JSON, TEACHING_CHIP, TEACHING_PRESET, preset_validator
from explorer.core.scope import ASCEND_950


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
    TEACHING_PRESET: Platform(cores=4, ub_bytes=2560),
    "ascend950pr_9579": Platform(cores=56),
    "ascend950pr_9599": Platform(cores=72),
}
CHIP_TITLES = {
    DEFAULT_PRESET: ASCEND_950,
    "unit_test": "the platform of upstream's unit tests",
    TEACHING_PRESET: TEACHING_CHIP,
    "ascend950pr_9579": "Ascend 950PR_9579",
    "ascend950pr_9599": "Ascend 950PR_9599",
}
_OTHER_CHIPS = "this tiling is Ascend 950's, and older chips run a transpose, a roll and a transpose for each dim"

PresetOrPlatform = Annotated[str | Platform, preset_validator(Platform, PRESETS, _OTHER_CHIPS), PRESET_JSON]
