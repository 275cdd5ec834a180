"""Reading a mesh file of any format that we know."""

import hashlib
import importlib
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from synoptic.errors import FileError
from synoptic.formats.files import PathLike, parsing
from synoptic.formats.limits import read_limited
from synoptic.formats.readers.scene import SourceScene
from synoptic.formats.readers.stand_ins import without_stand_ins
from synoptic.formats.readers.tidying import tidy
from synoptic.progress import Progress, portion, silent

# Modules of synoptic.formats.readers, each imported when first needed.
_READERS = {
    ".glb": "gltf",
    ".gltf": "gltf",
    ".obj": "obj",
    ".fbx": "fbx",
    ".stl": "stl",
    ".ply": "ply",
    ".dae": "dae",
    ".3mf": "three_mf",
    ".urdf": "robots",
    ".xml": "robots",
    ".mjcf": "robots",
}
MESH_SUFFIXES = tuple(_READERS)
FORMAT_NAMES = "glTF, GLB, OBJ, FBX, STL, PLY, DAE, 3MF, URDF or MJCF"

_SIGNATURES = {
    b"glTF": ("a binary glTF file", ".glb"),
    b"Kaydara FBX": ("an FBX file", ".fbx"),
    b"ply\n": ("a PLY file", ".ply"),
    b"ply\r": ("a PLY file", ".ply"),
    b"\x89PNG": ("a PNG image", ""),
    b"\xff\xd8\xff": ("a JPEG image", ""),
    b"PK\x03\x04": ("a ZIP archive", ""),
    b"%PDF": ("a PDF document", ""),
    b"<!DOCTYPE html": ("a web page", ""),
}


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def read_mesh(path: PathLike, progress: Progress = silent) -> SourceScene:
    path = Path(path)
    progress(0.0, f"Reading {path.name}")
    data = read_limited(path)
    reader_name = _reader_name(path, data)
    reader = importlib.import_module(f"synoptic.formats.readers.{reader_name}")
    with ThreadPoolExecutor(1) as hashing, parsing(path.name):
        digest = hashing.submit(digest_of, data)
        scene = reader.read(data, path, portion(progress, 0.1, 0.9))
    if reader_name != "robots":  # which say outright what is only for collisions
        warnings = list(scene.warnings)
        nodes = without_stand_ins(scene.nodes, warnings)
        scene = replace(scene, nodes=tuple(nodes), warnings=tuple(warnings))
    progress(0.9, "Checking meshes")
    if scene.metres_per_unit is not None and not 0 < scene.metres_per_unit < math.inf:
        scene = replace(scene, metres_per_unit=None)
    return replace(tidy(scene), path=path.resolve(), digest=digest.result())


def _reader_name(path: Path, data: bytes) -> str:
    suffix = path.suffix.lower()
    if suffix not in _READERS:
        raise FileError(
            f"Cannot import '{path.name}': Synoptic does not know this kind of file. "
            f"Use {FORMAT_NAMES}."
        )
    if suffix == ".3mf" and data.startswith(b"PK"):
        return _READERS[suffix]
    for signature, (kind, true_suffix) in _SIGNATURES.items():
        if data.startswith(signature) and _READERS.get(true_suffix) != _READERS[suffix]:
            advice = f"Rename it to end in {true_suffix}" if true_suffix else "Choose a mesh file"
            raise FileError(f"'{path.name}' is {kind}, not {suffix[1:].upper()}. {advice}.")
    return _READERS[suffix]
