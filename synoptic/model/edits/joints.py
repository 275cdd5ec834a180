"""Giving a part a hinge or a slide."""

import math

from synoptic.errors import EditError
from synoptic.geometry.frames import unit, vec3
from synoptic.model.draft import Draft
from synoptic.model.parts import Joint, Part


def set_joint(draft: Draft, part_id: str, joint: Joint | None) -> Part:
    """The joint is stored with an axis of length one. None fixes the part to its parent."""
    part = draft.obj.get(Part, part_id)
    if joint is None:
        return draft.update(part, joint=None)
    what = f"The {joint.type} of '{part.name}'"
    if not all(map(math.isfinite, (*joint.point, *joint.axis, *joint.limits))):
        raise EditError(f"{what} has a value that is not a number. Type it again.")
    if math.hypot(*joint.axis) < 1e-6:
        raise EditError(f"{what} would have an axis of no length. Give the axis a direction.")
    low, high = (round(float(limit), 6) + 0.0 for limit in joint.limits)
    if low > high:
        raise EditError(f"{what} would have its lower limit above its upper one. Swap them.")
    # Scaling an axis that is already of length one could change its last digit, and so the file.
    axis = joint.axis if abs(math.hypot(*joint.axis) - 1) < 1e-5 else unit(joint.axis)
    return draft.update(part, joint=Joint(joint.type, vec3(joint.point), vec3(axis), (low, high)))


def flip_joint(draft: Draft, part_id: str) -> Part:
    """Make the part open the other way, by as much."""
    part = draft.obj.get(Part, part_id)
    if (joint := part.joint) is None:
        raise EditError(f"'{part.name}' has no joint to flip. Add a hinge or a slide first.")
    x, y, z = joint.axis
    return set_joint(draft, part_id, Joint(joint.type, joint.point, (-x, -y, -z), joint.limits))
