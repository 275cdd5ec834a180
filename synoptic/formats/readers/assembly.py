"""What URDF and MJCF share: mesh files and solids, gathered into bodies on joints."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from synoptic.errors import FileError
from synoptic.formats import limits
from synoptic.formats.finding import file_name, find_exactly, find_file
from synoptic.formats.readers.scene import SourceNode, SourceScene
from synoptic.geometry.frames import Array, scaling, transform_directions, transform_points, vec3
from synoptic.geometry.mesh import Mesh
from synoptic.model.parts import Joint, JointType
from synoptic.progress import Progress

_PACKAGE = re.compile(r"^(?:package|model)://|^(?:file://)?\$\(find\s+([^)]+)\)")
_FOLDERS_UP = 5
_UNLIMITED = {"hinge": math.pi, "slide": 0.5}
_ROBOT_SUFFIXES = (".urdf", ".xml", ".mjcf")


class Assembly:
    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self.name = path, path.name
        self.nodes: list[SourceNode] = []
        self.warnings: list[str] = []
        self._progress = progress
        self._files: dict[Path, list[Mesh]] = {}
        self._missing: list[str] = []
        self._triangles = 0

    def scene(self) -> SourceScene:
        if self._missing and not any(node.meshes for node in self.nodes):
            raise FileError(
                f"'{self.name}' keeps its geometry in '{self._missing[0]}', which is missing. "
                "Copy the model's whole folder, not just this file."
            )
        return SourceScene(self.path, tuple(self.nodes), "z", 1.0, tuple(self.warnings))

    def add(self, node: SourceNode) -> int:
        limits.check_nodes(len(self.nodes) + 1, self.name)
        self.nodes.append(node)
        return len(self.nodes) - 1

    def placed(self, meshes: Sequence[Mesh], matrix: Array) -> list[Mesh]:
        self._triangles += sum(len(mesh.faces) for mesh in meshes)
        limits.check_triangles(self._triangles, self.name)
        self._progress(self._triangles / (self._triangles + 50_000), "Reading meshes")
        if np.linalg.matrix_rank(matrix[:3, :3]) < 3:
            self.warnings.append("A shape that is scaled to nothing is left out.")
            return []
        return [mesh.transformed(matrix) for mesh in meshes]

    def find(self, reference: str) -> Path | None:
        """A package is looked for above the file. Its folder may well have been renamed."""
        written = _PACKAGE.sub(r"\1", reference.strip().replace("\\", "/"))
        steps = written.split("/")[-16:]
        folders = list(self.path.resolve().parents)[:_FOLDERS_UP]
        if written != reference.strip().replace("\\", "/"):
            roots = os.environ.get("ROS_PACKAGE_PATH", "").split(os.pathsep)
            places = [(folder, written) for folder in (*folders, *map(Path, filter(None, roots)))]
        else:
            places = [(folder, written) for folder in folders[:2]]
        places += [(f, "/".join(steps[n:])) for n in range(1, len(steps) - 1) for f in folders]
        places += [(folders[0], f"{folder}/{steps[-1]}") for folder in (".", "meshes", "assets")]
        found = (find_exactly(folder, relative) for folder, relative in places)
        return next(filter(None, found), None) or find_file(self.path, written)

    def mesh_file(self, reference: str) -> list[Mesh]:
        """In metres if the file states its units, and in its own axes, as robot tools take it."""
        if (path := self.find(reference)) is None:
            self._missing.append(file_name(reference))
            self.warnings.append(
                f"The mesh '{file_name(reference)}' is missing, so it is left out. "
                f"Put it beside '{self.name}' and import again."
            )
            return []
        if path not in self._files:
            self._files[path] = self._read_mesh_file(path)
        return self._files[path]

    def _read_mesh_file(self, path: Path) -> list[Mesh]:
        from synoptic.formats.reading import read_mesh

        if path.suffix.lower() in _ROBOT_SUFFIXES:
            raise FileError(f"'{self.name}' names '{path.name}' as a mesh. Name a mesh file there.")
        if path.suffix.lower() == ".msh":
            return [_legacy_mesh(limits.read_limited(path))]
        share = self._triangles / (self._triangles + 50_000)
        scene = read_mesh(path, lambda _, doing: self._progress(share, doing))
        self.warnings += scene.warnings
        in_metres = scene.placed(scaling(scene.metres_per_unit or 1.0))
        return [each.mesh.transformed(each.to_world) for each in in_metres]

    def joint(
        self,
        label: str,
        kind: JointType,
        frame: Array,
        axis: Array,
        span: Iterable[float] | None,
    ) -> Joint:
        """The axis is in the frame, and passes through its origin."""
        if np.linalg.norm(axis) < 1e-9:
            raise FileError(
                f"In '{self.name}', the axis of '{label}' is zero. Give it a direction."
            )
        if span is None and kind == "slide":
            self.warnings.append(f"'{label}' slides without limit, so it gets 0.5 m each way.")
        low, high = (-_UNLIMITED[kind], _UNLIMITED[kind]) if span is None else sorted(span)
        point = vec3(transform_points(frame, (0, 0, 0)))
        return Joint(
            kind, point, vec3(transform_directions(frame, axis)), (float(low), float(high))
        )

    def hold_still(self, label: str, kind: str) -> None:
        self.warnings.append(
            f"The {kind} joint '{label}' is held still: parts only hinge or slide."
        )


def _legacy_mesh(data: bytes) -> Mesh:
    """MuJoCo's .msh: four counts, then positions, normals, texture coordinates and faces."""
    points, normals, uv, faces = np.frombuffer(data, "<u4", 4).tolist()
    floats = np.frombuffer(data, "<f4", 3 * points + 3 * normals + 2 * uv, 16)
    corners = np.frombuffer(data, "<i4", 3 * faces, 16 + floats.nbytes)
    return Mesh(floats[: 3 * points], corners, uv=floats[-2 * uv :] if uv else None)
