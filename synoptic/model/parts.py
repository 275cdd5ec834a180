"""Parts and their joints. All of it is in the object's frame, with every joint at rest."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

import numpy as np

from synoptic.geometry.frames import IDENTITY, Array, Rows, Vec3, rotation, rows, translation, unit
from synoptic.geometry.mesh import Mesh, Placed
from synoptic.model.record import Entity, Id, Record

JointType = Literal["hinge", "slide"]


class Joint(Record, frozen=True):
    """Limits are in radians for a hinge and metres for a slide. Zero is the modelled pose."""

    type: JointType
    point: Vec3
    axis: Vec3
    limits: tuple[float, float]

    def motion(self, value: float) -> Array:
        return _motion(self.type, tuple(self.point), tuple(self.axis), value)

    @property
    def open_value(self) -> float:
        """The limit farthest from rest."""
        return max(reversed(self.limits), key=abs)

    def value_at(self, travel: float) -> float:
        """Travel is how machines speak of any joint: 0 at rest, 1 fully open."""
        return min(max(travel * self.open_value, self.limits[0]), self.limits[1]) + 0.0

    def travel_at(self, value: float) -> float:
        return value / self.open_value if self.open_value else 0.0


@lru_cache(maxsize=256)
def _motion(joint_type: JointType, point: Vec3, axis: Vec3, value: float) -> Array:
    """Cached, since each tick asks for the same poses several times."""
    is_hinge = joint_type == "hinge"
    matrix = rotation(axis, value, point) if is_hinge else translation(unit(axis) * value)
    matrix.flags.writeable = False
    return matrix


class Shape(Record, frozen=True):
    """A mesh in a part. Its transform neither mirrors nor shears: use Shape.placed."""

    mesh: Mesh
    to_object: Rows = IDENTITY
    node: str = ""  # the node of the source file that it came from

    @classmethod
    def placed(cls, mesh: Mesh, to_object: Array, node: str = "") -> "Shape":
        """Bakes what glTF nodes and most engines cannot express into a copy of the mesh."""
        axes = unit(to_object[:3, :3].T)
        if np.linalg.det(axes) > 0 and np.allclose(axes @ axes.T, np.eye(3), atol=1e-6):
            return cls(mesh, rows(to_object), node)
        return cls(mesh.transformed(to_object), IDENTITY, node)


class Part(Entity, frozen=True):
    parent: Id | None = None
    shapes: tuple[Shape, ...] = ()
    joint: Joint | None = None
    pivot: Vec3 | None = None  # the origin of its node in the source file
    hidden: bool = False  # until an effect shows it

    @property
    def triangles(self) -> int:
        return sum(len(shape.mesh.faces) for shape in self.shapes)


def at_rest(shapes: Iterable[Shape]) -> list[Placed]:
    """In the object's frame."""
    return [Placed(shape.mesh, np.array(shape.to_object, float)) for shape in shapes]


def triangles_of(shapes: Iterable[Shape]) -> Array:
    """(n, 3, 3), at rest in the object's frame."""
    return np.concatenate([np.empty((0, 3, 3)), *(each.triangles() for each in at_rest(shapes))])
