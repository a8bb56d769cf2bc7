"""Tool schemas in the subset that providers accept. One awkward tool must not fail every request."""

from typing import Any

from pie_host.protocol.base import Json

COMBINATORS = ("allOf", "anyOf", "oneOf")
GEMINI_REFUSES = {"$schema", "title", "examples", "discriminator", "exclusiveMinimum", "exclusiveMaximum"}


def object_root(schema: Json) -> Json:
    """The tool checks its own arguments, so a looser schema is safe."""
    if definitions := schema.get("$defs"):
        # Some models send an argument as JSON text if its schema is a reference.
        schema = _inlined({key: value for key, value in schema.items() if key != "$defs"}, definitions)
    properties = dict(schema.get("properties", {}))
    for word in COMBINATORS:
        for option in schema.get(word, []):
            properties = (option.get("properties", {}) if isinstance(option, dict) else {}) | properties
    return {k: v for k, v in schema.items() if k not in COMBINATORS} | {"type": "object", "properties": properties}


def _inlined(schema: Any, definitions: Json) -> Any:
    """A definition that refers to itself takes anything at that point."""
    if isinstance(schema, list):
        return [_inlined(inner, definitions) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    if not isinstance(reference := schema.get("$ref"), str):
        return {key: _inlined(value, definitions) for key, value in schema.items()}
    others = dict(definitions)
    meant = others.pop(reference.removeprefix("#/$defs/"), {})
    return _inlined(meant | {key: value for key, value in schema.items() if key != "$ref"}, others)


def for_gemini(schema: Any) -> Any:
    if isinstance(schema, list):
        return [for_gemini(option) for option in schema]
    if not isinstance(schema, dict):
        return schema
    result: Json = {}
    for key, value in schema.items():
        if key == "properties":
            result[key] = {name: for_gemini(inner) for name, inner in value.items()}
        elif key == "const":
            result["enum"] = [value]
        elif key in ("default", "enum"):
            result[key] = value
        elif key not in GEMINI_REFUSES:
            result[key] = for_gemini(value)
    return result
