"""A rig and a mapping, which together give a skin for any body."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from synoptic.agent.body import Body
from synoptic.agent.character.fitting import Fit
from synoptic.agent.character.mapping import followed_bones, guess_mapping, mapped_joints
from synoptic.agent.character.rig import Rig, deformed, read_rig
from synoptic.agent.skeleton import BONE
from synoptic.agent.skin import Skin, SkinnedMesh
from synoptic.errors import SynopticError
from synoptic.formats.files import PathLike
from synoptic.geometry.frames import scaling


class Character:
    """The mapping goes from the agent's bones to the names of the rig's."""

    def __init__(self, rig: Rig, mapping: Mapping[str, str]) -> None:
        self.rig, self.mapping = rig, dict(mapping)
        joints = mapped_joints(rig, mapping)
        followed = followed_bones(rig, joints)
        try:
            fit = Fit(rig, joints, followed)
        except np.linalg.LinAlgError:
            raise SynopticError(
                f"As mapped, '{rig.path.name}' has no height between its hips and its shoulders. "
                "Check the bones of its arms and legs."
            ) from None
        self._bind_pose = fit.bind_pose
        self._meshes = []
        for each in rig.meshes:
            bones = followed[each.joints]
            weights = np.zeros((len(bones), len(BONE)))
            np.add.at(weights, (np.arange(len(bones))[:, None], bones), each.weights)
            mesh = deformed(each.mesh, fit.warps, bones, each.weights)
            self._meshes.append(SkinnedMesh.weighted(mesh, weights))
        self._skin_at = lru_cache(maxsize=4)(self._scaled)

    @property
    def name(self) -> str:
        return self.rig.path.stem

    def skin(self, body: Body) -> Skin:
        """At the body's height. The character keeps its own build."""
        return self._skin_at(body.height_m)

    def _scaled(self, height_m: float) -> Skin:
        bind_pose = self._bind_pose.copy()
        bind_pose[:, :3, 3] *= height_m
        grow = scaling([height_m] * 3)
        meshes = (SkinnedMesh(m.mesh.transformed(grow), m.bones, m.weights) for m in self._meshes)
        return Skin(tuple(meshes), np.linalg.inv(bind_pose).astype(float))


def load_character(path: PathLike, mapping: Mapping[str, str] | None = None) -> Character:
    """Bones are mapped automatically. `mapping` overrides that, and an empty name unmaps a bone."""
    rig = read_rig(path)
    given = dict(mapping or {})
    guessed = {
        bone: name for bone, name in guess_mapping(rig).items() if name not in given.values()
    }
    return Character(rig, {bone: name for bone, name in (guessed | given).items() if name})
