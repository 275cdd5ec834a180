"""The JSON Schema of the .synoptic file. `python -m synoptic.formats.schema` publishes it anew."""

from pathlib import Path
from typing import Any

import msgspec

from synoptic.formats.files import write_atomically
from synoptic.formats.json_text import lay_out
from synoptic.formats.native import CONTENT_ID_PATTERN
from synoptic.formats.synopsis import FORMAT_NAME, FORMAT_VERSION
from synoptic.model import SynopticObject

SCHEMA_PATH = Path(__file__).with_name("synoptic.schema.json")
_MESH = {"description": "The key of a mesh in the GLB.", "type": "string"}


def schema() -> dict[str, Any]:
    definitions = msgspec.json.schema(SynopticObject, schema_hook=lambda _: _MESH)["$defs"]
    own = definitions["SynopticObject"]
    header = {
        "$schema": {"type": "string"},
        "format": {"const": FORMAT_NAME},
        "version": {"const": FORMAT_VERSION},
        "meshes": {"type": "string", "pattern": CONTENT_ID_PATTERN},
    }
    fields = {n: {"$ref": f"#/$defs/SynopticObject/properties/{n}"} for n in own["properties"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A .synoptic file, version {FORMAT_VERSION}",
        "type": "object",
        "properties": header | fields,
        "required": ["format", "version", *own["required"]],
        "additionalProperties": False,
        "$defs": definitions,
    }


if __name__ == "__main__":
    write_atomically(SCHEMA_PATH, f"{lay_out(schema())}\n".encode())
