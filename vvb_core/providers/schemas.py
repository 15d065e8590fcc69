"""Building JSON Schemas in the strict form that structured output needs."""

from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
BOUNDS = ("minItems", "maxItems", "minimum", "maximum", "minLength", "maxLength")


def object_of(**properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def array_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def without_bounds(schema: Any) -> Any:
    """A copy for endpoints that take no limits on sizes. Replies are checked against them later."""
    if isinstance(schema, list):
        return [without_bounds(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: without_bounds(value)
        for key, value in schema.items()
        if key not in BOUNDS or isinstance(value, dict)  # A property may have such a name.
    }
