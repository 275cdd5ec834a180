"""The geoms of an MJCF model as meshes, and which of them are there to be seen."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PureWindowsPath
from xml.etree.ElementTree import Element

import numpy as np

from synoptic.formats.readers import solids
from synoptic.formats.readers.assembly import Assembly
from synoptic.formats.readers.materials import diffuse_material
from synoptic.formats.readers.mjcf_model import Model, quaternion_turn, turn_z_to
from synoptic.formats.readers.xml_text import bad_attribute, numbers, some_numbers
from synoptic.formats.textures import Textures
from synoptic.geometry.frames import Array, scaling, translation
from synoptic.geometry.mesh import Material, Mesh

Geom = tuple[Element, Array]  # with its defaults, and from the frame that it is in to its body's

_GREY = (0.5, 0.5, 0.5, 1.0)
_LAST_SHOWN_GROUP = 2
_SIZES = {"sphere": 1, "capsule": 2, "cylinder": 2, "ellipsoid": 3, "box": 3}
_OVERHANG = 0.15  # of a body's size, by which its collision shapes may exceed its looks


class Geoms:
    def __init__(self, model: Model, assembly: Assembly) -> None:
        self._model, self._assembly, self._name = model, assembly, model.name
        self._textures = Textures(assembly.path, assembly.warnings)
        self._assets = {
            (each.tag, each.get("name") or PureWindowsPath(each.get("file", "")).stem): each
            for each in model.root.iterfind("asset/*")
        }

    def is_shown(self, geom: Element) -> bool:
        """As MuJoCo first shows a model. A plane is the floor, and no part of the object."""
        is_shown = numbers(geom, "group", [0], self._name)[0] <= _LAST_SHOWN_GROUP
        return bool(is_shown and geom.get("type") != "plane" and self._rgba(geom)[3] > 0)

    def meshes(self, geoms: Sequence[Geom]) -> tuple[Mesh, ...]:
        """Those of one body. Many models leave their collision shapes in group 0, under looks."""
        built = [(geom, mesh) for geom, frame in geoms for mesh in self._meshes(geom, frame)]
        looks = [mesh.vertices for geom, mesh in built if _is_only_for_looks(geom)]
        if not sum(map(len, looks)):
            return tuple(mesh for _, mesh in built)
        points = np.vstack(looks)
        slack = _OVERHANG * np.ptp(points, axis=0).max()
        low, high = points.min(axis=0) - slack, points.max(axis=0) + slack
        return tuple(
            mesh
            for geom, mesh in built
            if geom.get("group", "0") != "0"
            or not _collides(geom)
            or not ((low <= mesh.vertices) & (mesh.vertices <= high)).all()
        )

    def _meshes(self, geom: Element, frame: Array) -> list[Mesh]:
        kind = geom.get("type", "sphere")
        if "mesh" in geom.attrib:
            meshes, to_geom = self._mesh_asset(geom)
            to_frame = self._model.frame(geom) @ to_geom
        elif kind in _SIZES:
            mesh, to_frame = self._solid(geom, kind)
            meshes = [mesh]
        elif kind in ("plane", "hfield", "sdf"):
            self._assembly.warnings.append(f"Geoms of the type '{kind}' are left out.")
            return []
        else:
            advice = f"Name a mesh, or use one of {', '.join(_SIZES)}"
            raise bad_attribute(geom, "type", self._name, advice)
        meshes = self._assembly.placed(meshes, frame @ to_frame)
        if "mesh" in geom.attrib and not {"rgba", "material"} & geom.attrib.keys():
            return meshes
        material = self._material(geom)
        return [solids.painted(mesh, material) for mesh in meshes]

    def _solid(self, geom: Element, kind: str) -> tuple[Mesh, Array]:
        size, frame = some_numbers(geom, "size", self._name), self._model.frame(geom)
        if "fromto" in geom.attrib and len(size):
            start, end = numbers(geom, "fromto", [0] * 6, self._name).reshape(2, 3)
            frame = translation((start + end) / 2) @ turn_z_to(start - end)
            size = np.array([size[0]] * (_SIZES[kind] - 1) + [np.linalg.norm(end - start) / 2])
        if len(size) < _SIZES[kind] or (size[: _SIZES[kind]] <= 0).any():
            advice = f"A {kind} needs {_SIZES[kind]} there, above zero"
            raise bad_attribute(geom, "size", self._name, advice)
        if kind == "box":
            return solids.box(size[:3]), frame
        if kind in ("sphere", "ellipsoid"):
            return solids.capsule(1, 0), frame @ scaling(size[: _SIZES[kind]])
        return (solids.capsule if kind == "capsule" else solids.cylinder)(size[0], size[1]), frame

    def _mesh_asset(self, geom: Element) -> tuple[list[Mesh], Array]:
        if (found := self._assets.get(("mesh", geom.attrib["mesh"]))) is None:
            raise bad_attribute(geom, "mesh", self._name, "Name a <mesh> of its assets there")
        asset = self._model.with_defaults(found)
        to_geom = (
            scaling(numbers(asset, "scale", (1, 1, 1), self._name))
            @ quaternion_turn(numbers(asset, "refquat", (1, 0, 0, 0), self._name)).T
            @ translation(-numbers(asset, "refpos", (0, 0, 0), self._name))
        )
        if "file" in asset.attrib:
            return self._assembly.mesh_file(self._reference(asset, "file", "meshdir")), to_geom
        if "vertex" not in asset.attrib:
            self._assembly.warnings.append(f"The generated mesh '{geom.get('mesh')}' is left out.")
            return [], to_geom
        vertices = some_numbers(asset, "vertex", self._name).reshape(-1, 3)
        faces = some_numbers(asset, "face", self._name)
        if len(faces) and not 0 <= faces.min() <= faces.max() < len(vertices):
            raise bad_attribute(asset, "face", self._name, "Use only vertices that it has")
        return [Mesh(vertices, faces if len(faces) else self._hull(asset, vertices))], to_geom

    def _hull(self, asset: Element, vertices: Array) -> Array:
        from scipy.spatial import ConvexHull, QhullError

        try:
            hull = ConvexHull(vertices)
        except QhullError as error:
            advice = "Give its faces, or four points that are not in one plane"
            raise bad_attribute(asset, "vertex", self._name, advice) from error
        a, b, c = vertices[hull.simplices.T]
        is_outward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) > 0
        return np.where(is_outward[:, None], hull.simplices, hull.simplices[:, ::-1])

    def _reference(self, asset: Element, key: str, folder_setting: str) -> str:
        reference = self._model.asset_path(asset.attrib[key], folder_setting)
        is_beside = "beside" in asset.attrib and not self._assembly.find(reference)
        return asset.attrib["beside"] if is_beside else reference

    def _rgba(self, geom: Element) -> Array:
        """The geom's own colour wins over its material's."""
        rgba = numbers(geom, "rgba", _GREY, self._name)
        material = self._assets.get(("material", geom.get("material", "")))
        if material is None or tuple(rgba) != _GREY:
            return rgba
        return numbers(self._model.with_defaults(material), "rgba", (1, 1, 1, 1), self._name)

    def _material(self, geom: Element) -> Material:
        label, rgba, image = geom.get("material", ""), self._rgba(geom).clip(0, 1), None
        if (found := self._assets.get(("material", label))) is not None:
            layer = found.find("layer[@role='rgb']")
            source = self._model.with_defaults(found) if layer is None else layer
            texture = self._assets.get(("texture", source.get("texture", "")))
            if texture is not None and "file" in texture.attrib:
                reference = self._reference(texture, "file", "texturedir")
                image = self._textures.from_path(self._assembly.find(reference), reference)
            elif texture is not None:
                rgba[:3] *= numbers(texture, "rgb1", (0.8, 0.8, 0.8), self._name)
        return replace(diffuse_material(label, rgba[:3].tolist(), float(rgba[3])), texture=image)


def _collides(geom: Element) -> bool:
    return any(geom.get(key, "1").strip() != "0" for key in ("contype", "conaffinity"))


def _is_only_for_looks(geom: Element) -> bool:
    return geom.get("group", "0") != "0" and not _collides(geom)
