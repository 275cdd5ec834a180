"""A rehearsal or a scene as a plain glTF animation, for any engine or modelling program."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from synoptic.agent.skeleton import BONE_NAMES, PARENTS, skeleton_for
from synoptic.agent.skin import Skin
from synoptic.errors import SynopticError
from synoptic.formats.files import PathLike, require_writable, write_atomically
from synoptic.formats.gltf.builder import GltfBuilder
from synoptic.formats.gltf.object_nodes import add_object, part_matrix
from synoptic.formats.gltf.transforms import Z_UP_TO_Y_UP, decompose, in_gltf_axes
from synoptic.geometry.frames import Array
from synoptic.progress import Progress, silent
from synoptic.rehearsal.frame import AgentPose, Contact, Footage, Frame, ObjectPose
from synoptic.rehearsal.looks import Looks, skin_for

LIMB_BONE_NAMES = {
    "left_hand": "LeftHand",
    "right_hand": "RightHand",
    "left_foot": "LeftFoot",
    "right_foot": "RightFoot",
    "backside": "Hips",
}


def bake(
    recording: Footage, path: PathLike, skin: Looks = None, progress: Progress = silent
) -> None:
    """Write a GLB with one animation, keyed at every frame. With no skin, the mannequin is used."""
    require_writable(path)
    frames = recording.frames
    if not frames:
        raise SynopticError("There is nothing to bake: the recording has no frames.")
    builder = GltfBuilder()
    times_s = np.array([frame.time_s - frames[0].time_s for frame in frames])
    animation = _Animation(builder, times_s)
    tracks = _tracks(frames)
    # The object being tried keeps its part ids. No part id has a slash, so none can clash.
    prefixes = {
        key: f"{key}/" if index or poses[0].entity else ""
        for index, (key, poses) in enumerate(tracks.items())
    }
    for index, (key, poses) in enumerate(tracks.items()):
        progress(0.5 * index / len(tracks), f"Baking {poses[0].obj.name}")
        _add_object(builder, animation, poses, prefixes[key])
    for index, agent in enumerate(frames[0].agents):
        progress(0.5 + 0.4 * index / len(frames[0].agents), f"Baking {agent.name or 'the agent'}")
        track = [frame.agents[index] for frame in frames]
        _add_agent(builder, animation, track, skin_for(skin, agent.body))
    events = (event for frame in frames for event in frame.events)
    started = dict.fromkeys(event.name for event in events if event.kind == "action-started")
    extras = {"contacts": _spans((_contacts(frame, prefixes) for frame in frames), times_s)}
    # Plain glTF can animate neither of these.
    if lights := _spans((_lights(frame, prefixes) for frame in frames), times_s):
        extras["lights"] = lights
    if speech := _spans(map(_speech, frames), times_s):
        extras["speech"] = speech
    if animation.entry["channels"]:
        name = ", ".join(started) or "Rehearsal"
        builder.add("animations", {"name": name, **animation.entry, "extras": extras})
    progress(0.9, "Writing the file")
    write_atomically(path, builder.to_glb())


class _Animation:
    def __init__(self, builder: GltfBuilder, times_s: Array) -> None:
        self._builder = builder
        self._times = builder.add_accessor(times_s, bounded=True)
        self.entry: dict[str, list[Any]] = {"channels": [], "samplers": []}

    def key(self, node: int, path: str, values: Array, interpolation: str = "LINEAR") -> None:
        samplers = self.entry["samplers"]
        target = {"node": node, "path": path}
        self.entry["channels"].append({"sampler": len(samplers), "target": target})
        output = self._builder.add_accessor(values)
        samplers.append({"input": self._times, "output": output, "interpolation": interpolation})

    def move(self, node: int, matrices: Array, *, travels: bool = True) -> None:
        translations, turns, _ = decompose(matrices)
        # q and -q are one turn, but readers that blend them naively would spin the long way round.
        flips = np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1)
        turns[1:] *= np.cumprod(flips)[:, None]
        self.key(node, "rotation", turns)
        if travels:
            self.key(node, "translation", translations)


def _tracks(frames: Sequence[Frame]) -> dict[str, list[ObjectPose]]:
    """A pose a frame for each object. Before it is made and after it is destroyed, it is hidden."""
    found: dict[str, dict[int, ObjectPose]] = {}
    for index, frame in enumerate(frames):
        for pose in frame.objects:
            found.setdefault(pose.id, {})[index] = pose
    tracks = {}
    for key, poses in found.items():
        first = min(poses)
        before, after = (
            replace(pose, hidden=frozenset(part.id for part in pose.obj.parts))
            for pose in (poses[first], poses[max(poses)])
        )
        if before.obj.parts or not before.entity:
            tracks[key] = [poses.get(i, before if i < first else after) for i in range(len(frames))]
    return tracks


def _add_object(
    builder: GltfBuilder, animation: _Animation, poses: Sequence[ObjectPose], prefix: str
) -> None:
    obj = poses[0].obj
    placements = in_gltf_axes([pose.to_world for pose in poses])
    nodes = add_object(builder, obj, None, placements[0], prefix)
    if poses[0].kind != "object":
        return
    animation.move(nodes.root, placements)
    for part in obj.parts:
        node = nodes.parts[part.id]
        values, index = np.unique([pose.joints.get(part.id, 0.0) for pose in poses], False, True)
        animation.move(node, np.array([part_matrix(obj, part, v) for v in values])[index])
        hidden = np.array([part.id in pose.hidden for pose in poses])
        if not hidden.any():
            continue
        # A node takes its children with it. While one of those shows, only the part's meshes go.
        family = {other.id for other in obj.subtree(part.id)}
        all_hidden = np.array([family <= pose.hidden for pose in poses])
        scaled = {node: all_hidden}
        if (hidden != all_hidden).any():
            entries = builder.json["nodes"]
            scaled |= {c: hidden for c in entries[node]["children"] if "mesh" in entries[c]}
        for target, gone in scaled.items():
            size = builder.json["nodes"][target].get("scale", (1.0, 1.0, 1.0))
            animation.key(target, "scale", np.outer(~gone, size), "STEP")


def _add_agent(
    builder: GltfBuilder, animation: _Animation, poses: Sequence[AgentPose], skin: Skin
) -> None:
    """Bones keep their own axes, which are Godot's. Only the world that they are in is turned."""
    skeleton = skeleton_for(poses[0].body)
    local = Z_UP_TO_Y_UP @ np.array([pose.bones for pose in poses])
    local[:, 1:] = np.linalg.inv(local[:, PARENTS[1:]]) @ local[:, 1:]
    label = poses[0].name or "Agent"
    armature = builder.add_node(label)
    joints: list[int] = []
    for bone, (name, parent) in enumerate(zip(BONE_NAMES, PARENTS, strict=True)):
        rest = skeleton.rest_local[bone] if bone else Z_UP_TO_Y_UP @ skeleton.rest[0]
        joints.append(builder.add_node(name, joints[parent] if bone else armature, rest))
        strays = np.abs(local[:, bone, :3, 3] - rest[:3, 3]).max() > 1e-7
        animation.move(joints[-1], local[:, bone], travels=strays or name in ("Root", "Hips"))
    binds = builder.add_accessor(skin.world_to_rest_bone @ Z_UP_TO_Y_UP.T)
    entry = {"name": label, "joints": joints, "skeleton": joints[0], "inverseBindMatrices": binds}
    primitives = [
        builder.primitive(
            each.mesh.transformed(Z_UP_TO_Y_UP), {"JOINTS_0": each.bones, "WEIGHTS_0": each.weights}
        )
        for each in skin.meshes
    ]
    mesh = builder.add("meshes", {"name": f"{label} Mesh", "primitives": primitives})
    builder.add_node(f"{label} Mesh", mesh=mesh, skin=builder.add("skins", entry))


