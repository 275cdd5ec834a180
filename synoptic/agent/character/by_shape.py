"""Bones that can be told by where they are and what hangs on them."""

import itertools

import numpy as np

from synoptic.agent.character.by_name import FINGERS, SIDES, finger_named
from synoptic.agent.character.rig import Rig
from synoptic.geometry.frames import UP, Array, unit

ARM, LEG = ("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
_ARM_SHARES = (0.2, 0.53, 0.8)  # of the way from the spine to the fingertips
_LEG_SHARES = (0.53, 0.285, 0.045)  # of the height
_SEGMENTS = ("Proximal", "Intermediate", "Distal")
_THUMB_SEGMENTS = ("Metacarpal", "Proximal", "Distal")


def limbs(rig: Rig) -> dict[str, int]:
    """For an upright figure with its arms out, whose toes show which way it faces."""
    vertices = rig.vertices
    floor, height = vertices[:, 2].min(), np.ptp(vertices[:, 2])
    level = (vertices[:, 2] - floor) / max(height, 1e-12)
    forward = np.eye(3)[np.ptp(vertices[:, :2], axis=0).argmin()]
    soles, above = (vertices[chosen] @ forward for chosen in (level < 0.03, level > 0.08))
    shins = above[level[level > 0.08] < 0.35] if (abs(level - 0.215) < 0.135).any() else soles
    if soles.min() + soles.max() < shins.min() + shins.max():
        forward = -forward
    across = vertices @ np.cross(UP, forward)
    across -= (across.min() + across.max()) / 2

    found = {}
    hands = [int((sign * across).argmax()) for sign in (1, -1)]
    feet = [int(np.where(sign * across > 0, level, np.inf).argmin()) for sign in (1, -1)]
    for tips, names in ((hands, ARM), (feet, LEG)):
        lines = [list(rig.lineage(int(rig.owners[tip])))[::-1] for tip in tips]
        for side, tip, line, other in zip(SIDES, tips, lines, lines[::-1], strict=True):
            chain = [joint for joint in line if joint not in other]
            if len(chain) < 3:
                continue
            points = rig.positions[chain]
            if names is ARM:
                reach = np.linalg.norm(vertices[tip] - points, axis=1)
                whole = reach[0] + abs(
                    across[tip] - (vertices[tip] - points[0]) @ np.cross(UP, forward)
                )
                misses = np.subtract.outer(1 - reach / whole, _ARM_SHARES) ** 2
                misses[:, 2] -= [0.02 * (len(rig.children(joint)) > 2) for joint in chain]
            else:
                misses = np.subtract.outer((points[:, 2] - floor) / height, _LEG_SHARES) ** 2
                misses[:, 2] += 0.001 * np.arange(len(chain))  # the ankle, rather than the toes
            best = min(
                itertools.combinations(range(min(len(chain), 16)), 3),
                key=lambda picks, misses=misses: misses[picks, range(3)].sum(),  # type: ignore[misc]
            )
            found |= {side + name: chain[pick] for name, pick in zip(names, best, strict=True)}
            if names is ARM and best[0] > 0:
                found[f"{side}Shoulder"] = chain[best[0] - 1]
            if names is LEG and (toes := _moving_children(rig, chain[best[2]])):
                found[f"{side}Toes"] = max(toes, key=lambda joint: rig.positions[joint] @ forward)
    return found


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

    found = {name: known[name] for name in ("Hips", "Neck", "Head") if name in known}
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
        heading = unit(rig.positions[[chain[-1] for chain in chains]].mean(axis=0) - wrist)
        thumb = min(
            chains,
            key=lambda chain: (
                (rig.positions[chain[-1]] - wrist) @ heading
                + (rig.positions[chain[-3:][0]] - wrist) @ heading
            ),
        )
        chains.sort(
            key=lambda c: _apart(
                rig.positions[c[-3:][0]], rig.positions[thumb[-1]], heading, c is thumb
            )
        )
        named = dict(zip(FINGERS, chains, strict=False))
    found = {}
    for finger, chain in named.items():
        if len(chain) > 3:  # either a bone in the palm, or a weighted tip
            first, second = np.linalg.norm(rig.positions[chain[:2]] - wrist, axis=1)
            chain = chain[1:] if finger != "Thumb" and first < 0.65 * second else chain
        segments = _THUMB_SEGMENTS if finger == "Thumb" else _SEGMENTS
        found |= {finger + name: joint for name, joint in zip(segments, chain, strict=False)}
    return found


def _apart(knuckle: Array, thumb_tip: Array, heading: Array, is_thumb: bool) -> float:
    return -1.0 if is_thumb else float(np.linalg.norm(np.cross(knuckle - thumb_tip, heading)))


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
