"""The GLB container, and the names that glTF gives to number types."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from synoptic.errors import FileError
from synoptic.formats import json_text
from synoptic.formats.files import cut_short, wrong_type

MAGIC = b"glTF"
COMPONENT_TYPES: dict[int, np.dtype[Any]] = {
    5120: np.dtype("i1"),
    5121: np.dtype("u1"),
    5122: np.dtype("<i2"),
    5123: np.dtype("<u2"),
    5125: np.dtype("<u4"),
    5126: np.dtype("<f4"),
}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT3": 9, "MAT4": 16}
JSON_START = 20

_JSON, _BINARY = b"JSON", b"BIN\0"


def pack(document: dict[str, Any], pieces: Sequence[bytes | memoryview]) -> bytes:
    """The pieces are the binary chunk, and are already padded to four bytes."""
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    chunks: list[bytes | memoryview] = [struct.pack("<I4s", len(text), _JSON), text]
    if pieces:
        chunks += [struct.pack("<I4s", sum(map(len, pieces)), _BINARY), *pieces]
    return b"".join([struct.pack("<4sII", MAGIC, 2, 12 + sum(map(len, chunks))), *chunks])


def unpack(data: bytes, name: str) -> tuple[dict[str, Any], memoryview]:
    """The JSON and the binary chunk, which a .gltf file does not have."""
    text, binary = data, memoryview(b"")
    if data.startswith(MAGIC):
        if len(data) < JSON_START:
            raise cut_short(name)
        version, length, text_length = struct.unpack_from("<III", data, 4)
        if version != 2:
            raise FileError(f"'{name}' is glTF version {version}. Export it again as glTF 2.")
        if len(data) < max(length, JSON_START + text_length):
            raise cut_short(name)
        text_end = JSON_START + text_length
        text = data[JSON_START:text_end].rstrip(b"\0")
        if data[text_end + 4 : text_end + 8] == _BINARY:
            binary = memoryview(data)[text_end + 8 : length]
    is_json = text[:4096].lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n").startswith(b"{")
    document = json_text.parse(text, name) if is_json else {}
    if not isinstance(document.get("asset"), dict):
        raise wrong_type(name, "a glTF")
    if not (written := str(document["asset"].get("version", "2"))).startswith("2"):
        raise FileError(f"'{name}' is glTF version {written}. Export it again as glTF 2.")
    return document, binary
