"""The numbers in a glTF file, however they are packed."""

import base64
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from synoptic.errors import FileError
from synoptic.formats.files import cut_short, damaged, read_bytes
from synoptic.formats.gltf.container import COMPONENT_TYPES, WIDTHS
from synoptic.formats.textures import file_name, find_file

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"
_MOST_ELEMENTS = 200_000_000  # a count alone must not be able to fill the memory


def data_uri_bytes(uri: str) -> bytes:
    return base64.b64decode(uri.partition(",")[2] + "==")


class Buffers:
    def __init__(self, document: dict[str, Any], binary: memoryview, path: Path) -> None:
        self._json = document
        self._binary = binary
        self._path = path
        self._buffers: dict[int, memoryview] = {}
        self._unpacked: dict[int, memoryview] = {}

    def accessor(self, index: int) -> NDArray[Any]:
        """One element a row. Normalized integers become floats."""
        accessor = self._json["accessors"][index]
        dtype, width = COMPONENT_TYPES[accessor["componentType"]], WIDTHS[accessor["type"]]
        count = self._plausible(accessor["count"])
        if "bufferView" in accessor:
            values = self._rows(accessor, count, dtype, width)
        else:
            values = np.zeros((count, width), dtype)
        if sparse := accessor.get("sparse"):
            index_type = COMPONENT_TYPES[sparse["indices"]["componentType"]]
            changed = self._rows(sparse["indices"], sparse["count"], index_type, 1)[:, 0]
            values = values.copy()
            values[changed] = self._rows(sparse["values"], sparse["count"], dtype, width)
        return _normalized(values, accessor)

    def draco(self, primitive: dict[str, Any]) -> tuple[dict[str, NDArray[Any]], NDArray[Any]]:
        """The attributes and the faces of a compressed primitive."""
        import DracoPy

        packing = primitive["extensions"][DRACO]
        try:
            decoded = DracoPy.decode(bytes(self.view(packing["bufferView"])))
        except (DracoPy.FileTypeException, RuntimeError) as error:
            raise damaged(self._path.name, "its Draco data cannot be unpacked") from error
        attributes = {}
        for name, unique_id in packing["attributes"].items():
            values = np.asarray(decoded.get_attribute_by_unique_id(unique_id)["data"])
            accessor = self._json["accessors"][primitive["attributes"][name]]
            attributes[name] = _normalized(values, accessor)
        return attributes, np.asarray(decoded.faces)

    def view(self, index: int) -> memoryview:
        view = self._json["bufferViews"][index]
        extensions = view.get("extensions", {})
        packing = next((extensions[name] for name in MESHOPT if name in extensions), None)
        if packing is None:
            return self._slice(view)
        if index not in self._unpacked:
            self._unpacked[index] = self._unpack_meshopt(packing)
        return self._unpacked[index]

    def _unpack_meshopt(self, packing: dict[str, Any]) -> memoryview:
        import meshopt

        data, count = bytes(self._slice(packing)), self._plausible(packing["count"])
        options = packing["byteStride"], packing["mode"], packing.get("filter", "NONE")
        try:
            return memoryview(meshopt.decode_gltf_buffer(data, count, *options).tobytes())
        except (RuntimeError, ValueError) as error:
            raise damaged(self._path.name, "its meshopt data cannot be unpacked") from error

    def _plausible(self, count: int) -> int:
        if not 0 <= count <= _MOST_ELEMENTS:
            raise damaged(self._path.name, f"it claims to hold {count:,} values in one list")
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
            name, data = path.name, memoryview(read_bytes(path))
        else:
            raise FileError(
                f"'{name}' keeps its geometry in '{file_name(uri)}', which is missing. "
                "Put that file beside it."
            )
        if len(data) < buffer["byteLength"]:
            raise cut_short(name)
        return data


def _normalized(values: NDArray[Any], accessor: dict[str, Any]) -> NDArray[Any]:
    declared = COMPONENT_TYPES[accessor["componentType"]]
    if not accessor.get("normalized") or declared.kind == "f":
        return values
    return np.maximum(values.astype(np.float32) / np.iinfo(declared).max, -1)
