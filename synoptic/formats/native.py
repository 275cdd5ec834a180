"""The .synoptic file: one object as JSON, with its meshes in a GLB beside it."""

import os
import re
from pathlib import Path
from typing import Any

from synoptic.errors import FileError
from synoptic.formats import json_text, synopsis
from synoptic.formats.files import PathLike, read_bytes, require_writable, write_atomically
from synoptic.formats.sidecar import content_id, read_sidecar, write_sidecar
from synoptic.formats.synopsis import FORMAT_VERSION
from synoptic.model import SynopticObject

__all__ = ["CONTENT_ID_PATTERN", "FORMAT_VERSION", "SUFFIX", "dumps", "load", "save"]

SUFFIX = ".synoptic"
CONTENT_ID_PATTERN = "^[0-9a-f]{12}$"


def dumps(obj: SynopticObject, folder: Path | None = None) -> bytes:
    """The bytes of the object's .synoptic file, were it saved in the folder."""
    meshes = synopsis.meshes_of(obj)
    header = {"meshes": content_id(meshes)} if meshes else {}
    text = json_text.lay_out(synopsis.encode(obj, folder, **header))
    return f"{text}\n".encode(errors="backslashreplace")


def save(obj: SynopticObject, path: PathLike) -> None:
    """The meshes go first, so that a crash between the two writes leaves the old pair whole.

    Mesh files of earlier saves stay, since a copy of the old file may still need them.
    """
    require_writable(path)
    target = Path(os.path.realpath(path))
    _refuse_to_overwrite_newer(target)
    data = dumps(obj, target.parent)
    if meshes := synopsis.meshes_of(obj):
        write_sidecar(target, meshes)
    write_atomically(path, data)


def load(path: PathLike) -> SynopticObject:
    path = Path(path)
    data = _read_json(path)
    synopsis.check_header(data, path.name)
    if "meshes" not in data:
        return synopsis.decode(data, {}, path)
    if not isinstance(data["meshes"], str) or not re.match(CONTENT_ID_PATTERN, data["meshes"]):
        raise FileError(
            f"'{path.name}' has {data['meshes']!r} as its \"meshes\". Put back the twelve letters "
            "and digits from the name of the GLB beside it."
        )
    return synopsis.decode(data, read_sidecar(path.resolve(), data["meshes"]), path)


def _read_json(path: Path) -> Any:
    data = read_bytes(path)
    opening = data[:4096].lstrip(b"\xef\xbb\xbf\xfe\xff\0 \t\r\n")
    if not opening.startswith((b"{", b"<<<<<<<", b"//", b"/*")) and b'"format"' not in opening:
        kind = "a binary glTF file" if data.startswith(b"glTF") else "not JSON"
        raise FileError(
            f"'{path.name}' is not a Synoptic object: it is {kind}. "
            "If it is a mesh, give it its own extension and import it."
        )
    return json_text.parse(data, path.name)


def _refuse_to_overwrite_newer(path: Path) -> None:
    try:
        version = synopsis.newer_version(_read_json(path))
    except FileError:
        return  # there is nothing there that any version could open
    if version:
        raise FileError(
            f"'{path.name}' is in format version {version}, which is newer than version "
            f"{FORMAT_VERSION} that this Synoptic writes. Save under another name."
        )
