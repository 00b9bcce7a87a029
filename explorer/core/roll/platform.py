"""The figures of a device that the tiling reads."""

from typing import Annotated

from pydantic import Field, PlainSerializer, PlainValidator, StrictInt

from explorer.core.case import Model
from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened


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


def _checked_platform(value: object) -> str | Platform:
    if not isinstance(value, str):
        return Platform.model_validate(value)
    if value not in PRESETS:
        raise CaseError("", f"unknown preset {shortened(value)!r}; {nearest_hint(value, PRESETS)}")
    return value


def _platform_json(value: str | Platform) -> str | dict[str, int]:
    return value if isinstance(value, str) else value.model_dump(exclude_unset=True)


PresetOrPlatform = Annotated[
    str | Platform,
    PlainValidator(_checked_platform, json_schema_input_type=str | Platform),
    PlainSerializer(_platform_json),
]
