"""Bones that can be told by where they are and what hangs on them."""

import itertools
from collections.abc import Iterator

import numpy as np

from synoptic.agent.character.by_name import FINGERS, SIDES, finger_named
from synoptic.agent.character.rig import Rig
from synoptic.geometry.frames import UP, Array, unit

ARM, LEG = ("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
_ARM_SHARES = (0.2, 0.53, 0.8)  # of the way from the spine to the fingertips
_LEG_SHARES = (0.53, 0.285, 0.045)  # of the height
_LONGEST_LIMB = 20  # joints
_SEGMENTS = ("Proximal", "Intermediate", "Distal")
_THUMB_SEGMENTS = ("Metacarpal", "Proximal", "Distal")


def limbs(rig: Rig) -> dict[str, int]:
    """For an upright figure with its arms out, whose toes show which way it faces."""
    vertices = rig.vertices
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    height = max(high[2] - low[2], 1e-12)
    level = (vertices[:, 2] - low[2]) / height
    forward = np.eye(3)[(high - low)[:2].argmin()]
    soles, shins = (vertices[band] @ forward for band in (level < 0.03, abs(level - 0.2) < 0.12))
    if len(shins) and soles.min() + soles.max() < shins.min() + shins.max():
        forward = -forward
    left = np.cross(UP, forward)
    across = (vertices - (low + high) / 2) @ left

    found: dict[str, int] = {}
    fingertips = [int((sign * across).argmax()) for sign in (1, -1)]
    for side, tip, chain in _branches(rig, fingertips):
        points = rig.positions[chain]
        to_tip = np.linalg.norm(vertices[tip] - points, axis=1)
        whole = max(to_tip[0] + abs((points[0] - (low + high) / 2) @ left), 1e-12)
        misses = np.subtract.outer(1 - to_tip / whole, _ARM_SHARES) ** 2
        misses[:, 2] -= [0.02 * (len(rig.children(joint)) > 2) for joint in chain]  # it has fingers
        picks = _best_three(misses)
        found |= {side + name: chain[pick] for name, pick in zip(ARM, picks, strict=True)}
        if picks[0]:
            found[f"{side}Shoulder"] = chain[picks[0] - 1]
    lowest = [int(np.where(sign * across > 0, level, np.inf).argmin()) for sign in (1, -1)]
    for side, _, chain in _branches(rig, lowest):
        misses = np.subtract.outer((rig.positions[chain, 2] - low[2]) / height, _LEG_SHARES) ** 2
        misses[:, 2] += 0.001 * np.arange(len(chain))  # the ankle, rather than the toes
        picks = _best_three(misses)
        found |= {side + name: chain[pick] for name, pick in zip(LEG, picks, strict=True)}
        if toes := _moving_children(rig, chain[picks[2]]):
            found[f"{side}Toes"] = toes[(rig.positions[toes] @ forward).argmax()]
    return found


def _branches(rig: Rig, tips: list[int]) -> Iterator[tuple[str, int, list[int]]]:
    """For a left and a right vertex, the joints that lead to each from where their ways part."""
    lines = [list(rig.lineage(int(rig.owners[tip])))[::-1] for tip in tips]
    for side, tip, line, other in zip(SIDES, tips, lines, lines[::-1], strict=True):
        if len(chain := [joint for joint in line if joint not in other]) >= 3:
            yield side, tip, chain[:_LONGEST_LIMB]


def _best_three(misses: Array) -> tuple[int, ...]:
    """One row for each of the three columns, in order."""
    choices = itertools.combinations(range(len(misses)), 3)
    return min(choices, key=lambda rows: misses[rows, range(3)].sum())


def trunk(rig: Rig, known: dict[str, int]) -> dict[str, int]:
    """The joints on the line from between the hips to between the shoulders, and on above."""
    ends = [[known.get(side + name) for side in SIDES] for name in ("UpperLeg", "UpperArm")]
    if any(None in pair for pair in ends):
        return {}
    hips, shoulders = (rig.positions[np.array(pair)] for pair in ends)
    low, rise = hips.mean(axis=0), shoulders.mean(axis=0) - hips.mean(axis=0)
    length = max(float(np.linalg.norm(rise)), 1e-12)
    offsets = (rig.positions - low) / length
    level = offsets @ unit(rise)
    off_line = np.linalg.norm(offsets - level[:, None] * unit(rise), axis=1)
    central = (np.abs(offsets @ unit(hips[0] - hips[1])) < 0.03) & (off_line < 0.3)
    sided = {joint for name, joint in known.items() if name.startswith(SIDES)}
    line = [j for j in np.argsort(level, kind="stable").tolist() if central[j] and j not in sided]
    moving = [joint for joint in line if rig.influence[joint] > 0]

    found: dict[str, int] = {
        name: known[name] for name in ("Hips", "Neck", "Head") if name in known
    }
    if low_ones := [joint for joint in moving if abs(level[joint]) < 0.35]:
        found.setdefault("Hips", min(low_ones))
    crown = float(((rig.vertices - low) @ unit(rise)).max()) / length
    if high_ones := [joint for joint in moving if 1.02 < level[joint] < 1 + 0.7 * (crown - 1)]:
        found.setdefault("Head", max(high_ones, key=lambda joint: rig.influence[joint]))
    if "Hips" not in found or "Head" not in found:
        return found
    between = [j for j in moving if level[found["Hips"]] <= level[j] < level[found["Head"]]]
    between = [joint for joint in between if joint not in (found["Hips"], found["Head"])]
    between = [joint for joint in between if joint in rig.lineage(found["Head"])] or between
    if necks := [joint for joint in between if level[joint] > 0.95]:
        found.setdefault("Neck", necks[0])
    spine = between[: between.index(found["Neck"])] if found.get("Neck") in between else between
    if len(spine) > 3:
        spine = [spine[0], spine[len(spine) // 2], spine[-1]]
    return found | dict(zip(("Spine", "Chest", "UpperChest"), spine, strict=False))


def fingers(rig: Rig, hand: int) -> dict[str, int]:
    """Named without their side. Names are believed; the rest are counted off from the thumb."""
    wrist = rig.positions[hand]
    chains = [chain for chain in _chains(rig, hand) if len(chain) > 1 or _name_of(rig, chain)]
    named = {name: chain for chain in chains[::-1] if (name := _name_of(rig, chain))}
    if not named and len(chains) > 1:
        knuckles = rig.positions[[chain[-3:][0] for chain in chains]] - wrist
        tips = rig.positions[[chain[-1] for chain in chains]] - wrist
        heading = unit(tips.mean(axis=0))
        thumb = ((knuckles + tips) @ heading).argmin()
        from_thumb = np.linalg.norm(np.cross(knuckles - tips[thumb], heading), axis=1)
        from_thumb[thumb] = -1
        named = dict(zip(FINGERS, (chains[i] for i in from_thumb.argsort()), strict=False))
    found: dict[str, int] = {}
    for finger, chain in named.items():
        if len(chain) > 3:  # either a bone in the palm, or a weighted tip
            first, second = np.linalg.norm(rig.positions[chain[:2]] - wrist, axis=1)
            chain = chain[1:] if finger != "Thumb" and first < 0.65 * second else chain
        segments = _THUMB_SEGMENTS if finger == "Thumb" else _SEGMENTS
        found |= {finger + name: joint for name, joint in zip(segments, chain, strict=False)}
    return found


def _name_of(rig: Rig, chain: list[int]) -> str | None:
    return finger_named(rig.names[chain[-1]])


def _chains(rig: Rig, joint: int) -> list[list[int]]:
    """The unbranched runs of joints that end the tree under this one and move skin."""
    chains = []
    for child in _moving_children(rig, joint):
        chain = [child]
        while len(onward := _moving_children(rig, chain[-1])) == 1:
            chain += onward
        if onward:
            chains += _chains(rig, chain[-1])
        else:
            chains.append([link for link in chain if rig.influence[link] > 0])
    return chains


def _moving_children(rig: Rig, joint: int) -> list[int]:
    return [child for child in rig.children(joint) if rig.influence[rig.family(child)].any()]
