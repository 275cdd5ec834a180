"""Stanford PLY, as text or in either byte order. It has no units."""

import re
import struct
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synoptic.formats import limits
from synoptic.formats.files import cut_short, damaged, decode_old_text, wrong_type
from synoptic.formats.readers.materials import WHITE, diffuse_material
from synoptic.formats.readers.polygons import triangulate
from synoptic.formats.readers.scene import SourceNode, SourceScene, UpAxis
from synoptic.formats.textures import Textures, linear_rgba
from synoptic.geometry.mesh import PLAIN, Material, Mesh
from synoptic.progress import Progress

_CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I"}
_CODES |= {"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"}
_CODES |= {"int64": "q", "uint64": "Q", "float": "f", "float32": "f", "double": "d", "float64": "d"}
_UV_NAMES = (("s", "t"), ("u", "v"), ("texture_u", "texture_v"))

Columns = dict[str, NDArray[Any]]  # a list's items follow one another; "#name" has their counts


@dataclass
class _Element:
    name: str
    count: int
    # By property. A list has two: that of its count, then that of its items.
    types: dict[str, tuple[str, ...]] = field(default_factory=dict)


def read(data: bytes, path: Path, progress: Progress) -> SourceScene:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode_old_text(data).encode()
    if not data[:16].lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith(b"ply"):
        raise wrong_type(path.name, "a PLY")
    if not (end := re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data)):
        raise cut_short(path.name)
    header = decode_old_text(data[: end.start()])
    body, order = memoryview(data)[end.end() :], ">" if "binary_big_endian" in header else "<"
    elements = _elements(header, order)
    for element in elements:
        check = limits.check_triangles if element.name == "face" else limits.check_vertices
        check(element.count, path.name)
    if is_text := bool(re.search(r"^\s*format\s+ascii", header, re.MULTILINE)):
        # As doubles, text is laid out just like binary data.
        body = memoryview(np.fromstring(bytes(body).replace(b",", b"."), "<f8", sep=" ").tobytes())
    tables: dict[str, Columns] = {}
    for element in elements:
        progress(0.3 * min(len(tables), 2), f"Reading each {element.name}")
        stored = {n: ("<d",) * len(t) if is_text else t for n, t in element.types.items()}
        try:
            columns, size = _read_rows(body, element.count, stored)
        except (struct.error, BufferError) as error:
            raise cut_short(path.name) from error
        tables[element.name], body = _with_colors(columns, element), body[size:]
    warnings: list[str] = []
    image = re.search(r"^comment\s+TextureFile\s+(.+)", header, re.MULTILINE | re.IGNORECASE)
    texture = Textures(path, warnings).from_file(image[1]) if image else None
    material = diffuse_material("", None, texture=texture) if texture else PLAIN
    meshes = _meshes(tables.get("vertex", {}), tables.get("face", {}), material, path.name)
    up: UpAxis = "z" if "Blender" in header else "y"
    return SourceScene(
        path, (SourceNode("", meshes),), up, warnings=tuple(warnings), states_up=False
    )


def _elements(header: str, order: str) -> list[_Element]:
    elements: list[_Element] = []
    for line in header.splitlines():
        match line.split():
            case ["element", name, count]:
                elements.append(_Element(name, int(count)))
            case ["property", "list", *kinds, name] | ["property", *kinds, name]:
                elements[-1].types[name] = tuple(order + _CODES[kind] for kind in kinds)
    return elements


def _read_rows(
    body: memoryview, count: int, types: dict[str, tuple[str, ...]]
) -> tuple[Columns, int]:
    """Nearly always every row is laid out like the first, and all are read in one step."""
    if count <= 0 or not types:
        return {}, 0
    layout: list[tuple[Any, ...]] = []
    for name, (*counter, item) in types.items():
        if counter:
            (length,) = struct.unpack_from(counter[0], body, np.dtype(layout).itemsize)
            layout += [(f"#{name}", counter[0]), (name, item, (int(length),))]
        else:
            layout.append((name, item))
    row = np.dtype(layout)
    counters = [name for name, *_ in layout if name.startswith("#")]
    if count * row.itemsize <= len(body):
        rows = np.frombuffer(body, row, count)
        if all((rows[name] == rows[name][0]).all() for name in counters):
            return {name: rows[name].reshape(-1) for name, *_ in layout}, rows.nbytes
    if not counters:
        raise BufferError
    return _read_uneven_rows(body, count, types)


def _read_uneven_rows(
    body: memoryview, count: int, types: dict[str, tuple[str, ...]]
) -> tuple[Columns, int]:
    values: dict[str, list[float]] = defaultdict(list)
    offset = 0
    for _ in range(count):
        for name, (*counter, item) in types.items():
            if counter:
                length = int(struct.unpack_from(counter[0], body, offset)[0])
                values[f"#{name}"].append(length)
                offset += struct.calcsize(counter[0])
                item = f"{item[0]}{length}{item[1]}"
            values[name] += struct.unpack_from(item, body, offset)
            offset += struct.calcsize(item)
    return {name: np.array(column) for name, column in values.items()}, offset


def _stack(columns: Columns, *names: str) -> NDArray[Any] | None:
    return np.column_stack([columns[n] for n in names]) if set(names) <= columns.keys() else None


def _with_colors(columns: Columns, element: _Element) -> Columns:
    """Adds "color", in linear RGBA. Alpha is left out: scanners often leave it at zero."""
    for names in (("red", "green", "blue"), ("diffuse_red", "diffuse_green", "diffuse_blue")):
        if (shown := _stack(columns, *names)) is not None:
            code = element.types[names[0]][0][1]
            full = 65535 if code == "H" else 255 if code not in "fd" or shown.max() > 2 else 1
            return columns | {"color": linear_rgba(shown / full)}
    return columns


def _meshes(vertex: Columns, face: Columns, material: Material, name: str) -> tuple[Mesh, ...]:
    key = "vertex_indices" if "vertex_indices" in face else "vertex_index"
    if (positions := _stack(vertex, "x", "y", "z")) is None or key not in face:
        return ()
    corners, counts = face[key].astype(np.int32), face[f"#{key}"].astype(np.intp)
    if corners.size and not 0 <= corners.min() <= corners.max() < len(positions):
        raise damaged(name, "a face uses a vertex that does not exist")
    limits.check_triangles(len(corners) - 2 * len(counts), name)
    normals, colors = _stack(vertex, "nx", "ny", "nz"), vertex.get("color")
    uv = next((found for pair in _UV_NAMES if (found := _stack(vertex, *pair)) is not None), None)
    has_corner_uv = len(face.get("texcoord", ())) == 2 * len(corners)
    if has_corner_uv or "color" in face:  # then every corner needs a vertex of its own
        triangles: NDArray[Any] = triangulate(positions, corners, counts)
        positions = positions[corners]
        normals, colors, uv = (
            None if each is None else each[corners] for each in (normals, colors, uv)
        )
        uv = face["texcoord"].reshape(-1, 2) if has_corner_uv else uv
        if colors is None and "color" in face:
            colors = face["color"].repeat(counts, axis=0)
    elif (counts == 3).all():
        triangles = corners.reshape(-1, 3)
    else:
        triangles = corners[triangulate(positions, corners, counts)]
    if colors is not None and not material.texture:
        material = WHITE
    uv = None if uv is None else uv * (1, -1) + (0, 1)
    return (Mesh(positions, triangles, normals=normals, uv=uv, colors=colors, material=material),)
