"""A field that takes the name of a chip's preset, or an object with figures of its own."""

import re
from collections.abc import Mapping

from pydantic import PlainSerializer, PlainValidator

from explorer.core.case import Model
from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened

PRESET_JSON = PlainSerializer(lambda value: value if isinstance(value, str) else value.model_dump(exclude_unset=True))
TEACHING_PRESET = "teaching"
TEACHING_CHIP = "an invented teaching chip"
_CHIP_NAME = re.compile(r"(?:ascend)?[ _-]?(\d{3}\w*)")


def preset_validator(figures: type[Model], presets: Mapping[str, Model], other_chips: str) -> PlainValidator:
    """The first preset names the chip family. `other_chips` says why no other family is modelled."""

    def checked(value: object) -> str | Model:
        if not isinstance(value, str):
            return figures.model_validate(value)
        name = value.strip().lower()
        if chip := _CHIP_NAME.fullmatch(name):
            name = f"ascend{chip[1]}"
        if name in presets:
            return name
        if not chip:
            raise CaseError("", f"unknown preset {shortened(value)!r}; {nearest_hint(value, presets)}")
        if name.startswith(family := next(iter(presets))):
            known = ", ".join(each for each in presets if each.startswith(family))
            raise CaseError("", f"{shortened(value)} has no preset; choose from {known}, or give cores and ub_bytes")
        raise CaseError("", f"{shortened(value)} is not modelled: {other_chips}")

    return PlainValidator(checked, json_schema_input_type=str | figures)


def chip_title(hardware: Model, presets: Mapping[str, Model], titles: Mapping[str, str]) -> str:
    """Return the name of the chip that has these figures, whether they were chosen as a preset or typed."""
    custom = f"{next(iter(titles.values()))} with custom parameters"
    return next((titles[name] for name, figures in presets.items() if vars(figures) == vars(hardware)), custom)


def teaching_note(hardware: Model, presets: Mapping[str, Model]) -> str:
    """Return what a headline ends with, so that figures for the invented chip do not pass for a real chip's."""
    return " (teaching chip)" if vars(hardware) == vars(presets[TEACHING_PRESET]) else ""
