"""Which of a rig's joints plays each of the agent's bones."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from synoptic.agent.character import by_shape
from synoptic.agent.character.by_name import SIDES, named_bones
from synoptic.agent.character.by_shape import ARM, LEG
from synoptic.agent.character.rig import Rig
from synoptic.agent.skeleton import BONE, BONE_NAMES
from synoptic.errors import SynopticError

MAPPABLE = BONE_NAMES[1:]
_LIMBS = tuple(side + name for side in SIDES for name in (*ARM, *LEG))
REQUIRED = ("Hips", "Head", *_LIMBS)


def guess_mapping(rig: Rig) -> dict[str, str]:
    """From the agent's bones to the rig's. Bones that cannot be told are left out."""
    found = named_bones(rig)
    if any(name not in found for name in _LIMBS):
        # Half-understood names mislead: in a chain of "arm.1", "arm.2", which is the upper arm?
        shaped = by_shape.limbs(rig)
        found = {name: joint for name, joint in found.items() if joint not in shaped.values()}
        found |= shaped
    found |= by_shape.trunk(rig, found)
    for side in SIDES:
        if f"{side}Hand" in found:
            fingers = by_shape.fingers(rig, found[f"{side}Hand"])
            found |= {side + name: joint for name, joint in fingers.items()}
    unique = {found[name]: name for name in reversed(MAPPABLE) if name in found}
    return {name: rig.names[joint] for joint, name in reversed(unique.items())}


def mapped_joints(rig: Rig, mapping: Mapping[str, str]) -> dict[str, int]:
    """The mapping by joint index, or else a SynopticError that says what is wrong with it."""
    file = rig.path.name
    taken: dict[str, str] = {}
    for bone, name in mapping.items():
        if bone not in MAPPABLE:
            raise SynopticError(f"The agent has no bone '{bone}'. Use names such as LeftUpperArm.")
        if name not in rig.names:
            raise SynopticError(f"'{file}' has no bone '{name}'. Choose another for {bone}.")
        if taken.setdefault(name, bone) != bone:
            raise SynopticError(f"'{name}' is both {taken[name]} and {bone}. Choose one of them.")
    if missing := [bone for bone in REQUIRED if bone not in mapping]:
        listed = ", ".join(missing[:4]) + f" and {len(missing) - 4} more" * (len(missing) > 4)
        raise SynopticError(
            f"No bone of '{file}' is mapped to {listed}. A character needs hips, a head, two arms "
            "and two legs: choose their bones by hand, or give them usual names."
        )
    joints = {bone: rig.names.index(name) for bone, name in mapping.items()}
    pairs = [("Hips", "Head"), *(("Left" + limb[0], "Right" + limb[0]) for limb in (ARM, LEG))]
    pairs += [(s + limb[i], s + limb[i + 1]) for s in SIDES for limb in (ARM, LEG) for i in (0, 1)]
    for one, other in pairs:
        apart = np.linalg.norm(rig.positions[joints[one]] - rig.positions[joints[other]])
        if not apart > 0.005 * np.ptp(rig.vertices, axis=0).max() > 0:
            raise SynopticError(
                f"'{mapping[one]}' ({one}) and '{mapping[other]}' ({other}) are in the same place. "
                "Choose another bone for one of them."
            )
    return joints


def followed_bones(rig: Rig, joints: Mapping[str, int]) -> NDArray[np.int64]:
    """For each of the rig's joints, the agent's bone that it moves with.

    Twist, face and cloth bones go with what they hang on or, on nothing, with the nearest joint.
    """
    bones = {joint: BONE[name] for name, joint in joints.items()}
    mapped = list(bones)
    followed = []
    for joint, position in enumerate(rig.positions):
        nearest = mapped[np.linalg.norm(rig.positions[mapped] - position, axis=1).argmin()]
        followed.append(bones[next((j for j in rig.lineage(joint) if j in bones), nearest)])
    return np.array(followed)
