"""A skinned glTF as it was modelled, before its bones mean anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from synoptic.errors import FileError
from synoptic.formats.files import PathLike, damaged, parsing
from synoptic.formats.gltf.file import GltfFile, Primitive
from synoptic.formats.gltf.transforms import node_matrix
from synoptic.geometry.frames import Y_UP_TO_Z_UP, Array, unit
from synoptic.geometry.mesh import Mesh

SUFFIXES = (".glb", ".gltf", ".vrm")


@dataclass(frozen=True, eq=False)
class RiggedMesh:
    mesh: Mesh
    joints: NDArray[np.int64]  # (vertices, any number)
    weights: Array


@dataclass(frozen=True, eq=False)
class Rig:
    """In its bind pose, with Z up, at the file's own size. Parents come before their children."""

    path: Path
    names: tuple[str, ...]  # of the joints, all different
    parents: tuple[int, ...]
    positions: Array
    meshes: tuple[RiggedMesh, ...]
    warnings: tuple[str, ...] = ()

    @cached_property
    def vertices(self) -> Array:
        return np.vstack([each.mesh.vertices for each in self.meshes]).astype(float)

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """The joint that each vertex follows most."""
        strongest = ((m.joints, m.weights.argmax(axis=1)[:, None]) for m in self.meshes)
        return np.concatenate([np.take_along_axis(*pair, axis=1)[:, 0] for pair in strongest])

    @cached_property
    def influence(self) -> Array:
        """For each joint, the sum of its weights: zero for controls and end markers."""
        count = len(self.names)
        sums = [np.bincount(m.joints.ravel(), m.weights.ravel(), count) for m in self.meshes]
        return np.sum(sums, axis=0)

    def lineage(self, joint: int) -> Iterator[int]:
        """The joint, then its parent, and so on up."""
        while joint >= 0:
            yield joint
            joint = self.parents[joint]

    def children(self, joint: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == joint]

    def family(self, joint: int) -> list[int]:
        """The joint and all under it."""
        found = [joint]
        for member in found:
            found += self.children(member)
        return found


def read_rig(path: PathLike) -> Rig:
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(
            f"'{path.name}' is not a glTF file. Export the character as a GLB, with its skeleton."
        )
    file = GltfFile.read(path)
    with parsing(path.name):
        return _Reader(file).rig()


def deformed(mesh: Mesh, matrices: Array, joints: NDArray[np.int64], weights: Array) -> Mesh:
    """Skinned by matrices that may stretch or mirror."""
    blended = np.zeros((len(weights), 3, 4))
    for column, shares in zip(joints.T, weights.T, strict=True):
        blended += shares[:, None, None] * matrices[column, :3]
    x, y, z, offset = blended.transpose(2, 0, 1)
    cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=-1)
    sign = -1 if (cofactors[..., 0] * x).sum() < 0 else 1
    normals = mesh.normals
    return Mesh(
        np.einsum("vij,vj->vi", blended[..., :3], mesh.vertices) + offset,
        mesh.faces[:, ::sign],
        normals=None
        if normals is None
        else sign * unit(np.einsum("vij,vj->vi", cofactors, normals)),
        uv=mesh.uv,
        colors=mesh.colors,
        material=mesh.material,
    )


