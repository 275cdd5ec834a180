"""The GLB beside a .synoptic file, which holds its meshes and textures and is named by them."""

import hashlib
import zlib
from collections.abc import Mapping
from pathlib import Path

from synoptic.errors import FileError
from synoptic.formats.files import read_bytes, write_atomically
from synoptic.formats.gltf.builder import GltfBuilder
from synoptic.formats.gltf.file import GltfFile
from synoptic.geometry.mesh import Mesh

_CHECKSUM_KEY = b'"crc32":"'
_BLANK_CHECKSUM = "00000000"

# Files that this process wrote or read through, so that a save need not read them again.
_known_whole: set[tuple[Path, int, int, int]] = set()


def content_id(meshes: Mapping[str, Mesh]) -> str:
    return hashlib.sha256(" ".join(sorted(meshes)).encode()).hexdigest()[:12]


def sidecar_path(owner: Path, content: str) -> Path:
    return owner.with_name(f"{owner.stem}.{content}.glb")


def write_sidecar(owner: Path, meshes: Mapping[str, Mesh]) -> None:
    """Does nothing when the file is there and whole."""
    content = content_id(meshes)
    path = sidecar_path(owner, content)
    try:
        if _stamp(path) not in _known_whole:
            _read_checked(path, content)
        return
    except (OSError, FileError):
        pass  # missing or damaged
    builder = GltfBuilder()
    builder.json["asset"]["extras"] = {"crc32": _BLANK_CHECKSUM, "synoptic_meshes": content}
    for key, mesh in meshes.items():
        builder.add_node(key, mesh=builder.add_mesh(mesh))
    data = builder.to_glb()
    blank = _CHECKSUM_KEY + _BLANK_CHECKSUM.encode()
    write_atomically(path, data.replace(blank, _CHECKSUM_KEY + _checksum(data), 1))
    _known_whole.add(_stamp(path))


def read_sidecar(owner: Path, content: str) -> dict[str, Mesh]:
    """Any file beside the owner with this content will do, so either one may be renamed."""
    expected = sidecar_path(owner, content)
    for path in (expected, *sorted(owner.parent.glob(f"*{content}*.glb"))):
        if path.is_file():
            return _read_checked(path, content).stored_meshes()
    raise FileError(
        f"The meshes of '{owner.name}' are missing: '{expected.name}' is not beside it. "
        "Keep the two files in one folder when you move or copy them."
    )


def _read_checked(path: Path, content: str) -> GltfFile:
    data = read_bytes(path)
    start = data.find(_CHECKSUM_KEY) + len(_CHECKSUM_KEY)
    if data[start : start + 8] != _checksum(data) or content.encode() not in data[: start + 64]:
        raise FileError(
            f"The mesh file '{path.name}' is damaged: it was truncated or changed after it was "
            "saved. Restore it from a copy."
        )
    _known_whole.add(_stamp(path))
    return GltfFile(data, path)


def _checksum(data: bytes) -> bytes:
    """Of the whole file but for the checksum's own digits."""
    start = data.find(_CHECKSUM_KEY) + len(_CHECKSUM_KEY)
    view = memoryview(data)
    return b"%08x" % zlib.crc32(view[start + 8 :], zlib.crc32(view[:start]))


def _stamp(path: Path) -> tuple[Path, int, int, int]:
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
