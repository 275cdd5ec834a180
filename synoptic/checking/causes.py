"""Why a trial failed, in a form that can be grouped and pointed at."""

import re
from dataclasses import replace

import numpy as np

from synoptic.agent.skeleton import BONE, skeleton_for
from synoptic.checking.motion import LIMITS, Reading, measure
from synoptic.checking.trial import Cause
from synoptic.geometry.distances import distances_to_mesh
from synoptic.geometry.frames import Vec3, transform_points, vec3
from synoptic.geometry.mesh import bounds
from synoptic.model import Part, Slot, Surface
from synoptic.model.edits.parts import joined
from synoptic.rehearsal.frame import Frame
from synoptic.rehearsal.rehearsal import Recording
from synoptic.sim.actor import TICK_S
from synoptic.sim.failure import Failure

# By measure, what a designer can mend first: the code, and what happened.
_FAULTS = {
    "object_depth": ("hits-object", "goes {amount} {where}"),
    "palm_distance": ("poor-contact", "is {amount} from its place {where}"),
    "palm_angle": ("poor-contact", "is {amount} off flat {where}"),
    "self_depth": ("hits-itself", "goes {amount} {where}"),
    "floor_depth": ("hits-floor", "goes {amount} {where}"),
    "joint_excess": ("joint-limit", "{where} is {amount} past its range"),
    "foot_slide": ("foot-slide", "slides {amount} while it is planted"),
    "stretch": ("bone-stretch", "changes length by {amount}"),
    "turn_speed": ("too-fast", "turns at {amount}"),
}
_PLAIN_WORDS = {
    r"thumb \w+": "thumb",
    "proximal|intermediate|distal": "finger",
    "lower arm": "forearm",
    "upper leg": "thigh",
    "lower leg": "shin",
    "upper chest": "chest",
    "spine": "waist",
    "hips": "hip",
    "toes": "foot",
}


def agent_point(frame: Frame) -> Vec3:
    return vec3(frame.agents[0].bones[BONE["Hips"], :3, 3])


def cause_of_failure(recording: Recording, failure: Failure) -> Cause:
    failed = (e.tick for e in recording.events if e.kind == "action-failed")
    frame = recording.frames[max(failed, default=-1)]
    cause = Cause(failure.code, failure.sentence, frame.tick, agent_point(frame))
    pose = frame.objects[0]
    entity = next(filter(None, map(pose.obj.by_id.get, failure.ids)), None)
    match entity:
        case None:
            return cause
        case Surface(patches=(_, *_)):
            middle = entity.triangles.mean(axis=(0, 1))
            point = transform_points(pose.part_to_world(entity.part), middle)
        case Slot():
            point = transform_points(pose.part_to_world(entity.part), entity.point)
        case Part(shapes=(_, *_)):
            point = bounds(p for p in pose.placed() if p.part == entity.id).mean(axis=0)
        case _:
            return replace(cause, subject=entity.id)
    return replace(cause, point=vec3(point), subject=entity.id, culprit=entity.name)


def cause_of_motion(recording: Recording, first_tick: int) -> Cause | None:
    """A lead-in is left out, since its own trials measure it."""
    faults = measure(replace(recording, frames=recording.frames[first_tick:])).faults
    name = next((name for name in _FAULTS if name in faults), next(iter(faults), None))
    return _cause_of(recording, name, faults[name]) if name else None


def _cause_of(recording: Recording, name: str, reading: Reading) -> Cause:
    limit, frame = LIMITS[name], recording.frames[round(reading.time_s / TICK_S)]
    code, what = _FAULTS.get(name, (name.replace("_", "-"), "{where} measures {amount}"))
    unit = limit.unit.replace("deg", "°") if "deg" in limit.unit else f" {limit.unit}"
    own = frame.objects[0]
    against = reading.against.replace(f" {own.obj.name}: ", " ", reading.instance == own.id)
    where = against.replace("in ", "into ", 1) if "depth" in name else against
    if (other := reading.against.removeprefix("in ")) in BONE:
        where = f"into its {_spoken(other)}"
    what = what.format(amount=f"{limit.shown(reading):.1f}{unit}", where=where)
    reason = (
        f"The {_spoken(reading.bone)} of a {recording.plan.body.height_m:.2f} m agent {what}; "
        f"the limit is {limit.most:g}{unit}."
    )
    subject = reading.part if reading.instance == own.id else ""
    culprit = against[3:] if reading.instance else ""
    return Cause(code, reason, frame.tick, _point_of(frame, reading), subject, culprit)


def _point_of(frame: Frame, reading: Reading) -> Vec3:
    """Where the bone comes nearest to the part that it meets, or else its middle."""
    bone, shares = BONE[reading.bone], np.linspace(0, 1, 9)[:, None]
    frames = [
        (agent.bones[bone], skeleton_for(agent.body).lengths_m[bone]) for agent in frame.agents
    ]
    points = np.vstack([at[:3, 3] + shares * length_m * at[:3, 1] for at, length_m in frames])
    pose = next((pose for pose in frame.objects if pose.id == reading.instance), None)
    if pose is None or (part := pose.obj.find(Part, reading.part)) is None:
        return vec3(points[len(shares) // 2])
    at_rest = transform_points(np.linalg.inv(pose.part_to_world(part.id)), points)
    return vec3(points[distances_to_mesh(at_rest, joined(part.shapes)).argmin()])


def _spoken(bone: str) -> str:
    """`LeftLowerArm` as `left forearm`."""
    words = "".join(f" {c.lower()}" if c.isupper() else c for c in bone).strip()
    for pattern, plain in _PLAIN_WORDS.items():
        words = re.sub(pattern, plain, words)
    return words
