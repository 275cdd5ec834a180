"""The GLB beside a .synoptic file, which holds its meshes and textures and is named by them."""

import hashlib
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from synoptic.errors import FileError
from synoptic.formats.files import read_bytes, writing
from synoptic.formats.gltf.builder import GltfBuilder
from synoptic.formats.gltf.file import GltfFile
from synoptic.geometry.mesh import Mesh

_CHECKSUM_KEY = b'"crc32":"'
_BLANK_CHECKSUM = "00000000"
_HEAD_BYTES = 4096
_LARGEST_STRANGER = 16 << 20
_NAMED_CONTENT = re.compile(rb'"meshes"\s*:\s*"([0-9a-f]{12})"')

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
    before, _, after = _split_at_checksum(data)
    with writing(path) as file:
        for piece in (before, _checksum(before, after), after):
            file.write(piece)
    _known_whole.add(_stamp(path))


def read_sidecar(owner: Path, content: str) -> dict[str, Mesh]:
    """Any file beside the owner with this content will do, so either one may be renamed."""
    expected = sidecar_path(owner, content)
    damage = None
    for path in _candidates(expected, content):
        try:
            return _read_checked(path, content).stored_meshes()
        except FileError as error:
            damage = damage or error
    raise damage or FileError(
        f"The meshes of '{owner.name}' are missing: '{expected.name}' is not beside it. "
        "Keep the two files in one folder when you move or copy them."
    )


def clear_sidecar(owner: Path, dropped: bytes) -> None:
    """Deletes the mesh file of a version of the owner that is gone, unless anything else uses it.

    A file finds its meshes only in its own folder. If one there cannot be read, the meshes stay.
    """
    if named := _NAMED_CONTENT.search(_as_ascii(dropped)):
        content = named[1]
        with suppress(OSError):
            if content in _as_ascii(owner.read_bytes()):
                return  # the usual case, in which the folder need not be searched
            if not any(_may_use(path, content) for path in owner.parent.iterdir()):
                sidecar_path(owner, content.decode()).unlink()


def _may_use(path: Path, content: bytes) -> bool:
    """A copy may have any name. Big strangers are left unread: a cloud drive would fetch them."""
    if path.suffix.lower() == ".glb" or not path.is_file():
        return False
    if "synoptic" not in path.name.lower() and (
        path.stat().st_size > _LARGEST_STRANGER or b'"' not in _head(path)
    ):
        return False
    return content in _as_ascii(path.read_bytes())


def _as_ascii(text: bytes) -> bytes:
    return text.replace(b"\0", b"")  # enough to find ASCII in UTF-16 or UTF-32, even if damaged


def _candidates(expected: Path, content: str) -> Iterator[Path]:
    mark = f'"synoptic_meshes":"{content}"'.encode()
    with suppress(OSError):
        if expected.is_file():
            yield expected
    others = (p for p in expected.parent.glob("*.[gG][lL][bB]") if p != expected)
    for path in sorted(others, key=lambda path: (content not in path.name, path)):
        with suppress(OSError):
            if path.is_file() and (content in path.name or mark in _head(path)):
                yield path


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _read_checked(path: Path, content: str) -> GltfFile:
    data = read_bytes(path)
    before, digits, after = _split_at_checksum(data)
    if digits != _checksum(before, after) or content.encode() not in data[: len(before) + 64]:
        raise FileError(
            f"The mesh file '{path.name}' is damaged: it was truncated or changed after it was "
            "saved. Restore it from a copy."
        )
    _known_whole.add(_stamp(path))
    return GltfFile(data, path)


def _split_at_checksum(data: bytes) -> tuple[memoryview, memoryview, memoryview]:
    start, view = data.find(_CHECKSUM_KEY) + len(_CHECKSUM_KEY), memoryview(data)
    return view[:start], view[start : start + 8], view[start + 8 :]


def _checksum(before: memoryview, after: memoryview) -> bytes:
    """Of the whole file but for the checksum's own digits."""
    return b"%08x" % zlib.crc32(after, zlib.crc32(before))


def _stamp(path: Path) -> tuple[Path, int, int, int]:
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
