"""Tool schemas in the subset that providers accept. One awkward tool must not fail every request."""

from typing import Any

from pie_host.protocol.base import Json

COMBINATORS = ("allOf", "anyOf", "oneOf")
MOST_INLINED_CHARACTERS = 40_000
GEMINI_REFUSES = {"$schema", "title", "examples", "discriminator", "exclusiveMinimum", "exclusiveMaximum"}


def object_root(schema: Json) -> Json:
    """The tool checks its own arguments, so a looser schema is safe."""
    if definitions := schema.get("$defs"):
        # Some models send an argument as JSON text if its schema is a reference.
        schema = _without_references({key: value for key, value in schema.items() if key != "$defs"}, definitions)
    properties = dict(schema.get("properties", {}))
    for word in COMBINATORS:
        for option in schema.get(word, []):
            properties = (option.get("properties", {}) if isinstance(option, dict) else {}) | properties
    return {k: v for k, v in schema.items() if k not in COMBINATORS} | {"type": "object", "properties": properties}


def _without_references(schema: Json, definitions: Json) -> Json:
    """As deep as fits: definitions that all refer to each other would never end."""
    result: Json = _inlined(schema, definitions, 1)
    for depth in range(2, len(definitions) + 1):
        deeper = _inlined(schema, definitions, depth)
        if deeper == result or len(str(deeper)) > MOST_INLINED_CHARACTERS:
            break
        result = deeper
    return result


def _inlined(schema: Any, definitions: Json, depth: int) -> Any:
    """A reference takes anything where it is inside its own definition, or inside `depth` others."""
    if isinstance(schema, list):
        return [_inlined(inner, definitions, depth) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    if not isinstance(reference := schema.get("$ref"), str):
        return {key: _inlined(value, definitions, depth) for key, value in schema.items()}
    others = dict(definitions) if depth > 0 else {}
    meant = others.pop(reference.removeprefix("#/$defs/"), {})
    return _inlined(meant | {key: value for key, value in schema.items() if key != "$ref"}, others, depth - 1)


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
