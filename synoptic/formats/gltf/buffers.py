"""The numbers in a glTF file, however they are packed."""

import base64
import pickle
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synoptic.errors import FileError
from synoptic.formats import limits
from synoptic.formats.files import cut_short, damaged
from synoptic.formats.finding import file_name, find_file
from synoptic.formats.gltf import unpacking_process
from synoptic.formats.gltf.container import COMPONENT_TYPES, WIDTHS
from synoptic.formats.processes import run_reader

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"


def data_uri_bytes(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2] + "==")


class Buffers:
    def __init__(self, document: dict[str, Any], binary: memoryview, path: Path) -> None:
        self._json = document
        self._binary = binary
        self._path = path
        self._buffers: dict[int, memoryview] = {}
        self._zero_bytes = 0

    def accessor(self, index: int) -> NDArray[Any]:
        """One element a row. Normalized integers become floats."""
        accessor = self._json["accessors"][index]
        dtype, width = COMPONENT_TYPES[accessor["componentType"]], WIDTHS[accessor["type"]]
        count = self._plausible(accessor["count"])
        if "bufferView" in accessor:
            values = self._rows(accessor, count, dtype, width)
        else:
            self._zero_bytes += count * width * dtype.itemsize  # which the file has not paid for
            limits.check_bytes(self._zero_bytes, self._path.name)
            values = np.zeros((count, width), dtype)
        if sparse := accessor.get("sparse"):
            index_type = COMPONENT_TYPES[sparse["indices"]["componentType"]]
            changed = self._rows(sparse["indices"], sparse["count"], index_type, 1)[:, 0]
            values = values.copy()
            values[changed] = self._rows(sparse["values"], sparse["count"], dtype, width)
        return _normalized(values, accessor)

    def draco(self, primitive: dict[str, Any]) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
        """The attributes and the faces of a compressed primitive."""
        packing = primitive["extensions"][DRACO]
        by_id, faces = self._draco_meshes[packing["bufferView"]]
        limits.check_triangles(len(faces), self._path.name)
        attributes = {}
        for name, unique_id in packing["attributes"].items():
            accessor = self._json["accessors"][primitive["attributes"][name]]
            attributes[name] = _normalized(by_id[unique_id], accessor)
        return attributes, faces

    def view(self, index: int) -> memoryview:
        view = self._json["bufferViews"][index]
        return memoryview(self._meshopt_views[index]) if _meshopt(view) else self._slice(view)

    @cached_property
    def _draco_meshes(self) -> dict[int, tuple[dict[int, NDArray[Any]], NDArray[Any]]]:
        wanted: dict[int, set[int]] = {}
        for mesh in self._json["meshes"]:
            for primitive in mesh["primitives"]:
                if packing := primitive.get("extensions", {}).get(DRACO):
                    ids = packing["attributes"].values()
                    wanted.setdefault(packing["bufferView"], set()).update(ids)
        limits.check_bytes(sum(len(self.view(index)) for index in wanted), self._path.name)
        jobs = {index: (bytes(self.view(index)), list(ids)) for index, ids in wanted.items()}
        return run_reader(unpacking_process.__file__, pickle.dumps(("Draco", jobs)), self._path)

    @cached_property
    def _meshopt_views(self) -> dict[int, bytes]:
        jobs, size = {}, 0
        for index, view in enumerate(self._json["bufferViews"]):
            if packing := _meshopt(view):
                data, count = self._slice(packing), self._plausible(packing["count"])
                size += max(count * packing["byteStride"], len(data))
                limits.check_bytes(size, self._path.name)
                layout = packing["byteStride"], packing["mode"], packing.get("filter", "NONE")
                jobs[index] = bytes(data), count, *layout
        return run_reader(unpacking_process.__file__, pickle.dumps(("meshopt", jobs)), self._path)

    def _plausible(self, count: int) -> int:
        if count < 0:
            raise damaged(self._path.name, f"it claims to hold {count:,} values in one list")
        limits.check_vertices(count, self._path.name)
        return count

    def _rows(
        self, place: dict[str, Any], count: int, dtype: np.dtype[Any], width: int
    ) -> NDArray[Any]:
        data, offset = self.view(place["bufferView"]), place.get("byteOffset", 0)
        size = dtype.itemsize * width
        stride = self._json["bufferViews"][place["bufferView"]].get("byteStride") or size
        if stride < size or offset + stride * (count - 1) + size > len(data):
            raise damaged(self._path.name, "one of its lists is longer than the data behind it")
        return np.ndarray((count, width), dtype, data, offset, (stride, dtype.itemsize))

    def _slice(self, view: dict[str, Any]) -> memoryview:
        if view["buffer"] not in self._buffers:
            self._buffers[view["buffer"]] = self._read(self._json["buffers"][view["buffer"]])
        start = view.get("byteOffset", 0)
        return self._buffers[view["buffer"]][start : start + view["byteLength"]]

    def _read(self, buffer: dict[str, Any]) -> memoryview:
        name, uri = self._path.name, buffer.get("uri")
        if uri is None:
            data = self._binary
        elif uri.startswith("data:"):
            data = memoryview(data_uri_bytes(uri))
        elif path := find_file(self._path, uri):
            name, data = path.name, memoryview(limits.read_limited(path))
        else:
            raise FileError(
                f"'{name}' keeps its geometry in '{file_name(uri)}', which is missing. "
                "Put that file beside it."
            )
        if len(data) < buffer["byteLength"]:
            raise cut_short(name)
        return data


def _meshopt(view: dict[str, Any]) -> dict[str, Any] | None:
    extensions = view.get("extensions", {})
    return next((extensions[name] for name in MESHOPT if name in extensions), None)


def _normalized(values: NDArray[Any], accessor: dict[str, Any]) -> NDArray[Any]:
    declared = COMPONENT_TYPES[accessor["componentType"]]
    if not accessor.get("normalized") or declared.kind == "f":
        return values
    return np.maximum(values.astype(np.float32) / np.iinfo(declared).max, -1)
