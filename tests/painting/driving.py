"""A designer's hand on a tool, with no window."""

import numpy as np

from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry.primitives import box
from synoptic.model import Joint, Part, Shape, SynopticObject
from tests.painting.shapes import view_from

HINGE = Joint("hinge", (-0.5, 0.0, 0.0), (0.0, 0.0, -1.0), (0.0, 1.6))


def part(name, *meshes, **fields):
    return Part(name.lower(), name, shapes=tuple(map(Shape, meshes)), **fields)


def cupboard():
    """1 m wide and high. Its door's face is at y = 0, with a loose bar 3 cm before it."""
    body = part("Body", box((-0.6, 0.05, 0), (0.6, 0.65, 1)))
    leaf, bar = box((-0.5, 0, 0.1), (0.5, 0.04, 0.9)), box((0.35, -0.05, 0.4), (0.38, -0.03, 0.6))
    return SynopticObject("Cupboard", parts=(body, part("Door", leaf, bar, joint=HINGE)))


def alone(*meshes):
    return SynopticObject("Thing", parts=(part("Thing", *meshes),))


def front(left, bottom, right, top, y=0.0):
    return [(left, y, bottom), (right, y, bottom), (right, y, top), (left, y, top)]


def level(left, near, right, far, z=0.0):
    return [(left, near, z), (right, near, z), (right, far, z), (left, far, z)]


class Hand:
    def __init__(self, tool_class, obj=None, view=None, **options):
        self.workspace = Workspace(obj or cupboard())
        self.view = view or view_from((0, -3, 1.8), (0, 0, 0.4))
        self.refusals, self.notes = [], []
        self.workspace.refused.connect(self.refusals.append)
        self.workspace.informed.connect(self.notes.append)
        self.take(tool_class, **options)

    def take(self, tool_class, **options):
        self.tool = tool_class(self.workspace)
        for name, value in options.items():
            setattr(self.tool, name, value)
        self.tool.activate()

    @property
    def surfaces(self):
        return self.workspace.obj.surfaces

    @property
    def surface(self):
        (surface,) = self.surfaces
        return surface

    @property
    def box(self):
        points = self.surface.triangles.reshape(-1, 3)
        return np.array([points.min(axis=0), points.max(axis=0)])

    def at(self, place, **keys):
        """A point in the world, or a pixel."""
        pixel = self.view.project(place) if len(place) == 3 else np.array(place, float)
        return Pointer(tuple(pixel.tolist()), self.view, **keys)

    def drag(self, places, release=True, **keys):
        self.tool.press(self.at(places[0], **keys))
        for place in places[1:]:
            self.tool.drag(self.at(place, **keys))
            self.tool.drawings(self.view)
        if release:
            self.tool.release(self.at(places[-1], **keys))

    def click(self, place, **keys):
        self.drag([place], **keys)
