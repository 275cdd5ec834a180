"""What a workspace looks like at one instant, as plain data."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from editor.tools.overlay import Lines
from editor.viewport import markers
from editor.viewport.emphasis import Emphasis, emphasised
from editor.viewport.preferences import Preferences
from editor.workspace import Workspace
from synoptic.agent.body import Body
from synoptic.agent.skin import Skin
from synoptic.agent.stance import standing_pose
from synoptic.geometry.boxes import mesh_corners
from synoptic.geometry.frames import Array, transform_points, translation
from synoptic.geometry.mesh import Placed
from synoptic.geometry.view import View
from synoptic.model import Patch, Slot, SynopticObject
from synoptic.model.surfaces import SurfaceKind
from synoptic.sim.instance import slot_to_object

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_SAMPLES = np.array(list(itertools.product((0.1, 0.3, 0.5, 0.7, 0.9), repeat=3)))
_FIGURE = Body()
_FIGURE_GAP_M = 0.55
_FLESH_M = 0.2  # no part of a body is farther than this from a joint


def box_corners(points: NDArray[np.floating]) -> Array:
    """The eight corners of the box around some points."""
    # Column by column is many times faster than along an axis.
    limits = np.array([(column.min(), column.max()) for column in points.T], float)
    return limits[np.arange(3), _CORNERS]


def corners_of(placed: Placed) -> Array:
    return transform_points(placed.to_world, mesh_corners(placed.mesh))


@dataclass(frozen=True, eq=False)
class Figure:
    skin: Skin | None  # None while it is being made
    pose: Array

    @property
    def corners(self) -> Array:
        low, high = box_corners(self.pose[:, :3, 3])[[0, -1]]
        return box_corners(np.array([low - (_FLESH_M, _FLESH_M, 0), high + _FLESH_M]))

    @property
    def key(self) -> Hashable:
        return self.skin, self.pose.tobytes()


@dataclass(frozen=True, eq=False)
class PlacedPatch:
    patch: Patch
    kind: SurfaceKind
    to_world: Array
    emphasis: Emphasis | None

    @cached_property
    def corners(self) -> Array:
        """Its own, unless they are many: a box around a ring of floor would be framed loosely."""
        points = self.patch.triangles.reshape(-1, 3)
        return transform_points(
            self.to_world, box_corners(points) if len(points) > 3000 else points
        )


@dataclass(eq=False)
class Scene:
    meshes: list[Placed] = field(default_factory=list)
    outlined: list[tuple[Placed, Emphasis]] = field(default_factory=list)
    patches: list[PlacedPatch] = field(default_factory=list)
    agents: list[Figure] = field(default_factory=list)
    ghost: Figure | None = None  # for scale
    marks: list[Lines] = field(default_factory=list)
    slots: list[tuple[Array, Emphasis | None]] = field(default_factory=list)  # room around each

    @cached_property
    def solid_corners(self) -> Array:
        """Around all that casts a shadow."""
        return _stack([*map(corners_of, self.meshes), *(agent.corners for agent in self.agents)])

    @cached_property
    def corners(self) -> Array:
        """Around all that is worth framing."""
        rooms = (room for room, _ in self.slots if not self.meshes)
        corners = _stack([self.solid_corners, *(p.corners for p in self.patches), *rooms])
        if not len(corners):
            corners = box_corners(np.array([[-1.0, -1, 0], [1, 1, 2]]))
        # Beside a mug, a whole person would leave the mug a speck.
        if self.ghost and np.ptp(corners, axis=0).max() > 0.8:
            return np.vstack([corners, self.ghost.corners])
        return corners

    @cached_property
    def bounds(self) -> Array:
        ghost = [self.ghost.corners] if self.ghost else []
        return box_corners(_stack([self.corners, *ghost]))[[0, -1]]

    @cached_property
    def emphasised_corners(self) -> Array:
        return _stack(
            [
                *(corners_of(placed) for placed, _ in self.outlined),
                *(patch.corners for patch in self.patches if patch.emphasis),
                *(room for room, emphasis in self.slots if emphasis),
            ]
        )

    @cached_property
    def triangles(self) -> int:
        return sum(len(placed.mesh.faces) for placed in self.meshes)

    @cached_property
    def solid_key(self) -> Hashable:
        """Equal for scenes that cast the same shadows."""
        meshes = tuple((placed.mesh.key, placed.to_world.tobytes()) for placed in self.meshes)
        return meshes, tuple(agent.key for agent in self.agents)

    def ghost_is_in_the_way(self, view: View) -> bool:
        """Whether the figure for scale covers some of the object."""
        if not (self.ghost and self.meshes):
            return False
        low, high = box_corners(self.solid_corners)[[0, -1]]
        spots = low + _SAMPLES * (high - low)
        origins, ways = view.rays(view.project(spots))
        reach_m = np.linalg.norm(spots - origins, axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            ends_m = (self.ghost.corners[[0, -1], None] - origins) / ways
        enters_m, leaves_m = ends_m.min(axis=0).max(axis=1), ends_m.max(axis=0).min(axis=1)
        covered = (enters_m < np.minimum(leaves_m, reach_m)) & (leaves_m > 0)
        return bool(covered.mean() > 0.1)

    def looks_like(self, other: "Scene") -> bool:
        return self._key == other._key

    @cached_property
    def _key(self) -> Hashable:
        return (
            self.solid_key,
            tuple((placed.part, placed.shape, how) for placed, how in self.outlined),
            tuple((id(p.patch), p.kind, p.to_world.tobytes(), p.emphasis) for p in self.patches),
            self.ghost and self.ghost.key,
            tuple((mark.segments.tobytes(), mark.color) for mark in self.marks),
        )


def _stack(corners: Iterable[Array]) -> Array:
    return np.vstack([np.empty((0, 3)), *corners])


def scene_of(
    workspace: Workspace, preferences: Preferences, skin_for: Callable[[Body], Skin | None]
) -> Scene:
    obj, frame = workspace.obj, workspace.frame
    hidden = workspace.hidden | (frame.objects[0].hidden if frame else frozenset())
    emphasis = emphasised(obj, workspace.selection)
    own = _drawable(placed for placed in workspace.visible() if placed.part not in hidden)
    scene = Scene(own, [(p, emphasis[p.part]) for p in own if p.part in emphasis])

    for surface in obj.surfaces:
        how = emphasis.get(surface.id)
        if surface.part not in hidden and (preferences.surfaces or how):
            to_world = workspace.motion(surface.part)
            patches = (patch for patch in surface.patches if patch.faces)
            scene.patches += [PlacedPatch(patch, surface.kind, to_world, how) for patch in patches]

    size_m = _middle_side_m(obj) if obj.slots else 0.0
    for slot in obj.slots:
        if slot.part in hidden:
            continue
        how, to_world = emphasis.get(slot.id), workspace.motion(slot.part) @ slot_to_object(slot)
        if not frame:
            scene.meshes += _drawable(_contents(slot, to_world))
        if how or (preferences.surfaces and not frame):
            marks = markers.slot_marker(to_world, size_m, how)
            scene.marks += marks
            room = 3 * (marks[0].segments.reshape(-1, 3) - to_world[:3, 3]) + to_world[:3, 3]
            scene.slots.append((box_corners(room), how))

    for part in obj.parts:
        if part.joint and part.id in emphasis and part.id not in hidden and not frame:
            at_rest = _drawable(Placed(s.mesh, np.array(s.to_object)) for s in part.shapes)
            extent = _stack(map(corners_of, at_rest))
            to_world = workspace.motion(part.parent)
            scene.marks.append(markers.joint_marker(part.joint, extent, to_world))

    if frame:
        for pose in frame.objects[1:]:
            scene.meshes += _drawable(pose.placed())
        scene.agents = [Figure(skin_for(agent.body), agent.bones) for agent in frame.agents]
    elif preferences.figure:
        place = _beside(workspace.document.committed)
        scene.ghost = Figure(skin_for(_FIGURE), place @ standing_pose(_FIGURE))
    return scene


def _drawable(meshes: Iterable[Placed]) -> list[Placed]:
    return [placed for placed in meshes if len(placed.mesh.faces)]


def _contents(slot: Slot, slot_to_world: Array) -> Iterator[Placed]:
    if slot.content:
        yield from slot.content.placed(to_world=slot_to_world)
        for inner in slot.content.slots:
            yield from _contents(inner, slot_to_world @ slot_to_object(inner))


def _corners_at_rest(obj: SynopticObject) -> Array:
    return _stack(map(corners_of, _drawable(obj.placed())))


def _middle_side_m(obj: SynopticObject) -> float:
    corners = _corners_at_rest(obj)
    return float(np.median(np.ptp(corners, axis=0))) if len(corners) else 1.0


def _beside(obj: SynopticObject) -> Array:
    corners = _corners_at_rest(obj)
    left, front, _ = corners.min(axis=0) if len(corners) else (-0.5, 0.0, 0.0)
    back = corners[:, 1].max() if len(corners) else 0.0
    return translation((left - _FIGURE_GAP_M, min((front + back) / 2, front + 0.2), 0.0))