class _Reader:
    def __init__(self, file: GltfFile) -> None:
        self._file, self._name = file, file.path.name
        self._scene, self._nodes = file.scene_nodes(), file.json.get("nodes", [])
        self._shown = {
            node: [p for p in file.primitives(self._nodes[node]["mesh"]) if len(p.mesh.faces)]
            for node in self._scene
            if "mesh" in self._nodes[node]
        }
        self._skinned = [
            node
            for node, primitives in self._shown.items()
            if "skin" in self._nodes[node] and any("JOINTS_0" in p.attributes for p in primitives)
        ]
        if not self._skinned:
            raise FileError(
                f"'{self._name}' has no skinned mesh, so it cannot move like a person. "
                "Bind the mesh to a skeleton, and export it again with skinning turned on."
            )
        used = {joint for node in self._skinned for joint in self._skin(node)[0]}
        if not used <= self._scene.keys():
            raise damaged(self._name, "its skin uses a bone that is not in its scene")
        self._joint_of = {n: i for i, n in enumerate(n for n in self._scene if n in used)}

    def rig(self) -> Rig:
        to_world = self._bind_pose()
        meshes, warnings = [], list(self._file.warnings)
        for node, primitives in self._shown.items():
            carrier = self._nearest_joint(node)
            for primitive in primitives:
                if node in self._skinned and "JOINTS_0" in primitive.attributes:
                    joint_nodes, binds = self._skin(node)
                    matrices = np.array([to_world[joint] for joint in joint_nodes]) @ binds
                    slots, weights = self._weights(primitive)
                    joints = np.array([self._joint_of[joint] for joint in joint_nodes])[slots]
                elif carrier >= 0:  # a hat or a pair of glasses
                    matrices, weights = (
                        to_world[node][None],
                        np.ones((len(primitive.mesh.vertices), 1)),
                    )
                    slots = np.zeros(weights.shape, int)
                    joints = slots + carrier
                else:
                    label = self._nodes[node].get("name") or f"Node {node}"
                    warnings.append(f"'{label}' is on no bone, so it is left out.")
                    continue
                meshes.append(
                    RiggedMesh(deformed(primitive.mesh, matrices, slots, weights), joints, weights)
                )
        positions = np.array([to_world[node][:3, 3] for node in self._joint_of])
        if not all(np.isfinite(v).all() for v in (positions, *(m.mesh.vertices for m in meshes))):
            raise damaged(self._name, "some of its positions are not numbers")
        parents = tuple(self._nearest_joint(self._scene[node][0]) for node in self._joint_of)
        names = _distinct([str(self._nodes[n].get("name") or f"Bone {n}") for n in self._joint_of])
        notes = tuple(dict.fromkeys(warnings))
        return Rig(self._file.path, names, parents, positions, tuple(meshes), notes)

    def _bind_pose(self) -> dict[int, Array]:
        """Nodes are often saved at some frame of a clip. The largest skin knows where they were."""
        main = max(self._skinned, key=lambda n: sum(len(p.mesh.faces) for p in self._shown[n]))
        joint_nodes, binds = self._skin(main)
        bound: dict[int, Array] = {}
        for primitive in self._shown[main]:
            if "JOINTS_0" in primitive.attributes:
                slots, weights = self._weights(primitive)
                bound |= {joint_nodes[slot]: binds[slot] for slot in np.unique(slots[weights > 0])}
        first = next(node for node in self._scene if node in bound)
        mesh_to_world = Y_UP_TO_Z_UP @ self._scene[first][1] @ bound[first]
        to_world: dict[int, Array] = {}
        for node, (parent, _) in self._scene.items():
            if node in bound:
                to_world[node] = mesh_to_world @ np.linalg.inv(bound[node])
            else:
                above = Y_UP_TO_Z_UP if parent is None else to_world[parent]
                to_world[node] = above @ node_matrix(self._nodes[node])
        return to_world

    def _skin(self, node: int) -> tuple[list[int], Array]:
        skin = self._file.json["skins"][self._nodes[node]["skin"]]
        joints = list(skin["joints"])
        if "inverseBindMatrices" not in skin:
            return joints, np.tile(np.eye(4), (len(joints), 1, 1))
        return joints, self._file.accessor(skin["inverseBindMatrices"])[: len(joints)].astype(float)

    def _weights(self, primitive: Primitive) -> tuple[NDArray[np.int64], Array]:
        attributes = primitive.attributes
        sets = [name.removeprefix("JOINTS_") for name in attributes if name.startswith("JOINTS_")]
        slots = np.hstack([attributes[f"JOINTS_{n}"] for n in sets]).astype(np.int64)
        weights = np.hstack([attributes[f"WEIGHTS_{n}"] for n in sets]).astype(float).clip(0)
        weights[weights.sum(axis=1) == 0, 0] = 1
        return np.where(weights > 0, slots, 0), weights / weights.sum(axis=1, keepdims=True)

    def _nearest_joint(self, node: int | None) -> int:
        while node is not None and node not in self._joint_of:
            node = self._scene[node][0]
        return -1 if node is None else self._joint_of[node]


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    taken: dict[str, None] = {}
    for name in names:
        choices = (name if n == 1 else f"{name} ({n})" for n in range(1, len(names) + 2))
        taken[next(choice for choice in choices if choice not in taken)] = None
    return tuple(taken)
