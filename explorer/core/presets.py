"""A field that takes a preset's name, or an object with figures of its own."""

from collections.abc import Mapping

from pydantic import PlainSerializer, PlainValidator

from explorer.core.case import Model
from explorer.core.errors import CaseError
from explorer.core.words import nearest_hint, shortened

PRESET_JSON = PlainSerializer(lambda value: value if isinstance(value, str) else value.model_dump(exclude_unset=True))


def preset_validator(figures: type[Model], presets: Mapping[str, Model]) -> PlainValidator:
    def checked(value: object) -> str | Model:
        if not isinstance(value, str):
            return figures.model_validate(value)
        if value not in presets:
            raise CaseError("", f"unknown preset {shortened(value)!r}; {nearest_hint(value, presets)}")
        return value

    return PlainValidator(checked, json_schema_input_type=str | figures)
