"""The JSON Schema of a case, made from the models that check it."""

from typing import Any

from pydantic.json_schema import models_json_schema

from explorer.core.kinds import KINDS, rules_of


def case_schema() -> dict[str, Any]:
    """Return the schema that every case fits. Rules between fields, such as a stride for each size, are not in it."""
    models = {kind: rules_of(kind).kinds[kind].case_type for kind in KINDS}
    references, definitions = models_json_schema([(model, "validation") for model in models.values()])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "CANN Explorer case",
        "type": "object",
        "required": ["version", "kind"],
        "properties": {"kind": {"enum": list(KINDS)}},
        # Unlike oneOf, this has an editor report only the faults of the kind that was meant.
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}}, "then": references[model, "validation"]}
            for kind, model in models.items()
        ],
        **definitions,
    }
