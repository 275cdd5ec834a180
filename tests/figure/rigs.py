"""The mannequin written as other tools would write a character."""

import re

import numpy as np

from synoptic.agent.mannequin import mannequin
from synoptic.agent.skeleton import BONE_NAMES, PARENTS
from synoptic.formats.gltf.builder import GltfBuilder
from synoptic.formats.gltf.transforms import Z_UP_TO_Y_UP
from synoptic.geometry.frames import rotation, translation
from tests.figure.made_up import BODY, posed

FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")
# Hips, spine x3, neck, head; shoulder, arm x3, leg x4; then the patterns of a limb and a finger.
SCHEMES = {
    "mixamo": (
        "Hips Spine Spine1 Spine2 Neck Head",
        "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
        "mixamorig:{Side}{bone}",
        "mixamorig:{Side}Hand{Finger}{n}",
    ),
    "unreal": (
        "pelvis spine_01 spine_02 spine_03 neck_01 head",
        "clavicle upperarm lowerarm hand thigh calf foot ball",
        "{bone}_{s}",
        "{finger}_0{n}_{s}",
    ),
    "rigify": (
        "DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.003 DEF-spine.004 DEF-spine.006",
        "shoulder upper_arm forearm hand thigh shin foot toe",
        "DEF-{bone}.{S}",
        "DEF-f_{finger}.0{n}.{S}",
    ),
    "vrm": (
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head",
        "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase",
        "J_Bip_{S}_{bone}",
        "J_Bip_{S}_{Finger}{n}",
    ),
    "biped": (
        "Bip01_Pelvis Bip01_Spine Bip01_Spine1 Bip01_Spine2 Bip01_Neck Bip01_Head",
        "Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
        "Bip01 {S} {bone}",
        "Bip01 {S} Finger{number}{n}",
    ),
    "smpl": (
        "pelvis spine1 spine2 spine3 neck head",
        "collar shoulder elbow wrist hip knee ankle foot",
        "{side}_{bone}",
        "{side}_{finger}{n}",
    ),
}
_TRUNK = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head")
_LIMBS = ("Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes")


def names_in(scheme):
    """Bones that the scheme has no name for are left out."""
    if scheme == "godot":
        return {name: name for name in BONE_NAMES}
    if scheme == "nameless":
        named = names_in("unreal")
        return {name: f"Bone.{7 * n % 100:03}" for n, name in enumerate(named)}
    trunk, limbs, limb_form, finger_form = SCHEMES[scheme]
    names = {"Root": "root"} | dict(zip(_TRUNK, trunk.split(), strict=True))
    for side in ("Left", "Right"):
        sides = {"Side": side, "side": side.lower(), "S": side[0], "s": side[0].lower()}
        for ours, theirs in zip(_LIMBS, limbs.split(), strict=True):
            names[side + ours] = limb_form.format(bone=theirs, **sides)
        for number, finger in enumerate(FINGERS):
            word = finger.replace("Little", "Pinky")
            for n, ours in enumerate((b for b in BONE_NAMES if b.startswith(side + finger)), 1):
                words = {"Finger": word, "finger": word.lower(), "number": number, "n": n}
                names[ours] = finger_form.format(**words, **sides)
    return names


def without(names, pattern):
    return {bone: name for bone, name in names.items() if not re.search(pattern, bone)}


def write_rig(path, names, pose=None, reshape=None, saved_pose=None, flat=False):
    """Every joint gets axes of its own. `saved_pose` leaves the nodes away from the bind pose."""
    pose = posed() if pose is None else pose
    to_file = Z_UP_TO_Y_UP @ (np.eye(4) if reshape is None else reshape)
    rng = np.random.default_rng(1)
    builder, nodes, slots, frames, binds = GltfBuilder(), [], [], [], []
    for bone, name in enumerate(BONE_NAMES):
        parent = slots[PARENTS[bone]] if bone else None
        if name not in names:
            slots.append(parent)
            continue
        bound = translation((to_file @ pose[bone])[:3, 3]) @ rotation(rng.normal(size=3), 2)
        frame = bound
        if saved_pose is not None:
            frame = to_file @ saved_pose[bone] @ np.linalg.inv(to_file @ pose[bone]) @ bound
        above = 0 if flat and bone and not any(f in name for f in FINGERS) else parent
        local = frame if above is None else np.linalg.inv(frames[above]) @ frame
        slots.append(len(nodes))
        nodes.append(builder.add_node(names[name], None if above is None else nodes[above], local))
        frames.append(frame)
        binds.append(np.linalg.inv(bound))
    skin = mannequin(BODY)
    primitives = [
        builder.primitive(
            mesh.transformed(to_file),
            {"JOINTS_0": np.array(slots, np.uint8)[each.bones], "WEIGHTS_0": each.weights},
        )
        for each, mesh in zip(skin.meshes, skin.posed(pose), strict=True)
    ]
    entry = {"joints": nodes, "inverseBindMatrices": builder.add_accessor(np.array(binds))}
    mesh = builder.add("meshes", {"primitives": primitives})
    builder.add_node("Body", mesh=mesh, skin=builder.add("skins", entry))
    path.write_bytes(builder.to_glb())
    return path
