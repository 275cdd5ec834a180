"""Bones that can be told by their names, in the schemes of the common tools."""

import re

from synoptic.agent.character.rig import Rig

SIDES = ("Left", "Right")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")

# For each bone, the words for it from the surest to the least sure.
_CENTRAL = {"Hips": "hips pelvis hip", "Neck": "neck", "Head": "head", "Jaw": "jaw jawroot"}
_SIDED = {
    "Eye": "eye faceeye",
    "Hand": "hand wrist",
    "LowerArm": "lowerarm forearm armlower elbow",
    "UpperArm": "upperarm armupper uparm arm shldr shoulder",
    "Shoulder": "clavicle collar shoulder",
    "Foot": "ankle foot",
    "Toes": "toes toebase toe ball foot",
    "LowerLeg": "lowerleg leglower calf shin knee leg",
    "UpperLeg": "upperleg legupper upleg thigh hip leg",
}
_FINGER_WORDS = {"mid": "Middle", "pinky": "Little", "pinkie": "Little"} | {
    finger.lower(): finger for finger in FINGERS
}
_SIDE_WORDS = {"l": "Left", "left": "Left", "r": "Right", "right": "Right"}
_PREFIXES = {"def", "org", "mixamorig", "bip", "j", "b", "c", "cc", "base", "adj", "valve", "biped"}
_FILLERS = _PREFIXES | {"bone", "joint", "jnt", "bind", "bend", "character", "armature", "sk"}


def named_bones(rig: Rig) -> dict[str, int]:
    """Everything but the spine and the fingers, whose numbering differs too much to trust."""
    parsed = [_parse(name) for name in rig.names]
    # Rigs with controls have several joints of one name: the one that moves skin is meant.
    order = sorted(range(len(parsed)), key=lambda joint: rig.influence[joint] == 0)
    found: dict[str, int] = {}
    for side, table in (("", _CENTRAL), *((side, _SIDED) for side in SIDES)):
        for bone, words in table.items():
            matches = [
                joint
                for word in words.split()
                for joint in order
                if parsed[joint] == (side, word) and joint not in found.values()
            ]
            if matches:
                found[side + bone] = matches[0]
    return found


def finger_named(name: str) -> str | None:
    words = _words(name)
    return next((_FINGER_WORDS[word] for word in words if word in _FINGER_WORDS), None)


def _parse(name: str) -> tuple[str, str]:
    """The side, and what is left of the name."""
    words = _words(name)
    side = next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), "")
    return side, "".join(w for w in words if w not in _SIDE_WORDS and w not in _FILLERS)


def _words(name: str) -> list[str]:
    bare = re.split(r"[:|]", name)[-1]
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", bare)]