Fact = tuple[tuple[str, Hashable], ...]


def _spans(facts: Iterable[Iterable[Fact]], times_s: Array) -> list[dict[str, Any]]:
    """From what holds in each frame, each stretch of time for which something held."""
    held: dict[Fact, list[int]] = {}
    for index, now in enumerate(facts):
        for fact in dict.fromkeys(now):
            held.setdefault(fact, []).append(index)
    spans: list[dict[str, Any]] = []
    for fact, indices in held.items():
        for span in np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1):
            start_s, end_s = times_s[span[[0, -1]]].tolist()
            spans.append({**dict(fact), "start": start_s, "end": end_s})
    return sorted(spans, key=lambda span: span["start"])


def _contacts(frame: Frame, prefixes: dict[str, str]) -> Iterator[Fact]:
    for agent in frame.agents:
        who = (("agent", agent.name),) if agent.entity else ()
        for contact in agent.contacts:
            if part := _touched_part(frame, contact):
                limb = LIMB_BONE_NAMES[contact.limb]
                yield *who, ("limb", limb), ("part", prefixes[contact.instance] + part)


def _lights(frame: Frame, prefixes: dict[str, str]) -> Iterator[Fact]:
    for pose in frame.objects:
        for part, color in pose.lit.items():
            yield ("part", prefixes[pose.id] + part), ("color", color)


def _speech(frame: Frame) -> list[Fact]:
    return [(("agent", a.name), ("text", a.speech)) for a in frame.agents if a.speech]


def _touched_part(frame: Frame, contact: Contact) -> str | None:
    """A surface that rides on no part is taken to be on the first that stays with the object."""
    obj = next((pose.obj for pose in frame.objects if pose.id == contact.instance), None)
    if obj is None:
        return None
    return contact.part or next((p.id for p in obj.parts if not obj.mover(p.id)), None)
