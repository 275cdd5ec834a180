"""Small objects, and a hand on the mouse, for tests that need no window."""

import math

import numpy as np
import trimesh

from editor.tools.tool import Pointer
from editor.workspace import Workspace
from synoptic.geometry import primitives
from synoptic.geometry.boxes import Box, face_axes
from synoptic.geometry.mesh import Mesh
from synoptic.geometry.regions import region_of
from synoptic.geometry.view import View
from synoptic.model import Draft, Joint, Patch, Shape, SynopticObject
from synoptic.model.edits.joints import set_joint
from synoptic.model.edits.parts import add_part, joined
from synoptic.model.edits.surfaces import add_surface
from synoptic.rigging.cutouts import cut_out

box = primitives.box
LEAF = (0.0, -0.02, 0.0), (0.9, 0.02, 2.0)
HANDLE = (0.76, -0.08, 0.98), (0.84, -0.02, 1.02)
PULL = Joint("hinge", (0.0, -0.02, 1.0), (0.0, 0.0, -1.0), (0.0, math.pi / 2))


def together(*meshes):
    return joined(tuple(Shape(mesh) for mesh in meshes))


def voxels(xs, ys, zs, filled):
    """One welded, watertight mesh of the cells of a grid for which `filled(i, j, k)` holds."""
    stops = xs, ys, zs
    cells = {c for c in np.ndindex(*(len(s) - 1 for s in stops)) if filled(*c)}
    corners = []
    for cell in sorted(cells):
        cube = box(*([s[i + end] for s, i in zip(stops, cell, strict=True)] for end in (0, 1)))
        for face in cube.faces:
            if tuple(cell + cube.normals[face[0]].astype(int)) not in cells:
                corners.append(cube.vertices[face])
    return Mesh(np.vstack(corners), np.arange(3 * len(corners)))


def frame():
    return voxels(
        [-0.1, -0.002, 0.902, 1.0], [-0.02, 0.1], [0, 2.002, 2.1], lambda i, j, k: i != 1 or k
    )


def welded_door():
    """A leaf of 4 cm, set back 3 cm in its frame, with a handle on each side: all one skin."""

    def filled(i, j, k):
        in_frame = (i in (0, 4) or k == 3) and 1 <= j <= 3
        return in_frame or j == 2 or (i == 2 and k == 1)

    xs, zs = [-0.1, 0, 0.76, 0.84, 0.9, 1.0], [0, 0.98, 1.02, 2.0, 2.1]
    return voxels(xs, [-0.08, -0.05, -0.02, 0.02, 0.05, 0.08], zs, filled)


def draft_of(**parts):
    draft = Draft(SynopticObject("Test"))
    for name, mesh in parts.items():
        add_part(draft, name, mesh)
    return draft


def patch_of(mesh):
    return Patch.from_arrays(mesh.vertices, mesh.faces)


def door(joint=PULL):
    draft = draft_of(frame=frame(), leaf=together(box(*LEAF), box(*HANDLE)))
    set_joint(draft, "leaf", joint)
    add_surface(draft, "handle", "interaction", [patch_of(box(*HANDLE))], "leaf")
    return draft


def cabinet():
    """Open at the front, with a shelf whose top is at 0.52 m and a door laid over it."""
    xs, ys, zs = [-0.3, -0.28, 0.28, 0.3], [0, 0.48, 0.5], [0, 0.02, 0.5, 0.52, 0.98, 1.0]
    carcass = voxels(xs, ys, zs, lambda i, j, k: i != 1 or j or k % 2 == 0)
    return draft_of(carcass=carcass, door=box((-0.3, -0.02, 0), (0.3, 0, 1.0)))


def solid(*meshes):
    """For an independent judgement of volume and watertightness."""
    mesh = together(*meshes)
    result = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    result.merge_vertices(digits_vertex=6)
    return result


def solid_of(part):
    return solid(joined(part.shapes))


def floor_of(surface):
    return region_of(surface.triangles[..., :2])


class Desk:
    """A workspace, a camera, and what the designer was told."""

    def __init__(self, obj, eye=(1.6, -4.0, 1.7), target=(0.45, 0.0, 1.0)):
        self.workspace = Workspace(obj)
        self.look(eye, target)
        self.refusals = []
        self.workspace.refused.connect(lambda text: self.refusals.append(text))

    @property
    def obj(self):
        return self.workspace.obj

    def look(self, eye, target):
        self.view = View.looking_at(eye, target, (1000, 800))

    def use(self, tool_class, **options):
        self.tool = tool_class(self.workspace)
        self.tool.activate()
        for name, value in options.items():
            setattr(self.tool, name, value)
        return self.tool

    def at(self, point, nudge_px=(0, 0), **keys):
        return Pointer(tuple(self.view.project(point) + nudge_px), self.view, **keys)

    def click(self, point, nudge_px=(0, 0), **keys):
        pointer = self.at(point, nudge_px, **keys)
        for event in (self.tool.hover, self.tool.press, self.tool.release):
            event(pointer)
            self.tool.drawings(self.view)

    def drag(self, *points, release=True, **keys):
        pointers = [p if isinstance(p, Pointer) else self.at(p, **keys) for p in points]
        self.tool.hover(pointers[0])
        self.tool.press(pointers[0])
        for pointer in pointers[1:]:
            self.tool.drag(pointer)
            self.tool.drawings(self.view)
        if release:
            self.tool.release(pointers[-1])
            self.tool.drawings(self.view)

    def type(self, text):
        for key in text:
            assert self.tool.type_key(key), key
            self.tool.drawings(self.view)
        self.tool.confirm()

    def undo_steps(self):
        document, labels = self.workspace.document, []
        while document.undo_label:
            labels.insert(0, document.undo_label)
            document.undo()
        for _ in labels:
            document.redo()
        return labels


def cut_by_plane(draft, part_id, point, normal, name="Door", **more):
    """Cuts out what is on the side to which the normal points."""
    axes = face_axes(normal)
    room = Box(axes, np.full(3, -20.0), np.full(3, 20.0)).with_side(2, 0, axes[2] @ point)
    return cut_out(draft, part_id, room, name, **more)
